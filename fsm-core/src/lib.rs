//! The arithmetic, timers and chance of the `.fsm` language.
//!
//! Generated code and the interpreter both call these, so they cannot disagree. Games reach them
//! through `fsm-runtime`; they stand apart because the runtime depends on the compiler.
//!
//! Nothing here may need an allocator, even behind a feature: Cargo's first resolver would give a
//! game the features that the compiler asks for.

#![no_std]
#![deny(missing_docs)]

mod agenda;
mod answers;
pub mod arith;
mod chance;
pub mod literal;
mod queue;
pub mod script;
mod timer;

pub use agenda::{Agenda, FixedAgenda, LONGEST_ORDINARY_TICK, MOST_MOMENTS, Moment, Slots};
pub use answers::{Answers, remember};
pub use chance::Chance;
pub use queue::Queue;
pub use timer::{Timer, WideTimer, millis, secs};

/// Tells the optimiser that the branch which calls this is seldom taken.
#[cold]
#[inline]
pub const fn rarely() {}
