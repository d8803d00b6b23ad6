//! Pieces of text spelt in one way, however they were spaced.

use fsm_dsl_ir::source::FileId;
use index_vec::Idx;

use super::report::SyntaxErrors;
use super::scan::scan;
use super::token::{Token, TokenKind};

fn scan_fragment(text: &str) -> Vec<Token<'_>> {
    scan(text, &mut SyntaxErrors::new(FileId::from_usize(0))).list
}

/// Text without what formatting can change: comments, `;`, closing commas and needless spaces.
pub(crate) fn squeezed(text: &str) -> String {
    let (mut squeezed, mut was_word) = (String::new(), false);
    for token in scan_fragment(text) {
        if token.is(";") {
            continue;
        }
        let is_word = token.kind != TokenKind::Symbol;
        if was_word && is_word {
            squeezed.push(' ');
        } else if token.is_any(&["}", ")"]) && squeezed.ends_with(',') {
            squeezed.pop();
        }
        squeezed.push_str(token.text);
        was_word = is_word;
    }
    squeezed
}

/// A type's text with no comments, spaced as rustfmt would.
pub(super) fn tidy_rust_type(text: &str) -> String {
    let tokens = scan_fragment(text);
    let mut tidy = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_spaced = |token: &Token<'_>| token.is_any(&["+", "=", "->"]);
        if let Some(previous) = at.checked_sub(1).map(|at| &tokens[at]) {
            let is_lifetime = at >= 2 && tokens[at - 2].is("'");
            let is_prefix = is_lifetime || previous.is_any(&["mut", "const", "dyn", "as"]);
            let is_closer = token.is_any(&[",", ">", ")", "]"]);
            if (previous.kind != TokenKind::Symbol && token.kind != TokenKind::Symbol)
                || (!is_closer && (is_prefix || previous.is_any(&[",", ";"])))
                || is_spaced(previous)
                || is_spaced(token)
                || token.is("as")
            {
                tidy.push(' ');
            }
        }
        tidy.push_str(&text[token.range()]);
    }
    tidy
}
