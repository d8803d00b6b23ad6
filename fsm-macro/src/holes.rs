//! The generated text as tokens, with its holes filled.

use fsm_dsl::Compilation;
use fsm_dsl::model::HostId;
use fsm_dsl::rust::Piece;
use proc_macro::{TokenStream, TokenTree};

use crate::files::Files;
use crate::tokens::{braced, error, lex, placed};

pub struct Holes<'a> {
    pub runtime: TokenTree,
    pub engine: TokenStream,
    pub attributes: TokenStream,
    pub errors: TokenStream,
    pub compilation: &'a Compilation,
    pub files: &'a Files,
}

impl Holes<'_> {
    pub fn fill(&self, pieces: &[Piece]) -> TokenStream {
        pieces.iter().map(|piece| self.piece(piece)).collect()
    }

    fn piece(&self, piece: &Piece) -> TokenStream {
        match piece {
            Piece::Text(text) => lex(text),
            Piece::Braces(inner) => braced(self.fill(inner)),
            Piece::Runtime => self.runtime.clone().into(),
            Piece::Engine => self.engine.clone(),
            Piece::Attributes => self.attributes.clone(),
            Piece::Host(id) => self.host(*id),
            Piece::Errors => self.errors.clone(),
        }
    }

    /// A host type, placed so that rustc's complaints about it lead to its text.
    fn host(&self, id: HostId) -> TokenStream {
        let host = &self.compilation.unit.types.hosts[id];
        let span = self.files.locate(host.rust_span, self.compilation).first;
        match host.rust.parse() {
            Ok(tokens) => placed(tokens, span),
            Err(_) => error(span, span, &format!("`{}` is not a Rust type", host.rust)),
        }
    }
}
