//! A machine to a step program: the one place where the semantics live.
//!
//! `lanes` and `timers` lay out the storage. `step` puts a step together from `sense` and `rules`;
//! a rule's move comes from `moves`, which joins `exits`, `entries` and `clips`.

mod bounds;
mod builder;
mod clips;
mod code;
mod entries;
mod exits;
mod exprs;
pub mod fast;
mod identity;
mod lanes;
mod moves;
mod program;
mod queue;
mod reach;
mod routes;
mod rules;
mod sense;
mod step;
#[cfg(test)]
mod tests;
mod timers;

use std::sync::Arc;

pub use code::{Block, Expr, Note, Place, Stmt, Subject, Wait, walk_block};
pub use identity::Identity;
pub use program::{
    Cell, CellId, Entries, FlagId, Function, FunctionId, FunctionRole, Lane, LaneId, Memory,
    MemoryId, Phases, Proc, ProcId, Program, RouteId, Routes, Temp, TempId, TempRole, Timer,
    TimerId, TimerRole,
};

use self::timers::Clocks;
use crate::diagnostic::Diagnostic;
use crate::model::Machine;

/// Lowers a concrete machine that has no errors.
///
/// # Errors
/// If its raised events have no bound, which only the exits and entries of its moves can tell.
pub fn lower(machine: Arc<Machine>) -> Result<Program, Diagnostic> {
    lower_with(&machine, Clocks::Shared)
}

fn lower_with(machine: &Arc<Machine>, clocks: Clocks) -> Result<Program, Diagnostic> {
    let reach = reach::of_rules(machine);
    let queue_capacity = queue::capacity(machine, &reach)?;
    Ok(builder::Builder::new(machine, &reach, queue_capacity, clocks).finish())
}

impl Program {
    /// The same behaviour, with a clock for each `after`.
    ///
    /// A machine that can be loaded or reloaded needs that: an `after` that a patch has added
    /// counts from the loading, while the others of its state count from the entry.
    pub fn with_separate_clocks(self: &Arc<Self>) -> Arc<Self> {
        if !timers::has_shared_clock(self) {
            return Arc::clone(self);
        }
        let lowered = lower_with(&self.machine, Clocks::Separate);
        Arc::new(lowered.unwrap_or_else(|_| unreachable!("it was lowered once")))
    }
}
