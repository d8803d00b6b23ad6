//! Step programs as Rust.

use std::borrow::Cow;

#[cfg(feature = "reflect")]
pub use fsm_dsl_emit::Describer;
#[cfg(feature = "crowd")]
pub use fsm_dsl_emit::tables;
pub use fsm_dsl_emit::{COMMENT, Features, Interface, Piece, Whereabouts, stubs};
use fsm_dsl_front::with_separate_clocks;
use fsm_dsl_ir::Compiled;

/// The Rust for the machines and tests of the root files of a compilation that has no errors.
pub fn pieces(compiled: &Compiled, features: &Features) -> Vec<Piece> {
    let mut compiled = Cow::Borrowed(compiled);
    if features.serde {
        let Compiled {
            programs, sources, ..
        } = compiled.to_mut();
        for program in programs.iter_mut().flatten() {
            *program = with_separate_clocks(program, sources);
        }
    }
    fsm_dsl_emit::pieces(&compiled, features)
}

/// [`pieces`] as the text of one file, not formatted, for a crate that has `fsm_runtime`.
pub fn text(compiled: &Compiled, features: &Features) -> String {
    fsm_dsl_emit::join(&pieces(compiled, features), &compiled.unit.types)
}
