//! Collects errors, each once, and references.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use crate::syntax::tree::Name;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Reference, References, Symbol};
use fsm_dsl_ir::source::Span;

/// Each suggestion reads every name in scope, so a file of nothing but mistakes gets only so many.
const SUGGESTIONS: usize = 100;

/// Comparing two names takes the product of their lengths.
const LONGEST_COMPARED: usize = 64;

/// The most names that one sentence lists.
const LISTED: usize = 5;

/// What building has found so far.
#[derive(Default)]
pub struct Report {
    /// Each error, and the heirs that it arises in if its own machine is free of it.
    errors: Vec<(Diagnostic, Vec<Name>)>,
    positions: HashMap<(Span, Code), usize>,
    mistakes: usize,
    suggestions: usize,
    references: Vec<Reference>,
    /// The name and the text of the machine being built.
    pub machine: Option<(Name, Span)>,
    /// Whether a `do` is being checked. Its expansion drops constant conditions, so the checks need its references.
    pub is_in_sequence: bool,
    /// Its targets that are `stay` only as stubs.
    pub unresolved_targets: HashSet<Span>,
}

impl Report {
    /// Adds an error, unless one of its kind is at its place already.
    pub fn error(&mut self, diagnostic: Diagnostic) {
        self.mistakes += 1;
        let span = diagnostic.primary.span;
        let machine = self.machine.as_ref();
        let heir = machine.filter(|(_, text)| !text.contains(span));
        let heir = heir.map(|(name, _)| name.clone());
        match self.positions.entry((span, diagnostic.code)) {
            Entry::Vacant(entry) => {
                entry.insert(self.errors.len());
                self.errors.push((diagnostic, Vec::from_iter(heir)));
            }
            Entry::Occupied(entry) => {
                let heirs = &mut self.errors[*entry.get()].1;
                if heirs.last().is_some_and(|last| Some(last) != heir.as_ref()) {
                    heirs.extend(heir);
                }
            }
        }
    }

    /// Notes that a stub was needed because of an error that is reported elsewhere.
    pub fn already_reported(&mut self) {
        self.mistakes += 1;
    }

    /// A count that grows with each error and each stub.
    pub fn mistakes(&self) -> usize {
        self.mistakes
    }

    /// Records what the name at `span` stands for. Outside a sequence, only an editor asks.
    pub fn refer(&mut self, span: Span, symbol: Symbol, definition: Span) {
        if cfg!(feature = "tools") || self.is_in_sequence {
            self.references.push(Reference {
                span,
                symbol,
                definition,
            });
        }
    }

    /// As [`misspelled`], until the work allowed for suggestions is spent.
    pub fn closest<'a>(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.suggestions += 1;
        if self.suggestions > SUGGESTIONS || name.len() > LONGEST_COMPARED {
            return None;
        }
        misspelled(name, candidates)
    }

    /// The error for a name that is not one of `candidates`, with a suggestion if one is close.
    pub fn unknown<'a>(
        &mut self,
        noun: &str,
        name: &Name,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        let title = format!("there is no {noun} named `{}`", name.text);
        let diagnostic = Diagnostic::new(Code::Name, name.span, title);
        match self.closest(&name.text, candidates) {
            Some(closest) => suggest(diagnostic, closest),
            None => diagnostic,
        }
    }

    /// The errors and the references.
    pub fn finish(self) -> (Vec<Diagnostic>, References) {
        let errors = self.errors.into_iter().map(|(diagnostic, heirs)| {
            let Some(first) = heirs.first() else {
                return diagnostic;
            };
            let verb = if heirs.len() == 1 {
                "inherits"
            } else {
                "inherit"
            };
            let names = listed(heirs.iter().map(|heir| heir.text.as_str()));
            diagnostic
                .related(first.span, "in this heir")
                .note(format!("this goes wrong only in {names}, which {verb} it"))
        });
        (errors.collect(), self.references.into_iter().collect())
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn misspelled<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |name: &str| name.to_lowercase().replace('_', "");
    let folded = fold(name);
    let length = folded.chars().count();
    let tolerance = if length < 2 { 0 } else { (length / 3).max(1) };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_COMPARED && *candidate != name)
        .map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate))
        .min()
        .filter(|&(distance, _)| distance <= tolerance)
        .map(|(_, candidate)| candidate)
}

/// Offers `replacement` for the text at the error's place.
pub fn suggest(diagnostic: Diagnostic, replacement: &str) -> Diagnostic {
    let edit = (diagnostic.primary.span, replacement.to_owned());
    diagnostic
        .help(format!("did you mean `{replacement}`?"))
        .fix(format!("Change to `{replacement}`"), vec![edit])
}

/// The error for the second declaration of a name.
pub fn declared_twice(name: &Name, first: Span) -> Diagnostic {
    let title = format!("`{}` is declared twice", name.text);
    Diagnostic::new(Code::Name, name.span, title)
        .label("declared again here")
        .related(first, "first declared here")
        .help("rename or remove one of them")
}

/// The error for a declaration that takes a name from the language.
pub fn reserved(name: &Name, meaning: &str) -> Diagnostic {
    let title = format!("`{}` is reserved: it is {meaning}", name.text);
    Diagnostic::new(Code::Name, name.span, title).help("choose another name")
}

/// "`a`, `b` and `c`".
pub fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let unlisted = names.len().saturating_sub(LISTED);
    let mut parts: Vec<_> = names.take(LISTED).map(|name| format!("`{name}`")).collect();
    if unlisted > 0 {
        parts.push(format!("{unlisted} more"));
    }
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// "no values", "1 value" or "2 values".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// "an input" or "a var".
pub fn with_article(noun: &str) -> String {
    let is_vowel = noun.starts_with(['a', 'e', 'i', 'o']);
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}
