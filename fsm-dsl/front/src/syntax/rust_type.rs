//! Finds the Rust type after `type Name =`, and makes one token of it.
//!
//! Nothing marks where the type ends, so its shape has to be followed. Whether it means anything
//! is for rustc to say.

use super::token::{Token, TokenKind, Tokens};
use super::words;

pub(super) fn fold(tokens: &mut Tokens<'_>) {
    let list = &mut tokens.list;
    let (mut read, mut kept) = (0, 0);
    while read < list.len() {
        let mut token = list[read];
        let mut length = 1;
        if let [ref before @ .., keyword, name, equals] = list[..kept]
            && matches!(keyword.text.as_bytes(), b"type")
            && keyword.is("type")
            && name.is_word()
            && equals.is("=")
            && !before.last().is_some_and(wants_operand)
            && let Some(found) = type_length(&list[read..])
        {
            length = found;
            token.kind = TokenKind::RustType;
            token.end = list[read + length - 1].end;
            token.text = &tokens.text[token.range()];
        }
        list[kept] = token;
        (read, kept) = (read + length, kept + 1);
    }
    list.truncate(kept);
}

/// In `kind = type  hits = 0` the word `type` is a name.
fn wants_operand(token: &Token<'_>) -> bool {
    token.is_any(words::OPERATORS)
        || token.is_any(words::ASSIGNMENTS)
        || token.is_any(&["!", "::", "raise"])
}

/// How many tokens at the start of the list are a type.
fn type_length(tokens: &[Token<'_>]) -> Option<usize> {
    let is_at = |at: usize, text| tokens.get(at).is_some_and(|token| token.is(text));
    let mut at = 0;
    loop {
        let token = tokens.get(at)?;
        if token.is_any(&[
            "&", "&&", "*", "mut", "const", "dyn", "unsafe", "extern", "::",
        ]) || token.kind == TokenKind::String
        {
            at += 1;
            continue;
        }
        if token.is("'") {
            at += 2;
            continue;
        }
        if token.is_word() && !begins_next_line(tokens, at) {
            at += 1;
            if is_at(at, "<") || (token.is("fn") && is_at(at, "(")) {
                at += bracketed_length(&tokens[at..])?;
            }
        } else {
            at += bracketed_length(&tokens[at..])?;
        }
        if !is_at(at, "::") && !is_at(at, "->") {
            return Some(at);
        }
        at += 1;
    }
}

/// Whether the type is yet to be typed, and this is already the next member or item.
fn begins_next_line(tokens: &[Token<'_>], at: usize) -> bool {
    let token = &tokens[at];
    token.starts_line
        && (token.is_any(words::ITEMS) || words::member_starts().any(|word| token.is(word)))
        && !tokens.get(at + 1).is_some_and(|next| next.is("::"))
}

/// How many tokens there are from an opening bracket to its partner.
fn bracketed_length(tokens: &[Token<'_>]) -> Option<usize> {
    let mut closers = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match (token.kind, token.text) {
            (TokenKind::Symbol, "<") => closers.push(">"),
            (TokenKind::Symbol, "(") => closers.push(")"),
            (TokenKind::Symbol, "[") => closers.push("]"),
            _ if closers.is_empty() => return None,
            (TokenKind::Symbol, closer @ (">" | ")" | "]")) => {
                closers.pop().filter(|&wanted| wanted == closer)?;
            }
            (TokenKind::Symbol, "'") => _ = tokens.get(at + 1).filter(|next| next.is_word())?,
            (TokenKind::Symbol, "," | ";" | "::" | "&" | "&&" | "*" | "+" | "-" | "=" | "->") => {}
            (TokenKind::Symbol, _) | (TokenKind::Word, "type") => return None,
            _ => {}
        }
        if closers.is_empty() {
            return Some(at + 1);
        }
    }
    None
}
