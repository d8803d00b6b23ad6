//! Prints step programs as Rust.
//!
//! The output is plain text: a macro runs unoptimised, and rustc's lexer is far quicker than
//! building tokens one by one. Each machine becomes a module of three parts, so that no name of
//! the caller's or the designer's can capture one of ours:
//!
//! - the public types, which name nothing from the prelude;
//! - `data`, the machine's struct, which alone sees the caller's names, for its attributes;
//! - `logic`, all the code, which reaches the designer's types through `super::`.
//!
//! Use it through `fsm-dsl`. The API is unstable.

#![deny(missing_docs)]

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{
        use std::fmt::Write as _;
        _ = writeln!($out, $($format)+);
    }};
}

mod agenda;
mod allow;
mod api;
mod arms;
mod clash;
mod engine;
mod expr;
mod family;
mod features;
mod fold;
mod footprint;
mod game;
mod getters;
#[cfg(feature = "reflect")]
mod glue;
mod idle;
mod inlining;
mod interface;
mod layers;
#[cfg(feature = "reflect")]
mod layout;
mod lints;
mod literal;
mod module;
mod names;
mod ordinal;
mod output;
mod plan;
mod printer;
mod queue;
mod script;
mod scripted_game;
mod sensing;
mod simplify;
mod step;
mod stmt;
mod storage;
mod stub;
#[cfg(feature = "crowd")]
pub mod tables;
mod tick;
mod types;
mod updates;

pub use arms::COMMENT;
pub use clash::find_name_clashes;
pub use features::{Features, Whereabouts};
pub use interface::Interface;
#[cfg(feature = "reflect")]
pub use layout::Describer;
pub use output::Piece;
pub use stub::stubs;

use fsm_dsl_ir::Compiled;
use output::Output;

/// The Rust for the machines and tests of the root files of a compilation that has no errors.
pub fn pieces(compilation: &Compiled, features: &Features) -> Vec<Piece> {
    assert!(
        cfg!(feature = "reflect") || !(features.trace || features.serde),
        "`trace` and `serde` need the compiler's Cargo feature `reflect`"
    );
    let mut out = Output::default();
    for planned in &plan::plan(compilation) {
        module::print(&mut out, compilation, planned, features);
    }
    out.finish()
}

/// Pieces as the text of one file, for a crate that has `fsm_runtime`.
pub fn join(pieces: &[Piece], types: &fsm_dsl_ir::model::Types) -> String {
    let mut text = String::new();
    output::join(&mut text, pieces, types);
    text
}
