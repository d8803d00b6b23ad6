//! Builds the tree from the parse tree.

mod expr;
mod item;
mod literal;
mod member;
mod rule;
mod script;
mod stmt;

use std::collections::HashSet;
use std::ops::Range;

pub(super) use self::item::refused_file;
pub(super) use self::script::lost_script;
use super::grammar::Rule;
use super::parse_tree::{At, Children, ParseTree};
use super::report::SyntaxErrors;
use super::token::{Token, Tokens};
use super::tree::{Attributes, Name, Path};
use fsm_dsl_ir::source::{Span, normal_name};

pub(super) struct Builder<'a> {
    tokens: &'a Tokens<'a>,
    parsed: &'a ParseTree,
    report: &'a mut SyntaxErrors,
    lost_words: HashSet<String>,
    /// The blocks around the part being built, as [`NESTING`](fsm_dsl_ir::limits::NESTING) counts them.
    nesting: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        tokens: &'a Tokens<'a>,
        parsed: &'a ParseTree,
        report: &'a mut SyntaxErrors,
    ) -> Self {
        Self {
            tokens,
            parsed,
            report,
            lost_words: HashSet::new(),
            nesting: 0,
        }
    }

    fn first_token(&self, at: At<'_>) -> &'a Token<'a> {
        &self.tokens.list[at.part().tokens.start]
    }

    /// The bytes of some tokens; for none, the place just after the token before.
    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let list = &self.tokens.list[..];
        let end = if tokens.end == 0 {
            0
        } else {
            list[tokens.end - 1].end
        };
        if tokens.start < tokens.end {
            list[tokens.start].start..end
        } else {
            end..end
        }
    }

    fn span(&self, at: At<'_>) -> Span {
        let Range { start, end } = at.part().tokens;
        self.report.span(self.bytes(start..end))
    }

    /// The place just after a part.
    fn end_of(&self, at: At<'_>) -> Span {
        let end = at.part().tokens.end;
        self.report.span(self.bytes(end..end))
    }

    /// Whether a mistake comes directly after a part, which may so be only half of what was meant.
    fn is_cut_short(&self, at: At<'_>) -> bool {
        let cuts = &self.parsed.cuts;
        !cuts.is_empty() && cuts.binary_search(&at.part().tokens.end).is_ok()
    }

    /// Gives up on a part, and remembers its words.
    fn lose(&mut self, at: At<'_>) {
        for token in &self.tokens.list[at.part().tokens.clone()] {
            if token.is_word() {
                self.lost_words.insert(normal_name(token.text));
            }
        }
    }

    fn name(&mut self, at: At<'_>) -> Name {
        if self.is_cut_short(at) {
            self.lose(at);
        }
        let token = self.first_token(at);
        Name {
            text: normal_name(token.text),
            span: self.report.span(token.range()),
        }
    }

    /// The first name directly inside a part.
    fn name_in(&mut self, at: At<'_>) -> Option<Name> {
        Some(self.name(at.child(Rule::name)?))
    }

    /// The name `first` inside a part, with those that follow it after dots.
    fn path(&mut self, at: At<'_>, first: At<'_>) -> Option<Path> {
        Some(Path {
            first: self.name(first),
            inner: at
                .all(Rule::inner)
                .map(|it| self.name_in(it))
                .collect::<Option<_>>()?,
        })
    }

    fn path_in(&mut self, at: At<'_>) -> Option<Path> {
        self.path(at, at.child(Rule::name)?)
    }

    /// The names in `(a, b)`.
    fn names(&mut self, at: At<'_>) -> Vec<Name> {
        let names = at.children();
        let names = names.filter(|child| matches!(child.rule(), Rule::name | Rule::placeholder));
        names.map(|name| self.name(name)).collect()
    }

    /// Builds the entries of a list, each with its attributes. `build` gives `None` to give up on
    /// one, and then `lost` may put something in its place.
    fn entries<T>(
        &mut self,
        list: At<'a>,
        build: fn(&mut Self, At<'a>, Attributes) -> Option<T>,
        lost: fn(&Self, At<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut entries = Vec::new();
        let mut pending = Vec::new();
        for entry in list.children() {
            if matches!(entry.rule(), Rule::attribute) {
                pending.push(entry);
                continue;
            }
            let attributes = self.attributes(&std::mem::take(&mut pending), entry);
            let built = if entry.part().is_debris {
                None
            } else {
                build(self, entry, attributes)
            };
            match built {
                Some(built) => entries.push(built),
                None => {
                    self.lose(entry);
                    entries.extend(lost(self, entry));
                }
            }
        }
        if let Some(&dangling) = pending.first().filter(|attribute| !attribute.has_trouble()) {
            let range = self.span(dangling).range();
            let help = "put it before what it is for";
            self.report
                .advise(range, "nothing follows this attribute", help);
        }
        entries
    }

    /// What the doc comments and the attributes `written` before an entry say of it.
    fn attributes(&mut self, written: &[At<'a>], entry: At<'a>) -> Attributes {
        let mut attributes = Attributes {
            doc: self.doc(written.first().copied().unwrap_or(entry), entry),
            ..Attributes::default()
        };
        // What could not be read has its own error, and may be meant as what the attribute needs.
        let is_unread =
            entry.part().is_debris || matches!(entry.rule(), Rule::junk | Rule::modifiers);
        for &attribute in written {
            let range = self.span(attribute).range();
            let is_reported = is_unread || attribute.has_trouble();
            if attribute.child(Rule::thorough).is_some() {
                attributes.is_thorough = true;
                if entry.rule() != Rule::assert && !is_reported {
                    let help = "put it before an `assert`; `fsm check --thorough` covers all else";
                    (self.report).advise(
                        range.clone(),
                        "only an assertion can be `thorough`",
                        help,
                    );
                }
            }
            let Some(names) = attribute.child(Rule::names) else {
                continue;
            };
            let names = self.names(names);
            if attribute.child(Rule::was).is_none() {
                attributes.allowed.extend(names);
            } else if is_reported {
                // That mistake has been reported.
            } else if !self.is_saved_by_name(entry) {
                let help = "it is for a machine, state, region, var, latch, cooldown or variant";
                (self.report).advise(range, "saves do not hold the name of this", help);
            } else if names.is_empty() || names.iter().any(|name| name.text == "_") {
                let help = "give the name that older saves know: `#[was(OldName)]`";
                self.report.advise(range, "`was` needs a name", help);
            } else {
                attributes.former_names.extend(names);
            }
        }
        attributes
    }

    fn is_saved_by_name(&self, entry: At<'_>) -> bool {
        match entry.rule() {
            Rule::machine | Rule::node | Rule::latch | Rule::variant => true,
            Rule::variable | Rule::definition => {
                self.first_token(entry).is_any(&["var", "pub", "cooldown"])
            }
            _ => false,
        }
    }

    /// The doc comments from just before `first` up to `entry`.
    fn doc(&self, first: At<'_>, entry: At<'_>) -> String {
        let comments = &self.tokens.comments[..];
        let before = first.part().tokens.start;
        let (start, end) = (
            self.bytes(before..before).end,
            self.first_token(entry).start,
        );
        if comments.is_empty() || start == end {
            return String::new();
        }
        let first = comments.partition_point(|comment| comment.range.start < start);
        let lines: Vec<&str> = comments[first..]
            .iter()
            .take_while(|comment| comment.range.start < end)
            .filter_map(|comment| comment.doc.as_deref())
            .collect();
        lines.join("\n")
    }

    /// The attributes of something that takes only docs.
    fn docs_of(&self, at: At<'_>) -> Attributes {
        Attributes {
            doc: self.doc(at, at),
            ..Attributes::default()
        }
    }
}
