//! What the grammar made of the tokens: each rule that matched, and the tokens under it.

use std::ops::Range;

use pest::Parser;

use super::grammar::{Grammar, Rule, is_mistake};
use super::report::SyntaxErrors;
use super::token::{Token, TokenKind};
use super::words;
use fsm_dsl_ir::limits;

/// The parts, each followed by all that is inside it. The first is the whole text.
pub(super) struct ParseTree {
    pub parts: Vec<Part>,
    /// In order, the tokens before which a mistake cut something short.
    pub cuts: Vec<usize>,
}

/// One match of a rule.
pub(super) struct Part {
    pub rule: Rule,
    pub tokens: Range<usize>,
    /// The part that holds it.
    pub parent: usize,
    /// The first part after it that is not inside it.
    pub next: usize,
    /// Whether it is a mistake or holds one.
    pub has_trouble: bool,
    /// Whether it may be the remains of a broken line, which only happen to make sense.
    pub is_debris: bool,
}

impl ParseTree {
    /// `None` if the tokens nest too deep. Their braces must be balanced.
    pub fn read(tokens: &[Token<'_>], start: Rule, report: &mut SyntaxErrors) -> Option<Self> {
        if let Some(token) = too_deep(tokens) {
            refuse_nesting(token, report);
            return None;
        }
        let (spelling, token_at) = spell(tokens);
        let Ok(pairs) = Grammar::parse(start, &spelling) else {
            // The grammar matches anything, so pest has found the stack nearly used up.
            refuse_nesting(&tokens[0], report);
            return None;
        };
        let mut parts: Vec<Part> = Vec::new();
        let mut open = 0;
        for event in pairs.tokens() {
            match event {
                pest::Token::Start { rule, pos } => {
                    let first = token_at[pos.pos()] as usize;
                    parts.push(Part {
                        rule,
                        tokens: first..first,
                        parent: open,
                        next: 0,
                        has_trouble: is_mistake(rule),
                        is_debris: false,
                    });
                    open = parts.len() - 1;
                }
                pest::Token::End { pos, .. } => {
                    let next = parts.len();
                    let part = &mut parts[open];
                    part.tokens.end = token_at[pos.pos()] as usize;
                    part.next = next;
                    open = part.parent;
                    if part.has_trouble {
                        parts[open].has_trouble = true;
                    }
                }
            }
        }
        let cuts = Vec::new();
        Some(Self { parts, cuts })
    }

    pub fn has_trouble(&self) -> bool {
        self.parts[0].has_trouble
    }

    pub fn root(&self) -> At<'_> {
        At {
            parts: &self.parts,
            index: 0,
        }
    }
}

#[cfg(feature = "tools")]
impl ParseTree {
    /// Every part, outer before inner.
    pub fn parts(&self) -> impl Iterator<Item = At<'_>> {
        let parts = &self.parts[..];
        (0..parts.len()).map(move |index| At { parts, index })
    }
}

/// A part of the parse tree.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    parts: &'a [Part],
    index: usize,
}

impl<'a> At<'a> {
    pub fn part(self) -> &'a Part {
        &self.parts[self.index]
    }

    pub fn rule(self) -> Rule {
        self.parts[self.index].rule
    }

    /// The whole text is its own parent.
    #[cfg(feature = "tools")]
    pub fn parent(self) -> Self {
        let index = self.part().parent;
        Self { index, ..self }
    }

    pub fn has_trouble(self) -> bool {
        self.part().has_trouble
    }

    pub fn children(self) -> Children<'a> {
        Children {
            parts: self.parts,
            index: self.index + 1,
            end: self.part().next,
        }
    }

    /// The first child that matched this rule.
    pub fn child(self, rule: Rule) -> Option<At<'a>> {
        self.children().find_rule(rule)
    }

    pub fn all(self, rule: Rule) -> impl Iterator<Item = At<'a>> {
        self.children().filter(move |child| child.rule() == rule)
    }
}

/// The parts directly inside one.
#[derive(Clone)]
pub(super) struct Children<'a> {
    parts: &'a [Part],
    index: usize,
    end: usize,
}

impl<'a> Children<'a> {
    pub fn peek(&self) -> Option<At<'a>> {
        let (parts, index) = (self.parts, self.index);
        if index < self.end {
            Some(At { parts, index })
        } else {
            None
        }
    }

    /// Goes on to the next child that matched this rule.
    pub fn find_rule(&mut self, rule: Rule) -> Option<At<'a>> {
        loop {
            match self.next() {
                Some(child) if child.rule() as u8 != rule as u8 => {}
                found => return found,
            }
        }
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = At<'a>;

    fn next(&mut self) -> Option<At<'a>> {
        let child = self.peek();
        if child.is_some() {
            self.index = self.parts[self.index].next;
        }
        child
    }
}

/// The grammar's input, and the token that starts at each of its offsets.
fn spell(tokens: &[Token<'_>]) -> (String, Vec<u32>) {
    let mut spelling = String::new();
    let mut starts = Vec::with_capacity(tokens.len() + 1);
    for token in tokens {
        starts.push(spelling.len());
        spelling.push_str(match (token.kind, token.text.as_bytes()) {
            (TokenKind::Symbol, _) | (TokenKind::Word, [b'a'..=b'z', ..] | b"_") => token.text,
            (TokenKind::Word | TokenKind::RawWord, _) => "NAME",
            (TokenKind::Number | TokenKind::BadNumber, _) => "NUMBER",
            (TokenKind::String | TokenKind::BadString, _) => "STRING",
            (TokenKind::RustType, _) => "RUST_TYPE",
        });
        spelling.push(' ');
    }
    starts.push(spelling.len());
    let mut token_at = vec![0; spelling.len() + 1];
    for (start, token) in starts.into_iter().zip(0..) {
        token_at[start] = token;
    }
    (spelling, token_at)
}

/// The first bracket past the limit. An `if` that is an operand counts as one until its brace.
fn too_deep<'t>(tokens: &'t [Token<'t>]) -> Option<&'t Token<'t>> {
    // What was open just before each brace.
    let mut braces: Vec<(usize, usize)> = Vec::new();
    let (mut depth, mut operands) = (0_usize, 0_usize);
    let mut previous = "";
    tokens.iter().find(|token| {
        let floor = braces.last().map_or(0, |&(before, _)| before + 1);
        match token.text.as_bytes() {
            b"{" => {
                operands = operands.saturating_sub(usize::from(previous != "else"));
                braces.push((depth, operands));
                depth += 1;
            }
            b"}" => (depth, operands) = braces.pop().unwrap_or_default(),
            b";" => depth = floor,
            b"(" => depth += 1,
            b")" => depth = floor.max(depth.saturating_sub(1)),
            b"if" if matches!(previous, "if" | "!") || words::OPERATORS.contains(&previous) => {
                operands += 1
            }
            _ => {}
        }
        previous = token.text;
        depth + operands > limits::NESTING
    })
}

pub(super) fn refuse_nesting(token: &Token<'_>, report: &mut SyntaxErrors) {
    let title = format!("this is nested more than {} deep", limits::NESTING);
    report.refuse(token.range(), title, "make it flatter");
}
