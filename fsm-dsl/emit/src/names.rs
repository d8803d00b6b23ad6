//! What the designer's names become in Rust.

use std::collections::HashMap;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use fsm_dsl_ir::source::normal_name;

/// The methods of a machine that do not come from its text. Those of every feature are here, so
/// that switching one on cannot break a machine. The last two are the prelude's: they take `self`,
/// so Rust would prefer them to a getter.
pub(super) const METHODS: &[&str] = &[
    "new", "seeded", "start", "tick", "send", "tick_all", "is_done", "active", "into", "try_into",
];

/// The types in every machine's module, likewise.
pub(super) const TYPES: &[&str] = &["Inputs", "Event", "Action", "Crowd", "Columns"];

/// The name of a type or variant.
pub(super) fn camel(name: &str) -> String {
    // `NPC` is already a type's name, and its author would not look for `Npc`.
    if name.starts_with(char::is_uppercase) && !name.contains(['_', '.', ' ']) {
        identifier(name.to_owned())
    } else if name.contains('.') {
        identifier(
            name.split('.')
                .map(|part| camel(part).trim_start_matches('_').to_owned())
                .collect(),
        )
    } else {
        identifier(name.to_upper_camel_case())
    }
}

/// The name of a field, method or variable.
pub(super) fn snake(words: &str) -> String {
    identifier(words.to_snake_case())
}

/// The name of a constant.
pub(super) fn constant(words: &str) -> String {
    identifier(words.to_shouty_snake_case())
}

/// The name of a machine's module.
pub(super) fn module(machine: &str) -> String {
    let name = snake(machine);
    // In a script without capitals, the module and the type would have one name.
    if name == camel(machine) {
        name + "_"
    } else {
        name
    }
}

/// The getter that says whether a state is active.
pub(super) fn in_state(state: &str) -> String {
    snake(&format!("in {state}"))
}

/// An identifier without its `r#`, to be part of a longer one.
pub(super) fn bare(identifier: &str) -> &str {
    identifier.strip_prefix("r#").unwrap_or(identifier)
}

fn identifier(mut name: String) -> String {
    if !name.is_ascii() {
        name.retain(is_xid_continue);
        name = normal_name(&name);
    }
    match name.as_str() {
        "" | "_" => "__".to_owned(),
        // These cannot be raw.
        "self" | "Self" | "super" | "crate" => name + "_",
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const"
        | "continue" | "do" | "dyn" | "else" | "enum" | "extern" | "false" | "final" | "fn"
        | "for" | "gen" | "if" | "impl" | "in" | "let" | "loop" | "macro" | "match" | "mod"
        | "move" | "mut" | "override" | "priv" | "pub" | "ref" | "return" | "static" | "struct"
        | "trait" | "true" | "try" | "type" | "typeof" | "unsafe" | "unsized" | "use"
        | "virtual" | "where" | "while" | "yield" => format!("r#{name}"),
        _ if name.starts_with(is_xid_start) || name.starts_with('_') => name,
        _ => format!("_{name}"),
    }
}

/// The names taken in one private namespace, where a clash is settled by a number.
#[derive(Default)]
pub(super) struct Namespace {
    /// How often each was asked for.
    taken: HashMap<String, usize>,
}

impl Namespace {
    /// A namespace in which these are taken.
    pub fn with<T: Into<String>>(names: impl IntoIterator<Item = T>) -> Self {
        let taken = names.into_iter().map(|name| (name.into(), 1)).collect();
        Self { taken }
    }

    /// The identifier `wish`, with a number if it is taken.
    pub fn claim(&mut self, wish: String) -> String {
        let count = self.taken.entry(wish.clone()).or_default();
        *count += 1;
        if *count == 1 {
            return wish;
        }
        let numbered = format!("{}{count}", bare(&wish));
        self.claim(numbered)
    }
}

#[cfg(test)]
mod tests {
    use super::{Namespace, camel, module, snake};

    #[test]
    fn any_name_becomes_an_identifier() {
        let fields = ["maxHp", "type", "Self", "_1", "_", "Größe", "½ of it"].map(snake);
        assert_eq!(
            fields,
            ["max_hp", "r#type", "self_", "_1", "__", "größe", "_of_it"]
        );
        let types = ["NPC", "drop_focus", "self", "Look_Out", "龍"].map(camel);
        assert_eq!(types, ["NPC", "DropFocus", "Self_", "LookOut", "龍"]);
        assert_eq!(["BlindMage", "龍"].map(module), ["blind_mage", "龍_"]);
    }

    #[test]
    fn a_namespace_never_gives_a_name_twice() {
        let mut names = Namespace::with(["a2"]);
        let given = ["a", "a", "a", "r#in", "r#in"].map(|wish| names.claim(wish.to_owned()));
        assert_eq!(given, ["a", "a22", "a3", "r#in", "in2"]);
    }
}
