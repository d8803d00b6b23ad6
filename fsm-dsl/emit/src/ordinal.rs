//! Private enums whose variants are tested in runs: cursors and routes.

use std::collections::HashSet;
use std::ops::Range;

use super::arms::{self, Arm};
use super::lints::Lints;
use super::names::Namespace;

/// A run up to this long is tested by naming its variants.
const LONGEST_NAMED_RUN: usize = 4;

/// An enum without fields, whose variants cast to their positions.
pub(super) struct Ordinal {
    pub name: String,
    pub variants: Vec<String>,
}

impl Ordinal {
    pub fn new(name: String, wishes: impl Iterator<Item = String>) -> Self {
        let mut names = Namespace::default();
        let variants = wishes.map(|wish| names.claim(wish)).collect();
        Self { name, variants }
    }

    /// The path of a variant.
    pub fn at(&self, position: usize) -> String {
        format!("{}::{}", self.name, self.variants[position])
    }

    /// A pattern for these variants.
    pub fn pattern(&self, positions: impl IntoIterator<Item = usize>) -> String {
        let paths: Vec<_> = positions.into_iter().map(|it| self.at(it)).collect();
        paths.join(" | ")
    }

    /// Whether `subject` is in a run, as a call, whose length does not depend on the run's.
    pub fn test(&self, subject: &str, run: Range<usize>) -> String {
        match run.len() {
            0 => "false".to_owned(),
            1..=LONGEST_NAMED_RUN => format!("::core::matches!({subject}, {})", self.pattern(run)),
            _ => {
                let (first, last) = (self.at(run.start), self.at(run.end - 1));
                format!("{subject}.is_within({first}, {last})")
            }
        }
    }

    /// A `match` with arms for variants by position, and `otherwise` for the rest.
    pub fn matching(&self, subject: &str, mut arms: Vec<Arm<usize>>, otherwise: &str) -> String {
        arms.retain(|arm| !arm.patterns.is_empty() && arm.body != otherwise);
        if arms.is_empty() {
            return otherwise.to_owned();
        }
        let sure = arms.iter().filter(|arm| arm.guard.is_none());
        let covered: HashSet<_> = sure.flat_map(|arm| &arm.patterns).collect();
        let rest = match self.variants.len() - covered.len() {
            0 => None,
            1 => Some(self.pattern((0..self.variants.len()).filter(|it| !covered.contains(it)))),
            _ => Some("_".to_owned()),
        };
        let arms = arms.into_iter().map(|arm| Arm {
            patterns: arm.patterns.into_iter().map(|it| self.at(it)).collect(),
            guard: arm.guard,
            body: arm.body,
        });
        arms::matching(
            subject,
            arms.collect(),
            rest.as_deref().map(|it| (it, otherwise)),
        )
    }

    /// Prints the enum, with `items` in its `impl`.
    pub fn define(&self, out: &mut String, items: &str) {
        let Self { name, variants } = self;
        let lints = Lints::of_enum(name, variants);
        put!(
            out,
            "{lints} #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]"
        );
        put!(out, "pub(super) enum {name} {{ {} }}", variants.join(", "));
        let mut items = items.to_owned();
        if variants.len() > LONGEST_NAMED_RUN {
            items +=
                "#[inline] pub(super) const fn is_within(self, first: Self, last: Self) -> bool {
                first as u32 <= self as u32 && self as u32 <= last as u32
            }";
        }
        if !items.is_empty() {
            put!(out, "impl {name} {{\n{items} }}");
        }
    }
}
