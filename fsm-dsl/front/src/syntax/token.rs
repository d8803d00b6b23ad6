//! Tokens and comments.

use std::ops::Range;

/// A text cut into pieces. Only white space is left out.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    /// The whole text.
    pub text: &'a str,
    /// The tokens, in order.
    pub list: Vec<Token<'a>>,
    /// The comments, in order.
    pub comments: Vec<Comment>,
}

/// One word, literal or symbol.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// How it is read, which differs from what is written only after a mistake or an `r#`.
    pub text: &'a str,
    /// Its first byte.
    pub start: usize,
    /// One past its last byte. A token that recovery supplied has no bytes.
    pub end: usize,
    /// Whether it is the first token of its line.
    pub starts_line: bool,
    /// The width of the white space at the start of its line.
    pub indent: usize,
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// A name after `r#`, which is never a keyword.
    RawWord,
    /// A number, with any unit.
    Number,
    /// A string, with its quotes.
    String,
    /// All that follows the `=` of a `type`.
    RustType,
    /// Punctuation, or a character that the language has no use for.
    Symbol,
    /// A number whose mistake has been reported.
    BadNumber,
    /// A string whose mistake has been reported.
    BadString,
}

/// A comment.
#[derive(Clone, Debug)]
pub struct Comment {
    /// Its bytes, without the line break that ends it.
    pub range: Range<usize>,
    /// What it says, if it is a doc comment.
    pub doc: Option<String>,
}

impl<'a> Token<'a> {
    /// Its bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, TokenKind::Word | TokenKind::Symbol)
    }

    /// Whether it is one of these keywords or symbols.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::RawWord)
    }

    /// Whether recovery supplied it.
    pub(super) fn is_supplied(&self) -> bool {
        self.start == self.end
    }

    /// A symbol that is read as if it were written just after this token.
    pub(super) fn followed_by(&self, text: &'a str) -> Self {
        Token {
            kind: TokenKind::Symbol,
            text,
            start: self.end,
            starts_line: false,
            ..*self
        }
    }
}
