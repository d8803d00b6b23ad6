//! The compiler of the `.fsm` language, as a library with no I/O.
//!
//! [`compile()`] turns text into checked machines and their step [`program`]s, and looks for design
//! bugs. [`interpret`] runs a step program, and [`rust`] prints it.
//!
//! The API is unstable: it serves `fsm-runtime` and the `fsm` command, and changes with them.

#![deny(missing_docs)]

#[cfg(feature = "attach")]
pub mod attach;
pub mod compile;
#[cfg(feature = "tools")]
pub mod diagram;
#[cfg(feature = "tools")]
pub mod dot;
#[cfg(feature = "tools")]
pub mod mermaid;
#[cfg(feature = "tools")]
pub mod render;
pub mod rust;
#[cfg(feature = "tools")]
mod situation;
#[cfg(feature = "tools")]
mod written;

pub use compile::{Compilation, compile, compile_text};
pub use fsm_dsl_checks as checks;
pub use fsm_dsl_front::{
    compile_script, misspelled, program_for_script, syntax, with_separate_clocks,
};
pub use fsm_dsl_ir::{Compiled, diagnostic, interpret, limits, model, program, source};
#[cfg(feature = "tools")]
pub use situation::show_situation;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
