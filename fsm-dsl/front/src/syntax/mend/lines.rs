//! Supplies a `;` before each line that plainly begins something new.
//!
//! Keywords are also names, so without it a half-typed `on hit ->` would take the `when` of the
//! next line for its target.

use crate::syntax::token::{Token, TokenKind, Tokens};
use crate::syntax::words;

pub(in crate::syntax) fn end_lines(tokens: &mut Tokens<'_>) {
    let mut mended: Vec<Token<'_>> = Vec::with_capacity(tokens.list.len());
    for (at, &token) in tokens.list.iter().enumerate() {
        if token.starts_line
            && let Some(&previous) = mended.last()
            && !previous.is_any(&["{", ";", "abstract", "default"])
            && !previous.is_any(words::MODIFIERS)
            && begins_something(&previous, &token, tokens.list.get(at + 1))
        {
            mended.push(previous.followed_by(";"));
        }
        mended.push(token);
    }
    tokens.list = mended;
}

fn begins_something(previous: &Token<'_>, token: &Token<'_>, next: Option<&Token<'_>>) -> bool {
    let Some(next) = next.filter(|next| !next.starts_line) else {
        return is_keyword(token)
            && !token.is_any(&["else", "default"])
            && !previous.is_any(&[",", "("]);
    };
    if next.is_any(words::ASSIGNMENTS) {
        return token.is_word() && !previous.is_any(&[",", "with", "set"]);
    }
    match token.text {
        "else" => next.is("->"),
        "enter" | "update" | "exit" | "do" => next.is("{"),
        "default" => next.is("on"),
        "when" | "after" | "every" | "assume" | "expect" if next.is_any(&["!", "("]) => true,
        "raise" => next.is_word(),
        _ => next.kind != TokenKind::Symbol && !next.is_any(&["for", "until"]) && is_keyword(token),
    }
}

fn is_keyword(token: &Token<'_>) -> bool {
    words::member_starts().any(|word| token.is(word))
        || token.is_any(words::ITEMS)
        || token.is_any(words::STEPS)
        || token.is_any(words::COMMANDS)
}
