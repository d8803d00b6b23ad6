//! The build-time checks.
//!
//! `step` runs the step program once, on unknown storage and inputs, and gets a condition for each
//! thing that can happen. `logic` decides such conditions. `slice` repeats the step, for a few slots,
//! until it has every situation that the machine can get into, and perhaps more, so what it rules out is proved.
//! What it allows is only a lead: `evidence` has to make the interpreter do it. `checks` asks the
//! questions and words the answers.
//!
//! Use it through `fsm-dsl`. The API is unstable.

#![deny(missing_docs)]

mod checks;
mod copies;
mod effort;
mod evidence;
mod findings;
mod graph;
mod logic;
mod reading;
mod slice;

mod step;

use std::borrow::Cow;

pub use effort::Effort;
use findings::Findings;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::model::{ExprKind, Type};
use fsm_dsl_ir::program::{Program, Temp, TempRole};

/// The design bugs of one of a compilation's machines.
pub fn find_design_bugs(compilation: &Compiled, program: &Program) -> Vec<Diagnostic> {
    find_design_bugs_within(compilation, program, Effort::Usual.budget(&program.machine))
}

/// Like [`find_design_bugs`], with this much work allowed for each check.
pub fn find_design_bugs_within(
    compilation: &Compiled,
    program: &Program,
    budget: u64,
) -> Vec<Diagnostic> {
    find_design_bugs_with(compilation, program, Effort::Usual, budget)
}

/// Like [`find_design_bugs_within`], for a user who has asked for this effort.
pub fn find_design_bugs_with(
    compilation: &Compiled,
    program: &Program,
    effort: Effort,
    budget: u64,
) -> Vec<Diagnostic> {
    let findings = Findings::new(compilation, program, effort);
    checks::run(&with_dt_for_assumptions(program), &findings, budget);
    findings.finish()
}

/// A program keeps `dt` only if a step reads it, but an `assume` may speak of it all the same.
fn with_dt_for_assumptions(program: &Program) -> Cow<'_, Program> {
    let mut program = Cow::Borrowed(program);
    let mut is_wanted = false;
    for assumption in &program.machine.assumptions {
        assumption.walk(&mut |part| is_wanted |= matches!(part.kind, ExprKind::Dt));
    }
    if is_wanted && program.temps.iter().all(|temp| temp.role != TempRole::Dt) {
        program.to_mut().temps.push(Temp {
            role: TempRole::Dt,
            ty: Type::Duration,
        });
    }
    program
}
