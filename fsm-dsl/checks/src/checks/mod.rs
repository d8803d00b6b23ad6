//! The checks, one to a file, and the order in which they run.

mod analysis;
mod ask;
mod assertions;
mod backward;
mod can_reach;
mod cycles;
mod dead_arm;
mod dead_end;
mod dead_rule;
mod doubt;
mod endless_clip;
mod gap;
mod no_band;
mod unreachable;
mod unused;

use crate::findings::Findings;
use crate::logic::{Budgeted, Logic};
use crate::step::{Kinds, Step, Storage};
use analysis::Analysis;
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::program::Program;

type Check = fn(&Analysis) -> Budgeted<()>;

/// Whatever these find would make the others cry out as well.
const FIRST: [(Check, &[Code]); 3] = [
    (assertions::check_assumptions, &[]),
    (endless_clip::check_branches, &[]),
    (no_band::check, &[Code::NoBand]),
];
const REST: [(Check, &[Code]); 8] = [
    (unreachable::check, &[Code::Unreachable]),
    (dead_rule::check, &[Code::DeadRule]),
    (dead_arm::check, &[Code::DeadRule]),
    (dead_end::check, &[Code::DeadEnd]),
    (backward::check, &[Code::Backward]),
    (assertions::check, &[]),
    (gap::check, &[Code::Gap]),
    (cycles::check, &[Code::Oscillation, Code::Flicker]),
];

pub fn run(program: &Program, findings: &Findings, budget: u64) {
    unused::check(findings);
    endless_clip::check(findings);
    let give_up = |checks: &[(Check, &[Code])]| {
        let codes = checks.iter().flat_map(|check| check.1);
        codes.for_each(|&code| findings.give_up(code));
    };
    let outcome = analyse(program, findings, budget, &|analysis| {
        run_each(analysis, &FIRST, budget);
        if findings.has_errors() {
            return;
        }
        run_each(analysis, &REST, budget);
    });
    if outcome.is_err() {
        give_up(&[&FIRST[..], &REST].concat());
        assertions::give_up(findings);
    }
    // What the graph alone shows never depends on the budget.
    if findings.has_given_up(Code::Unreachable) {
        _ = unreachable::report(findings, None);
    }
    if findings.has_given_up(Code::DeadEnd) {
        _ = dead_end::report(findings, None);
    }
}

fn analyse(
    program: &Program,
    findings: &Findings,
    budget: u64,
    job: &dyn Fn(&Analysis),
) -> Budgeted<()> {
    let logic = &Logic::new();
    logic.allow(2 * budget);
    let (kinds, storage) = (Kinds::new(program, logic)?, Storage::new(program, logic)?);
    let step = &Step::new(logic, &storage, &kinds)?;
    job(&Analysis::new(step, findings)?);
    Ok(())
}

fn run_each(analysis: &Analysis, checks: &[(Check, &[Code])], budget: u64) {
    let findings = analysis.findings;
    for (check, codes) in checks {
        let is_allowed = |&code: &Code| findings.is_allowed_throughout(code);
        if !codes.is_empty() && codes.iter().all(is_allowed) {
            continue;
        }
        analysis.logic.begin_job(budget);
        if check(analysis).is_err() {
            analysis.cut_short(Default::default());
        }
        if let Some(doubt) = analysis.unfinished.take() {
            codes.iter().for_each(|&code| findings.give_up(code));
            findings.note_doubt(analysis.explain(&doubt));
        }
    }
}
