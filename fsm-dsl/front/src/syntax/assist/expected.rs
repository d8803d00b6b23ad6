//! What may be written at a place.
//!
//! The grammar itself is asked: each keyword, and then a name, is put after the text that leads up
//! to the place, to see how it is read.

use std::ops::Range;

use super::roles::{TokenRole, is_skipped, role_of_name};
use super::scope::Scope;
use crate::syntax::grammar::{Rule, is_mistake};
use crate::syntax::parse_tree::{At, ParseTree};
use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{mistakes, words};
use fsm_dsl_ir::source::{FileId, Sources, Span};

/// What the grammar allows at a place.
#[derive(Debug)]
pub struct Expected {
    /// The word being written there, which may be empty.
    pub word: Span,
    /// The keywords.
    pub keywords: Vec<&'static str>,
    /// What a name would stand for.
    pub names: Vec<TokenRole>,
    /// What the place is in.
    pub surroundings: Surroundings,
    /// What bears on a name there.
    pub scope: Scope,
}

/// What a place is in.
#[derive(Debug, Default)]
pub struct Surroundings {
    /// The machine, or the one that the test is for.
    pub machine: Option<String>,
    /// The first word of the member or command, or the modifier just before the place.
    pub entry: Option<String>,
    /// The name of the `let`, `fn` or choice, which cannot lead back to itself.
    pub defining: Option<String>,
    /// Whether it is a test.
    pub is_script: bool,
    /// Whether it is the block of a rule that has a target.
    pub is_move: bool,
    /// Whether it is in a block.
    pub is_block: bool,
    /// Whether it is in a `do`, and in no block of an arm there.
    pub is_sequence: bool,
    /// Whether it is in an arm of a `pick`.
    pub is_pick: bool,
    /// Whether it is in the condition of a `when` or a `wait until`, or the head of an arm.
    pub is_watched: bool,
    /// The names before the place in `Slash.Cut.`, outermost first.
    pub path: Vec<String>,
    /// The event of an `on` rule or an `await`.
    pub event: Option<String>,
    /// The names that the rule has given to the event's fields.
    pub bindings: Vec<String>,
    /// The word before the last symbol, as in `Facing::`, or else the last word.
    pub previous_word: String,
}

/// What may be written at a byte offset. `None` in a comment or a literal.
pub fn expected(sources: &Sources, file: FileId, offset: usize) -> Option<Expected> {
    let text = &sources[file].text;
    let mut report = SyntaxErrors::new(file);
    let (tokens, parsed) = crate::syntax::read(text, Rule::file, &mut report)?;
    let is_in = |comment: &Range<usize>| {
        let is_open = text[comment.clone()].starts_with("//");
        comment.start < offset && offset < comment.end + usize::from(is_open)
    };
    if tokens.comments.iter().any(|comment| is_in(&comment.range)) {
        return None;
    }
    let list = &tokens.list[..];
    let mut at = list.partition_point(|token| token.start < offset);
    let mut word = offset..offset;
    while at > 0 && list[at - 1].is_supplied() {
        at -= 1;
    }
    match list[..at].last() {
        Some(last) if offset <= last.end && last.is_word() => (word, at) = (last.range(), at - 1),
        Some(last) if offset <= last.end && last.kind != TokenKind::Symbol => return None,
        _ => {}
    }
    while at > 0 && list[at - 1].is_supplied() {
        at -= 1;
    }

    let (heads, entry) = lead_up(parsed.root(), list, at);
    let mut expected = Expected {
        word: report.span(word.clone()),
        keywords: Vec::new(),
        names: Vec::new(),
        surroundings: Surroundings::default(),
        scope: Scope::new(parsed.root(), list, at, file),
    };
    expected.add_what_follows(&[&heads[..], entry].concat());
    // The line above may be half written.
    if (entry.last()).is_some_and(|last| text[last.end.min(word.start)..word.start].contains('\n'))
    {
        expected.add_what_follows(&heads);
    }
    Some(expected)
}

/// All that bears on what may stand before the token `at`: the head of each pair of braces around
/// it, and the entry that it is in or after.
fn lead_up<'t>(
    mut list: At<'_>,
    tokens: &'t [Token<'t>],
    at: usize,
) -> (Vec<Token<'t>>, &'t [Token<'t>]) {
    let mut heads = Vec::new();
    loop {
        let before = list.children();
        let Some(entry) = before.take_while(|it| it.part().tokens.start < at).last() else {
            return (heads, &[]);
        };
        let start = entry.part().tokens.start;
        let holds_place = |it: &At<'_>| it.part().tokens.start < at && at < it.part().tokens.end;
        let mut inward = std::iter::successors(Some(entry), |it| it.children().find(holds_place));
        match inward.find(|it| mistakes::is_list(it.rule())) {
            Some(inner) => {
                heads.extend(&tokens[start..=inner.part().tokens.start]);
                list = inner;
            }
            None => return (heads, &tokens[start..at]),
        }
    }
}

impl Expected {
    fn add_what_follows(&mut self, lead: &[Token<'_>]) {
        let file = self.word.file;
        for keyword in words::KEYWORDS.iter().map(|entry| entry.word) {
            // These are keywords only before what must follow them.
            let attempt: &[&str] = match keyword {
                "not" => &[keyword, "called", NAME],
                "pub" => &[keyword, "var", NAME],
                "abstract" => &[keyword, "state", NAME],
                "default" => &[keyword, "on", NAME],
                "best" => &[keyword, "{", NAME, ":"],
                "allow" | "was" => &[keyword, "(", NAME],
                _ => &[keyword, NAME],
            };
            let probe = Probe::new(lead, attempt, file);
            let reading = probe.as_ref().and_then(Probe::reading);
            if reading.is_some_and(|it| it.rule() != Rule::name)
                && !self.keywords.contains(&keyword)
            {
                self.keywords.push(keyword);
            }
        }
        // A statement is known by what follows its name.
        let attempts: &[&[&str]] = match self.keywords.contains(&"raise") {
            true => &[&[NAME, "("], &[NAME, "="]],
            false if lead.last().is_some_and(|last| last.is(".")) => &[&[NAME, ")"]],
            false => &[&[NAME]],
        };
        for probe in attempts.iter().flat_map(|it| Probe::new(lead, it, file)) {
            let role = probe.reading().map(|it| role_of_name(it, &probe.tokens));
            self.names
                .extend(role.filter(|role| !self.names.contains(role)));
            if self.surroundings.previous_word.is_empty() {
                self.surroundings = probe.surroundings();
            }
        }
        // To the grammar, the state in `in(State)` is one more expression.
        if !self.names.contains(&TokenRole::Value) {
            let is_operand = self.keywords.contains(&"true");
            (self.keywords).retain(|word| !is_operand || !["true", "false", "if"].contains(word));
        }
    }
}

const NAME: &str = "Name";

/// A reading of the lead with some tokens tried after it.
struct Probe<'t> {
    tokens: Vec<Token<'t>>,
    parsed: ParseTree,
    /// The first token that was tried.
    at: usize,
    /// The tokens that were `best`.
    bests: Vec<usize>,
}

impl<'t> Probe<'t> {
    fn new(lead: &[Token<'t>], attempt: &[&'t str], file: FileId) -> Option<Self> {
        let written = || lead.iter().map(|it| it.text).chain(attempt.iter().copied());
        let count = |brace| written().filter(|&text| text == brace).count();
        let closers = std::iter::repeat_n(&"}", count("{") - count("}"));
        let added = attempt.iter().chain(closers).map(|&text| Token {
            kind: match text.starts_with(char::is_alphabetic) {
                true => TokenKind::Word,
                false => TokenKind::Symbol,
            },
            text,
            start: 0,
            end: 0,
            starts_line: false,
            indent: 0,
        });
        let mut tokens: Vec<_> = lead.iter().copied().chain(added).collect();
        // Until it has an arm, a `best` reads as a state and a block. A `pick` has the same shape.
        let mut bests = Vec::new();
        for at in 1..lead.len().saturating_sub(1) {
            if lead[at].is("best") && lead[at - 1].is_any(&["->", ":"]) && lead[at + 1].is("{") {
                tokens[at].text = "pick";
                bests.push(at);
            }
        }
        let parsed = ParseTree::read(&tokens, Rule::file, &mut SyntaxErrors::new(file))?;
        let at = lead.len();
        Some(Self {
            tokens,
            parsed,
            at,
            bests,
        })
    }

    /// The parts around the token that was tried, outermost first.
    fn path(&self) -> impl Iterator<Item = At<'_>> {
        let parts = self.parsed.parts();
        parts.filter(|it| it.part().tokens.contains(&self.at))
    }

    /// The part that took the token, unless the token is a mistake or cuts something short.
    fn reading(&self) -> Option<At<'_>> {
        let mut here = (self.parsed.parts()).filter(|it| it.part().tokens.start == self.at);
        let is_mistake = here.any(|it| is_mistake(it.rule()));
        self.path()
            .last()
            .filter(|&it| !is_mistake && !is_skipped(it))
    }

    fn surroundings(&self) -> Surroundings {
        let first_word = |at: At<'_>| self.tokens[at.part().tokens.start].text.to_owned();
        let is_written = |at: &At<'_>| at.part().tokens.start < self.at;
        let name_in = |at: At<'_>| at.child(Rule::name).filter(is_written).map(first_word);
        let mut words = self.tokens[..self.at].iter().filter(|it| it.is_word());
        let mut found = Surroundings {
            previous_word: words.next_back().map_or("", |it| it.text).to_owned(),
            ..Surroundings::default()
        };
        for at in self.path().skip(1).filter(is_written) {
            if matches!(at.parent().rule(), Rule::body | Rule::script) {
                found.entry = Some(first_word(at));
            }
            match at.rule() {
                Rule::machine => found.machine = name_in(at),
                Rule::test => (found.machine, found.is_script) = (name_in(at), true),
                Rule::body => found.entry = None,
                Rule::on | Rule::awaiting => {
                    let lists = at.all(Rule::names);
                    let names = lists.flat_map(At::children).filter(is_written);
                    (found.event, found.bindings) = (name_in(at), names.map(first_word).collect());
                }
                Rule::choice | Rule::routine => found.defining = name_in(at),
                Rule::definition if first_word(at) == "let" => found.defining = name_in(at),
                Rule::sequence => found.is_sequence = true,
                Rule::phrase => found.is_watched = true,
                Rule::pick => {
                    found.is_pick = !self.bests.contains(&at.part().tokens.start);
                    (found.is_watched, found.is_sequence) = (true, false);
                }
                Rule::block => {
                    let holder = at.parent();
                    found.is_move |=
                        holder.child(Rule::arrow).is_some() || holder.rule() == Rule::odds;
                    (found.is_block, found.is_watched) = (true, false);
                }
                _ => {}
            }
        }
        let pairs = self.tokens[..self.at].rchunks_exact(2);
        let names = pairs.take_while(|pair| pair[1].is("."));
        found.path = names.map(|pair| pair[0].text.to_owned()).collect();
        found.path.reverse();
        let mut parts = self.parsed.parts();
        if parts.any(|it| it.rule() == Rule::modifier && it.part().tokens.end == self.at) {
            found.entry = Some(found.previous_word.clone());
        }
        found
    }
}
