//! What the stages of the `.fsm` compiler pass to one another: sources, diagnostics, checked
//! machines and step programs. The interpreter is here too, as the meaning of a step program.
//!
//! Use it through `fsm-dsl`. The API is unstable.

#![deny(missing_docs)]

#[macro_use]
mod ids;

mod compiled;
pub mod diagnostic;
pub mod interpret;
pub mod limits;
pub mod model;
pub mod program;
pub mod sort;
pub mod sorted;
pub mod source;

pub use compiled::{Compiled, Import};
