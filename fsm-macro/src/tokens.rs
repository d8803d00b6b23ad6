//! The generated text as tokens, with its holes filled.

use fsm_dsl::Compilation;
use fsm_dsl::model::HostId;
use fsm_dsl::rust::Piece;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use crate::files::Files;

pub struct Holes<'a> {
    pub runtime: TokenTree,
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
            // Straight to rustc's lexer: proc-macro2 would first run its own, unoptimised.
            Piece::Text(text) => match text.parse::<proc_macro::TokenStream>() {
                Ok(tokens) => tokens.into(),
                Err(error) => unreachable!("the generated text is tokens: {error}"),
            },
            Piece::Braces(inner) => {
                TokenTree::from(Group::new(Delimiter::Brace, self.fill(inner))).into()
            }
            Piece::Runtime => self.runtime.clone().into(),
            Piece::Attributes => self.attributes.clone(),
            Piece::Host(id) => self.host(*id),
            Piece::Errors => self.errors.clone(),
        }
    }

    /// A host type, placed so that rustc's complaints about it lead to its text.
    fn host(&self, id: HostId) -> TokenStream {
        let host = &self.compilation.unit.types.hosts[id];
        let span = self.files.locate(host.rust_span, self.compilation).first;
        match syn::parse_str(&host.rust) {
            Ok(tokens) => placed(tokens, span),
            Err(_) => {
                let message = format!("`{}` is not a Rust type", host.rust);
                syn::Error::new(span, message).into_compile_error()
            }
        }
    }
}

fn placed(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), placed(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}
