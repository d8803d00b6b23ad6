//! `assertion` and `unproved`: what the machine's own text claims.

use super::analysis::{Analysis, Answer, LONG_DETOURS, Question};
use super::can_reach::can_reach;
use super::doubt::Doubt;
use crate::Effort;
use crate::findings::Findings;
use crate::logic::{Budgeted, Dd};
use crate::reading::{Through, is_unwritten, parts_of};
use crate::step::Moment;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Assertion, Claim, Expr, ExprKind};
use fsm_dsl_ir::sorted::Set;

pub enum Verdict {
    Holds,
    Broken(Box<Diagnostic>),
    /// The diagrams and the interpreter did not settle it, for this reason.
    Open(String),
    /// The work ran out in following these slots, so more of it might settle the claim.
    OutOfWork(Set<usize>),
}

const OUT_OF_WORK: &str = "the work budget ran out";

/// From assumptions that cannot hold, anything at all would follow.
pub fn check_assumptions(analysis: &Analysis) -> Budgeted<()> {
    let (logic, step) = (analysis.logic, analysis.step);
    for (expr, &assumption) in analysis
        .machine
        .assumptions
        .iter()
        .zip(&step.assumptions)
        .rev()
    {
        let ticks = logic.and(assumption, step.kinds.tick)?;
        if !logic.intersects(ticks, analysis.slicer.facts_about(&[assumption])?)? {
            let error =
                Diagnostic::new(Code::Assertion, expr.span, "this assumption can never hold")
                    .label(if ticks == Dd::FALSE {
                        "no values make it true"
                    } else {
                        "no values make it and the others true"
                    })
                    .help("mend it or remove it, or the checks have nothing to go on");
            analysis.findings.add(&analysis.machine.decl.origin, error);
            break;
        }
    }
    Ok(())
}

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    // They share it, and one `can_reach` can cost as much as a whole check.
    let budget = 2 * analysis.logic.work_left();
    for (position, assertion) in analysis.machine.assertions.iter().enumerate() {
        // One that is too hard must not starve the next, nor may many multiply the budget.
        let share = budget / (position as u64 + 1);
        analysis
            .logic
            .begin_job(share.max(analysis.logic.work_left()));
        let verdict = match &assertion.claim {
            Claim::Never(expr) => never(analysis, assertion, expr),
            Claim::CanReach(state) => can_reach(analysis, assertion, *state),
        };
        match verdict.unwrap_or(Verdict::OutOfWork(Set::default())) {
            Verdict::Holds => {}
            Verdict::Broken(error) => analysis.findings.add(&assertion.origin, *error),
            Verdict::Open(reason) => {
                unproved(analysis.findings, assertion, &reason, SIMPLIFY_OR_ALLOW)
            }
            Verdict::OutOfWork(slots) => {
                let reason = analysis.explain(&Doubt::OutOfWork(slots));
                out_of_work(analysis.findings, assertion, &reason);
            }
        }
    }
    Ok(())
}

pub fn give_up(findings: &Findings) {
    for assertion in &findings.machine.assertions {
        out_of_work(findings, assertion, OUT_OF_WORK);
    }
}

const SIMPLIFY_OR_ALLOW: &str = "let it rest on states, flags, enums or small counters, which the checks follow exactly; or put `#[allow(unproved)]` before it";

fn out_of_work(findings: &Findings, assertion: &Assertion, reason: &str) {
    let help = match findings.effort {
        Effort::Usual if assertion.is_thorough => return,
        Effort::Usual => {
            "run `fsm check --thorough`, which works far longer; if that proves it, put `#[thorough]` before it"
        }
        Effort::Thorough => SIMPLIFY_OR_ALLOW,
    };
    unproved(findings, assertion, reason, help);
}

fn unproved(findings: &Findings, assertion: &Assertion, reason: &str, help: &str) {
    let title = "this assertion could not be decided";
    let warning = Diagnostic::new(Code::Unproved, assertion.span, title);
    findings.add(&assertion.origin, warning.label(reason).help(help));
}

fn never(analysis: &Analysis, assertion: &Assertion, expr: &Expr) -> Budgeted<Verdict> {
    let (logic, step) = (analysis.logic, analysis.step);
    let is_unseen = logic.or(step.kinds.start, step.kinds.pauses)?;
    let broken = logic.without(step.eval(Moment::After, expr)?, is_unseen)?;
    let parts = parts_of(analysis.machine, &[expr], Through::Lets);
    let named = |part: &&Expr| match part.kind {
        ExprKind::In(node) | ExprKind::TimeIn(node) => Some(node),
        _ => None,
    };
    let nodes = Vec::from_iter(parts.iter().filter_map(named));
    let mut slots = analysis.cursors_around(&nodes);
    slots.extend(
        step.slots_in(step.eval(Moment::Before, expr)?)?
            .iter()
            .copied(),
    );
    let question = Question {
        nodes: &nodes,
        goal: broken,
        detours: LONG_DETOURS,
    };
    let mut verdict = Verdict::Holds;
    let answer = analysis.ask_following(&mut slots, question, &mut |run, next| {
        let Some(mut run) = run
            .then(next)?
            .filter(|run| run.eval(expr, &run.inputs).is_true())
        else {
            return Ok(false);
        };
        run.expect_claim(analysis.findings.text(expr.span));
        let mut error =
            Diagnostic::new(Code::Assertion, assertion.span, "this can happen after all")
                .label("true at the end of the script below");
        let machine = analysis.machine;
        let fired = run.fired().map(|rule| &machine.rules[rule]);
        let fired = Vec::from_iter(fired.filter(|rule| !is_unwritten(machine, rule)));
        let moved = fired.iter().rfind(|rule| rule.target.is_some());
        if let Some(rule) = moved.or(fired.last()) {
            let label = match machine.nodes[rule.node].step {
                Some(_) => "the last step to be taken",
                None => "the last rule to fire",
            };
            error = error.related(rule.span, label);
        }
        let error = error
            .help("mend the rules; or, if the game never gives such inputs, say so with `assume`");
        verdict = Verdict::Broken(Box::new(error.evidence(run.script())));
        Ok(true)
    });
    Ok(match answer {
        Answer::Never | Answer::Shown => verdict,
        Answer::Open(Doubt::OutOfWork(slots)) => Verdict::OutOfWork(slots),
        Answer::Open(doubt) => Verdict::Open(analysis.explain(&doubt)),
    })
}
