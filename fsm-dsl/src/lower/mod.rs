//! A machine to a step program: the one place where the semantics live.

mod code;
mod program;

pub use code::*;
pub use program::*;
