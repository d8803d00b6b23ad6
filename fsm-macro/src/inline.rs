//! Text written inside `fsm!`, put back together from its tokens.

use std::ops::Range;

use proc_macro::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

use crate::tokens::{flattened, string_value};

/// The text, laid out on the lines and columns that it has in the Rust file, as far as the tokens
/// tell. An editor's macro server may give them no places at all.
#[derive(Default)]
pub struct Inline {
    pub text: String,
    /// The bytes of each token.
    tokens: Vec<(Range<usize>, Span)>,
    /// The line breaks in the text, and the characters after the last.
    at: (usize, usize),
    /// Where the last token ended in the Rust file.
    last_end: (usize, usize),
    /// Whether the last token is the first half of an operator.
    is_joint: bool,
}

impl Inline {
    pub fn new(tokens: TokenStream) -> Self {
        let mut inline = Self::default();
        inline.stream(tokens);
        inline
    }

    /// The first and last tokens under some bytes, or the nearest token.
    pub fn spans(&self, bytes: Range<usize>) -> Option<(Span, Span)> {
        let first = self
            .tokens
            .partition_point(|(token, _)| token.end <= bytes.start);
        let first = first.min(self.tokens.len().checked_sub(1)?);
        let end = self
            .tokens
            .partition_point(|(token, _)| token.start < bytes.end);
        Some((
            self.tokens[first].1,
            self.tokens[end.saturating_sub(1).max(first)].1,
        ))
    }

    fn stream(&mut self, tokens: TokenStream) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match &token {
                TokenTree::Group(group) => self.group(group),
                TokenTree::Punct(punct) => {
                    if punct.as_char() == '#'
                        && let Some(doc) = tokens.peek().and_then(doc_comment)
                    {
                        tokens.next();
                        for line in doc.split('\n') {
                            self.push(&format!("///{line}\n"), token.span());
                        }
                    } else {
                        self.push(&punct.to_string(), token.span());
                        self.is_joint = punct.spacing() == Spacing::Joint;
                    }
                }
                _ => self.push(&token.to_string(), token.span()),
            }
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => return self.stream(group.stream()),
        };
        self.push(open, group.span_open());
        self.stream(group.stream());
        self.push(close, group.span_close());
    }

    fn push(&mut self, text: &str, span: Span) {
        let place = |span: Span| {
            (
                span.line().saturating_sub(1),
                span.column().saturating_sub(1),
            )
        };
        let (start, end) = (place(span), place(span.end()));
        let touches = start == self.last_end && start != end;
        if !touches && !self.is_joint {
            self.write(&"\n".repeat(start.0.saturating_sub(self.at.0)));
            let least = usize::from(self.at.1 > 0);
            self.write(&" ".repeat(start.1.saturating_sub(self.at.1).max(least)));
        }
        let first = self.text.len();
        self.write(text);
        self.tokens.push((first..self.text.len(), span));
        (self.last_end, self.is_joint) = (end, false);
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        for character in text.chars() {
            self.at = match character {
                '\n' => (self.at.0 + 1, 0),
                _ => (self.at.0, self.at.1 + 1),
            };
        }
    }
}

/// The text of a `///`, which reaches a macro as `#` and then `[doc = ".."]`.
fn doc_comment(token: &TokenTree) -> Option<String> {
    let TokenTree::Group(brackets) = token else {
        return None;
    };
    match &flattened(brackets.stream())[..] {
        [TokenTree::Ident(name), TokenTree::Punct(_), text] if name.to_string() == "doc" => {
            string_value(text)
        }
        _ => None,
    }
}
