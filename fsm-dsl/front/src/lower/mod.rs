//! A machine to a step program: the one place where the semantics live.
//!
//! `regions` and `timers` lay out the storage. `step` puts a step together from `sense` and `rules`,
//! and `agenda` gives timed rules their order;
//! a rule's move comes from `moves`, which joins `exits`, `entries` and `clips`.

mod agenda;
mod bounds;
mod builder;
mod clips;
mod decisions;
mod entries;
mod exits;
mod exprs;

mod identity;
mod moves;
mod pauses;
mod publish;
mod queries;
mod queue;
mod reach;
mod regions;
mod routes;
mod rules;
mod sense;
mod step;
#[cfg(test)]
mod tests;
mod timers;

use std::sync::Arc;

use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::model::Machine;
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::source::Sources;

use self::timers::Clocks;

/// Lowers a concrete machine that has no errors.
///
/// # Errors
/// If its raised events have no bound, which only the exits and entries of its moves can tell.
pub fn lower(machine: &Arc<Machine>, sources: &Sources) -> Result<Program, Diagnostic> {
    let reach = reach::of_rules(machine);
    let queue_capacity = queue::capacity(machine, &reach)?;
    let mut program =
        builder::Builder::new(machine, &reach, queue_capacity, Clocks::Shared, sources).finish();
    let has_sequence = machine.nodes.iter().any(|it| it.sequence.is_some());
    program.is_loadable = !has_sequence && !timers::has_shared_clock(&program);
    Ok(program)
}

/// The same behaviour, with a clock for each `after`.
///
/// A machine that can be loaded or reloaded needs that: an `after` that a patch has added counts
/// from the loading, while the others of its state count from the entry. Loading runs nothing, so
/// it may also leave a cursor on the start of a sequence, which then begins at the next step.
pub fn with_separate_clocks(program: &Arc<Program>, sources: &Sources) -> Arc<Program> {
    if program.is_loadable {
        return Arc::clone(program);
    }
    let (machine, capacity) = (&program.machine, program.queue_capacity);
    let reach = reach::of_rules(machine);
    Arc::new(builder::Builder::new(machine, &reach, capacity, Clocks::Separate, sources).finish())
}
