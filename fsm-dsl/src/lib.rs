//! The compiler of the `.fsm` language, as a library with no I/O.
//!
//! Text flows one way: [`syntax`] reads it, [`model`] resolves and types it, [`lower`] turns it
//! into a step program, [`analysis`] looks for design bugs, and [`interpret`] and [`emit`] run or
//! print the result.

#![deny(missing_docs)]

#[macro_use]
mod ids;

pub mod diagnostic;
pub mod limits;
pub mod source;

pub mod syntax;

pub mod model;

pub mod lower;

pub mod analysis;

pub mod interpret;

pub mod emit;

#[cfg(feature = "tools")]
pub mod render;

pub mod compile;

pub use compile::{Compilation, compile, compile_script, compile_text};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
