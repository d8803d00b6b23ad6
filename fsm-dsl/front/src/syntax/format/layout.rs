//! The style: where spaces go, and where a line may break.

use std::ops::Range;

use super::page::{Gap, Group, Piece};
use super::stream::Stream;
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::At;
use crate::syntax::token::{Token, Tokens};

pub(super) fn file<'a>(tokens: &'a Tokens<'a>, root: At<'a>) -> Vec<Piece<'a>> {
    let mut layout = Formatter {
        text: tokens.text,
        tokens: &tokens.list,
        stream: Stream::new(tokens),
        is_glued: true,
    };
    layout.stream.push(Piece::Open(Group::Tall));
    layout.entries(root, 0, tokens.text.len());
    layout.stream.push(Piece::Close);
    layout.stream.pieces
}

struct Formatter<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    stream: Stream<'a>,
    /// Whether the next token needs no space before it.
    is_glued: bool,
}

/// Where an expression breaks, loosest first.
const JOINTS: &[&str] = &["||", "&&"];

impl<'a> Formatter<'a> {
    fn part(&mut self, at: At<'a>) {
        let tokens = at.part().tokens.clone();
        match at.rule() {
            Rule::body
            | Rule::block
            | Rule::script
            | Rule::arms
            | Rule::variants
            | Rule::chances
            | Rule::branch
            | Rule::conditional => self.group(at, Group::Plain),
            Rule::node => self.with_children(at, |layout, child| match child.rule() {
                Rule::body if child.children().next().is_some() => {
                    let keywords = at.children().filter(|it| {
                        matches!(it.rule(), Rule::modifier | Rule::node_kind | Rule::base)
                    });
                    let words = keywords.map(|it| layout.tokens[it.part().tokens.start].text);
                    let width = words.map(|word| word.len() + 1).sum();
                    layout.group(child, Group::Aligned(width));
                }
                _ => layout.part(child),
            }),
            Rule::case => self.with_children(at, Self::part_of_branch),
            Rule::when | Rule::on | Rule::after | Rule::every | Rule::arm => self.rule(at),
            Rule::latch => self.latch(at),
            Rule::with | Rule::set | Rule::given => self.settings(at),
            Rule::call | Rule::raise | Rule::send | Rule::message | Rule::routine => {
                self.with_children(at, |layout, child| match child.rule() {
                    Rule::arguments | Rule::fields => {
                        layout.is_glued = true;
                        layout.group(child, Group::Plain);
                    }
                    _ => layout.part(child),
                });
            }
            Rule::expr => self.expr(&at.children().collect::<Vec<_>>(), JOINTS),
            Rule::arguments | Rule::names | Rule::fields | Rule::subjects => {
                self.is_glued = true;
                self.list(at, None);
            }
            Rule::prefix => {
                self.tokens(tokens);
                self.is_glued = true;
            }
            _ => self.with_children(at, Self::part),
        }
    }

    /// Writes a part's own tokens, and hands its children to `write`.
    fn with_children(&mut self, at: At<'a>, mut write: impl FnMut(&mut Self, At<'a>)) {
        let mut next = at.part().tokens.start;
        for child in at.children() {
            self.tokens(next..child.part().tokens.start);
            write(self, child);
            next = child.part().tokens.end;
        }
        self.tokens(next..at.part().tokens.end);
    }

    fn tokens(&mut self, range: Range<usize>) {
        for at in range {
            let token = &self.tokens[at];
            // Written hard against `1.`, a range's dots would be read otherwise.
            let is_range = token.is("..") && !self.tokens[at - 1].text.ends_with('.');
            let is_glued = is_range || token.is_any(&[")", "]", ",", ":", "::", ";", "."]);
            if !self.is_glued && !is_glued {
                self.stream.push(Piece::Gap(Gap::Spaces(1)));
            }
            self.stream.token(token);
            self.is_glued = is_range || token.is_any(&["(", "[", "#", "::", "."]);
        }
    }

    fn start_of(&self, at: At<'a>) -> usize {
        self.tokens[at.part().tokens.start].start
    }

    /// Lets the line break before an offset.
    fn may_break(&mut self, before: usize, spaces: usize) {
        self.stream.finish_line(before);
        self.stream.push(Piece::Break(spaces));
        self.is_glued = true;
    }

    /// Opens a group after the comments before `at`, which are no reason to break it.
    fn open(&mut self, at: At<'a>, group: Group) {
        if !self.is_glued {
            self.stream.push(Piece::Gap(Gap::Spaces(1)));
        }
        self.stream.comments_before(self.start_of(at), false);
        self.stream.push(Piece::Open(group));
    }

    /// Brackets and what is in them, or an `if` with all of its blocks. Braces that were written
    /// over several lines stay so.
    fn group(&mut self, at: At<'a>, group: Group) {
        let last = &self.tokens[at.part().tokens.end - 1];
        let is_empty = at.children().next().is_none() && !self.stream.has_comment_before(last.end);
        let is_tall =
            last.is("}") && !is_empty && self.text[self.start_of(at)..last.end].contains('\n');
        self.open(at, if is_tall { Group::Tall } else { group });
        match at.rule() {
            Rule::branch | Rule::conditional => self.with_children(at, Self::part_of_branch),
            Rule::arguments | Rule::fields => self.list(at, Some(0)),
            _ => self.list(at, Some(1)),
        }
        self.stream.push(Piece::Close);
    }

    fn part_of_branch(&mut self, at: At<'a>) {
        match at.rule() {
            Rule::block | Rule::outcome => self.list(at, Some(1)),
            _ => self.part(at),
        }
    }

    /// Brackets and what is in them. With `padding`, they can break, and else have that many
    /// spaces inside.
    fn list(&mut self, at: At<'a>, padding: Option<usize>) {
        let Range { start, end } = at.part().tokens;
        let close = self.tokens[end - 1].start;
        self.tokens(start..start + 1);
        if let Some(padding) = padding
            && (at.children().next().is_some() || self.stream.has_comment_before(close))
        {
            self.stream.push(Piece::Indent);
            self.entries(at, padding, close);
            self.stream.push(Piece::Outdent);
            self.may_break(close, padding);
        } else {
            for (index, child) in at.children().enumerate() {
                if index > 0 && child.rule() != Rule::range_end {
                    self.comma();
                }
                self.part(child);
            }
        }
        self.is_glued = true;
        self.tokens(end - 1..end);
    }

    fn comma(&mut self) {
        self.stream.push(Piece::Text(",".into()));
        self.is_glued = false;
    }

    /// The children of a list that ends at the offset `end`, one to a line if it is broken.
    fn entries(&mut self, list: At<'a>, padding: usize, end: usize) {
        let has_commas = matches!(
            list.rule(),
            Rule::variants | Rule::chances | Rule::arguments | Rule::fields
        );
        let mut previous: Option<At<'a>> = None;
        let mut rest = list.children();
        while let Some(entry) = rest.next() {
            let start = self.start_of(entry);
            let follows_attribute = previous.is_some_and(|it| it.rule() == Rule::attribute);
            let spaces = match previous {
                None => padding,
                Some(_) if has_commas || follows_attribute => 1,
                Some(_) => 2,
            };
            self.may_break(start, spaces);
            if let Some(previous) = previous.filter(|_| !follows_attribute) {
                let mut subjects = std::iter::once(entry).chain(rest.clone());
                let subject = subjects.find(|it| it.rule() != Rule::attribute);
                let between = self.tokens[previous.part().tokens.end - 1].end..start;
                if (stands_apart(previous) || subject.is_some_and(stands_apart))
                    && !has_blank_line(&self.text[between])
                {
                    self.stream.push(Piece::Gap(Gap::BlankLine));
                } else if padding > 0 || list.rule() == Rule::file {
                    self.stream.keep_blank_line(start);
                }
            }
            if self.stream.has_comment_before(start) {
                self.stream.comments_before(start, true);
                self.stream.keep_blank_line(start);
            }
            self.part(entry);
            if let Some(upper) = rest.peek().filter(|it| it.rule() == Rule::range_end) {
                self.part(upper);
                rest.next();
            }
            match rest.peek() {
                _ if has_commas && entry.rule() == Rule::attribute => {}
                Some(_) if has_commas => self.comma(),
                // A path is read only directly before its `)`.
                None if entry.rule() == Rule::qualified => {}
                None if has_commas => self.stream.push(Piece::LastComma),
                Some(next) => self.needed_semicolon(entry, next),
                None => {}
            }
            previous = Some(entry);
        }
        self.stream.finish_line(end);
        if previous.is_some() && self.stream.has_comment_before(end) {
            self.stream.keep_blank_line(end);
        }
        self.stream.comments_before(end, true);
    }

    /// Keeps a `;` without which `next` would be read, or would look, like more of `entry`.
    fn needed_semicolon(&mut self, entry: At<'a>, next: At<'a>) {
        let end = entry.part().tokens.end;
        let first = &self.tokens[next.part().tokens.start];
        let is_needed = match entry.rule() {
            Rule::awaiting => first.is("if") && entry.child(Rule::guard).is_none(),
            Rule::wait_for => first.is("for"),
            // `expect called; tick` would look for a call of `tick`.
            _ => self.tokens[end - 1].is_any(&["called", "played", "raise"]),
        };
        if is_needed && self.tokens[end].is(";") {
            self.tokens(end..end + 1);
        }
    }

    /// A rule breaks first in its block, then before its arrow, then in its condition or `pick`.
    fn rule(&mut self, at: At<'a>) {
        let picks = at.child(Rule::pick).or(at.child(Rule::best)).is_some();
        let head_ends_at = at.child(if picks { Rule::arrow } else { Rule::block });
        self.open(at, Group::Plain);
        self.with_children(at, |layout, child| {
            let start = layout.start_of(child);
            if head_ends_at.is_some_and(|end| end.rule() == child.rule()) {
                layout.stream.push(Piece::Close);
            }
            match child.rule() {
                Rule::arrow if picks => {
                    layout.stream.finish_line(start);
                    layout.stream.push(Piece::Indent);
                    layout.stream.push(Piece::Hang("-> pick {".len()));
                    layout.part(child);
                    layout.stream.push(Piece::Outdent);
                }
                Rule::arrow => layout.continuation(start, |layout| layout.part(child)),
                _ => layout.part(child),
            }
        });
        if head_ends_at.is_none() {
            self.stream.push(Piece::Close);
        }
    }

    fn latch(&mut self, at: At<'a>) {
        self.open(at, Group::Plain);
        let mut next = at.part().tokens.start;
        for (index, phrase) in at.all(Rule::phrase).enumerate() {
            let write = |layout: &mut Self| {
                layout.tokens(next..phrase.part().tokens.start);
                layout.part(phrase);
            };
            match index {
                0 => write(self),
                _ => self.continuation(self.tokens[next].start, write),
            }
            next = phrase.part().tokens.end;
        }
        self.stream.push(Piece::Close);
    }

    fn settings(&mut self, at: At<'a>) {
        self.open(at, Group::Plain);
        let first = at.part().tokens.start + 1;
        self.with_children(at, |layout, setting| {
            if setting.part().tokens.start == first {
                layout.part(setting);
            } else {
                layout.continuation(layout.start_of(setting), |layout| layout.part(setting));
            }
        });
        self.stream.push(Piece::Close);
    }

    /// What goes on an indented line of its own if the group is broken.
    fn continuation(&mut self, start: usize, write: impl FnOnce(&mut Self)) {
        self.stream.push(Piece::Indent);
        self.may_break(start, 1);
        write(self);
        self.stream.push(Piece::Outdent);
    }

    fn expr(&mut self, parts: &[At<'a>], joints: &[&str]) {
        let Some((joint, tighter)) = joints.split_first() else {
            return parts.iter().for_each(|&part| self.part(part));
        };
        let tokens = self.tokens;
        let is_joint = |part: &At<'a>| tokens[part.part().tokens.start].is(joint);
        if !parts.iter().any(is_joint) {
            return self.expr(parts, tighter);
        }
        self.open(parts[0], Group::Plain);
        for run in parts.chunk_by(|_, next| !is_joint(next)) {
            if is_joint(&run[0]) {
                self.continuation(self.start_of(run[0]), |layout| {
                    layout.part(run[0]);
                    layout.expr(&run[1..], tighter);
                });
            } else {
                self.expr(run, tighter);
            }
        }
        self.stream.push(Piece::Close);
    }
}

fn has_blank_line(text: &str) -> bool {
    let mut lines = text.split_inclusive('\n').skip(1);
    lines.any(|line| line.ends_with('\n') && line.trim().is_empty())
}

fn stands_apart(at: At<'_>) -> bool {
    let is_item = at.parent().rule() == Rule::file;
    is_item && matches!(at.rule(), Rule::machine | Rule::test | Rule::abstract_state)
}
