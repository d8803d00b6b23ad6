//! Private enums whose variants are tested in runs: cursors and routes.

use std::ops::Range;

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

    /// Prints the enum, with `items` in its `impl`.
    pub fn define(&self, out: &mut String, items: &str) {
        let Self { name, variants } = self;
        put!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
        put!(out, "pub(super) enum {name} {{ {} }}", variants.join(", "));
        put!(
            out,
            "impl {name} {{
                #[inline] pub(super) const fn is_within(self, first: Self, last: Self) -> bool {{
                    first as u32 <= self as u32 && self as u32 <= last as u32
                }}
                {items}
            }}"
        );
    }
}
