//! Rust text with holes for what only the caller of the macro can supply.

use std::mem;

use fsm_dsl_ir::model::{HostId, Types};

/// A part of the generated Rust.
#[derive(Clone, Debug)]
pub enum Piece {
    /// Tokens whose brackets balance.
    Text(String),
    /// Pieces between `{` and `}`.
    Braces(Vec<Piece>),
    /// The path of the `fsm-runtime` crate.
    Runtime,
    /// The path of the macro of an engine's crate.
    Engine,
    /// The attributes written before the paths in `fsm!`.
    Attributes,
    /// The Rust type of a `type` declaration.
    Host(HostId),
    /// The error messages, in [`stubs`](super::stubs) only.
    Errors,
}

/// Pieces being written.
#[derive(Default)]
pub(super) struct Output {
    pieces: Vec<Piece>,
    /// What follows the last of the pieces.
    pub text: String,
}

impl Output {
    pub fn piece(&mut self, piece: Piece) {
        self.flush();
        self.pieces.push(piece);
    }

    pub fn braces(&mut self, write: impl FnOnce(&mut Output)) {
        let mut inner = Output::default();
        write(&mut inner);
        self.piece(Piece::Braces(inner.finish()));
    }

    pub fn finish(mut self) -> Vec<Piece> {
        self.flush();
        self.pieces
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.pieces.push(Piece::Text(mem::take(&mut self.text)));
        }
    }
}

/// Fills the holes as a plain `fsm!` would.
pub(super) fn join(text: &mut String, pieces: &[Piece], types: &Types) {
    for piece in pieces {
        match piece {
            Piece::Text(part) => text.push_str(part),
            Piece::Braces(inner) => {
                text.push_str("{\n");
                join(text, inner, types);
                text.push_str("}\n");
            }
            Piece::Runtime => text.push_str("::fsm_runtime "),
            Piece::Host(id) => put!(text, "{}", types.hosts[*id].rust),
            Piece::Attributes | Piece::Engine | Piece::Errors => {}
        }
    }
}
