//! The lints that a machine has to allow.
//!
//! They are about names and conditions that its designer chose, so they could not be mended where
//! they are reported. Each test here is a cheap one that errs towards allowing.

use std::collections::BTreeSet;
use std::fmt;

use fsm_dsl_ir::model::{Type, Value};
use heck::ToSnakeCase;

/// Lints, which are displayed as an `#[allow]` or as nothing.
#[derive(Default)]
pub(super) struct Lints(BTreeSet<&'static str>);

impl fmt::Display for Lints {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let names = Vec::from_iter(self.0.iter().copied());
        write!(out, "#[allow({})]", names.join(", "))
    }
}

impl Lints {
    /// These, and `lint` if it is needed.
    pub fn and(mut self, lint: &'static str, is_needed: bool) -> Self {
        self.0.extend(is_needed.then_some(lint));
        self
    }

    /// These, and what a constant may draw.
    pub fn and_of_value(self, value: Value) -> Self {
        let Value::Float(number) = value else {
            return self.and(
                "clippy::default_trait_access",
                matches!(value, Value::Host(_)),
            );
        };
        let text = format!("{:?}", number.abs());
        let (whole, fraction) = text.split_once('.').unwrap_or_default();
        let is_like_pi =
            whole.len() == 1 && fraction.len() > 2 || ["3.14", "6.28"].contains(&&*text);
        self.and("clippy::approx_constant", is_like_pi).and(
            "clippy::unreadable_literal",
            whole.len().max(fraction.len()) > 5,
        )
    }

    /// For an enum with these variants.
    pub fn of_enum(name: &str, variants: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().and("clippy::enum_variant_names", stutters(name, variants))
    }

    /// For a struct with these fields, each with whether it is a `bool`.
    pub fn of_struct(name: &str, fields: &[(&str, bool)]) -> Self {
        let bools = fields.iter().filter(|(_, is_bool)| *is_bool).count();
        let names = fields.iter().map(|(name, _)| name);
        Self::default()
            .and("clippy::struct_excessive_bools", bools > 3)
            .and("clippy::struct_field_names", stutters(name, names))
    }

    /// For an item with this documentation, where code may stand without backticks.
    pub fn of_doc(doc: &str) -> Self {
        let mut words = doc.split('`').step_by(2).flat_map(str::split_whitespace);
        let is_code = |word: &str| {
            word.contains('_')
                || word.trim_end_matches(':').contains(':')
                || word.ends_with("()")
                || word.chars().skip(1).any(char::is_uppercase)
        };
        Self::default().and("clippy::doc_markdown", words.any(is_code))
    }
}

/// Whether a part repeats the name of the whole, or all parts begin or end with one word.
fn stutters(name: &str, parts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    let name = name.to_snake_case();
    let parts = Vec::from_iter(parts.into_iter().map(|it| it.as_ref().to_snake_case()));
    let share = |word: fn(&str) -> Option<&str>| parts.iter().all(|it| word(it) == word(&parts[0]));
    let repeats = |part: &String| part.starts_with(&name) || part.ends_with(&name);
    parts.iter().any(repeats)
        || parts.len() >= 3
            && (share(|it| it.split('_').next()) || share(|it| it.rsplit('_').next()))
}

/// Whether values of these types may fit in a register, so that Clippy would have them copied.
pub(super) fn is_small(types: impl Iterator<Item = Type>) -> bool {
    let least_size = |ty| match ty {
        Type::Bool => 1,
        Type::Int | Type::Float => 4,
        Type::Duration => 8,
        _ => 0,
    };
    types.map(least_size).sum::<usize>() <= 8
}
