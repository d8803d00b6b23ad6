//! The checks, one to a file, and the order in which they run.

mod analysis;
mod assertions;
mod backward;
mod cycles;
mod dead_end;
mod dead_rule;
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
const FIRST: [(Check, &[Code]); 2] = [
    (assertions::check_assumptions, &[]),
    (no_band::check, &[Code::NoBand]),
];
const REST: [(Check, &[Code]); 7] = [
    (unreachable::check, &[Code::Unreachable]),
    (dead_rule::check, &[Code::DeadRule]),
    (dead_end::check, &[Code::DeadEnd]),
    (backward::check, &[Code::Backward]),
    (assertions::check, &[]),
    (gap::check, &[Code::Gap]),
    (cycles::check, &[Code::Oscillation, Code::Flicker]),
];

pub fn run(program: &Program, findings: &Findings, budget: u64) {
    unused::check(findings);
    endless_clip::check(findings);
    if run_on_step(program, findings, budget).is_err() {
        let codes = FIRST.iter().chain(&REST).flat_map(|check| check.1);
        codes.for_each(|&code| findings.give_up(code));
        assertions::give_up(findings);
    }
}

fn run_on_step(program: &Program, findings: &Findings, budget: u64) -> Budgeted<()> {
    let logic = &Logic::new();
    logic.allow(2 * budget);
    let (kinds, storage) = (Kinds::new(program, logic)?, Storage::new(program, logic)?);
    let step = &Step::new(logic, &storage, &kinds)?;
    let analysis = Analysis::new(step, findings)?;
    let is_silenced = |codes: &[Code]| {
        !codes.is_empty()
            && codes
                .iter()
                .all(|&code| findings.is_allowed_throughout(code))
    };
    for checks in [&FIRST[..], &REST] {
        for (check, codes) in checks {
            if is_silenced(codes) {
                continue;
            }
            logic.allow(budget);
            if check(&analysis).is_err() {
                codes.iter().for_each(|&code| findings.give_up(code));
            }
        }
        if findings.has_errors() {
            break;
        }
    }
    Ok(())
}
