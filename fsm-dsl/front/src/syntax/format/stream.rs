//! Turns tokens into pieces, and keeps each comment beside the token that it was beside.

use super::page::{Gap, Piece};
use crate::syntax::respell::tidy_rust_type;
use crate::syntax::token::{Comment, Token, TokenKind, Tokens};

pub(super) struct Stream<'a> {
    pub pieces: Vec<Piece<'a>>,
    text: &'a str,
    /// Those not yet written.
    comments: &'a [Comment],
    /// The end of the latest token or comment written.
    written: usize,
}

impl<'a> Stream<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self {
            pieces: Vec::new(),
            text: tokens.text,
            comments: &tokens.comments,
            written: 0,
        }
    }

    pub fn push(&mut self, piece: Piece<'a>) {
        self.pieces.push(piece);
    }

    pub fn token(&mut self, token: &Token<'_>) {
        self.comments_before(token.start, false);
        let written = &self.text[token.range()];
        let inside = (self.comments).partition_point(|comment| comment.range.start < token.end);
        self.comments = &self.comments[inside..];
        self.push(Piece::Text(match token.kind {
            TokenKind::RustType if inside == 0 => tidy_rust_type(written).into(),
            _ => written.into(),
        }));
        self.written = token.end;
    }

    pub fn has_comment_before(&self, offset: usize) -> bool {
        self.next_comment(offset).is_some()
    }

    /// Writes the comments before `offset` that are on the line of the latest token.
    pub fn finish_line(&mut self, offset: usize) {
        while let Some(comment) = self.next_comment(offset)
            && self.line_breaks_before(comment.range.start) == 0
        {
            self.comment(comment, Gap::Spaces(1));
        }
    }

    /// Writes the comments before `offset`. A blank line is kept before any but the first.
    pub fn comments_before(&mut self, offset: usize, keeps_blank_lines: bool) {
        self.finish_line(offset);
        let mut before = Gap::Line;
        while let Some(comment) = self.next_comment(offset) {
            self.comment(comment, before);
            let next = self.next_comment(offset).map(|next| next.range.start);
            before = match self.line_breaks_before(next.unwrap_or(offset)) {
                0 => Gap::Spaces(1),
                2.. if keeps_blank_lines && next.is_some() => Gap::BlankLine,
                _ => Gap::Line,
            };
            self.push(Piece::Gap(before));
        }
    }

    /// Keeps a blank line, if one follows what was last written.
    pub fn keep_blank_line(&mut self, offset: usize) {
        let next = self.next_comment(offset).map(|next| next.range.start);
        if self.line_breaks_before(next.unwrap_or(offset)) > 1 {
            self.push(Piece::Gap(Gap::BlankLine));
        }
    }

    fn next_comment(&self, before: usize) -> Option<&'a Comment> {
        let next = self.comments.first();
        next.filter(|comment| comment.range.start < before)
    }

    /// The start of the file counts as one.
    fn line_breaks_before(&self, offset: usize) -> usize {
        self.text[self.written..offset].matches('\n').count() + usize::from(self.written == 0)
    }

    fn comment(&mut self, comment: &Comment, before: Gap) {
        let text = &self.text[comment.range.clone()];
        let (piece, after) = if text.starts_with("//") {
            (Piece::Remark(text.trim_end()), Gap::Line)
        } else {
            (Piece::Text(text.into()), Gap::Spaces(1))
        };
        self.pieces
            .extend([Piece::Gap(before), piece, Piece::Gap(after)]);
        self.comments = &self.comments[1..];
        self.written = comment.range.end;
    }
}
