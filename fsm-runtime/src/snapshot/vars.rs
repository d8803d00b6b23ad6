//! Vars to entries and back.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::str::FromStr;

use fsm_layout::{Key, Layout, Type, Var, VarRole};

use super::capture::Captor;
use super::names::path;
use super::restore::{Restorer, unreadable};
use super::{Change, Entry, Mismatch, field, kind};
use crate::arith;
use crate::reflect::Word;

fn mismatch(layout: &Layout, var: &Var, reason: String) -> Mismatch {
    let name = match var.owner {
        0 => var.name.into(),
        owner => format!("{}.{}", layout.nodes[owner].name, var.name),
    };
    Mismatch::Var { name, reason }
}

/// The entry of a `streak` or `missed`, with no value yet.
fn tally_entry(layout: &Layout, var: &Var, arm: [&str; 3]) -> Entry {
    Entry {
        id: arm.map(String::from).into(),
        ..Entry::named(path(layout, var.owner), var.name, "")
    }
}

impl Captor<'_> {
    pub(super) fn vars(&self, entries: &mut Vec<Entry>) -> Result<(), Mismatch> {
        let (layout, [.., vars, _]) = (self.layout, self.layout.offsets());
        for (at, var) in layout.vars.iter().enumerate() {
            let named = |kind| Entry::named(path(layout, var.owner), kind, var.name);
            let entry = match var.role {
                VarRole::Tally(arm) => tally_entry(layout, var, arm),
                VarRole::Declared if var.owner == 0 || self.active.contains(&var.owner) => {
                    named(kind::VAR)
                }
                VarRole::Sequence if self.in_places.contains(&at) || self.words[vars + at] == 0 => {
                    continue;
                }
                VarRole::Declared | VarRole::Sequence => named(kind::LEFTOVER),
            };
            let (field, text) = self.value(at)?;
            entries.push(entry.with(field, text));
        }
        Ok(())
    }

    /// The kind and the text of a var's value.
    pub(super) fn value(&self, at: usize) -> Result<(&'static str, String), Mismatch> {
        let (var, [.., vars, _]) = (&self.layout.vars[at], self.layout.offsets());
        let word = self.words[vars + at];
        Ok(match &var.ty {
            Type::Bool => (field::BOOL, bool::from_word(word).to_string()),
            Type::Int => (field::INT, i32::from_word(word).to_string()),
            Type::Float => (field::FLOAT, format!("{:?}", f32::from_word(word))),
            Type::Duration => (field::DURATION, word.to_string()),
            Type::Enum(_, variants) => (field::VARIANT, variants[word as usize].0.to_string()),
            Type::Host(rust) => {
                let text = (self.host)(rust, word);
                (
                    field::HOST,
                    text.map_err(|why| mismatch(self.layout, var, why))?,
                )
            }
        })
    }
}

impl<'a> Restorer<'a> {
    /// Comes before the places, whose values replace any leftovers.
    pub(super) fn leftovers(&mut self) {
        for (at, var) in self.layout.vars.iter().enumerate() {
            let is_set_on_entry = matches!(var.role, VarRole::Declared);
            if !(is_set_on_entry && self.is_in_use(var))
                && let Some(entry) = self.take(var.owner, kind::LEFTOVER, var.name)
            {
                // Nothing reads it before it is set again, so one that does not fit is no loss.
                _ = self.set_var(at, entry);
            }
        }
    }

    fn is_in_use(&self, var: &Var) -> bool {
        var.owner == 0 || self.is_active[var.owner]
    }

    pub(super) fn declared_vars(&mut self) -> Result<(), Mismatch> {
        for (at, var) in self.layout.vars.iter().enumerate() {
            if matches!(var.role, VarRole::Declared)
                && self.is_in_use(var)
                && let Some(entry) = self.take_or_reset(var.owner, kind::VAR, var.name)
            {
                self.set_var(at, entry)?;
                if var.ty == Type::Float && entry.value.contains_key(field::INT) {
                    self.note(
                        Change::Converted,
                        var.owner,
                        Key::Named(kind::VAR, var.name),
                    );
                }
            }
        }
        Ok(())
    }

    /// An arm is the one in its state that has its target, and its rule or its text. Those that
    /// have both go first, and those that are alike go in order.
    pub(super) fn tallies(&mut self) -> Result<(), Mismatch> {
        let (layout, names) = (self.layout, &self.names);
        let saved = self.entries.iter().enumerate().filter_map(|(old, entry)| {
            let arm = <&[String; 3]>::try_from(&entry.id[..]).ok()?;
            let arm = arm.each_ref().map(|it| names.gist(it));
            Some((old, (names.node(&entry.owner)?, &*entry.kind), arm))
        });
        let saved: Vec<_> = saved.collect();
        let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
        for (new, var) in layout.vars.iter().enumerate() {
            let VarRole::Tally(arm) = var.role else {
                continue;
            };
            unpaired.push((new, arm));
            let [rule, target, text] = arm.map(|it| names.gist(it));
            for (old, key, was) in &saved {
                let signs = [was[0] == rule, was[2] == text];
                if *key == (var.owner, var.name) && was[1] == target && signs.contains(&true) {
                    pairs.push((Reverse(signs), *old, new));
                }
            }
        }
        pairs.sort_unstable();
        for (_, old, new) in pairs {
            if let (false, Some(at)) = (
                self.is_used[old],
                unpaired.iter().position(|it| it.0 == new),
            ) {
                unpaired.remove(at);
                let entry = self.take_at(old);
                self.set_var(new, entry)?;
            }
        }
        let reset = unpaired
            .into_iter()
            .map(|(new, arm)| tally_entry(layout, &layout.vars[new], arm));
        self.changes
            .extend(reset.map(|it| Change::Reset(it.item())));
        Ok(())
    }

    fn set_var(&mut self, at: usize, entry: &Entry) -> Result<(), Mismatch> {
        let (layout, [.., vars, _]) = (self.layout, self.layout.offsets());
        let (field, text) = (entry.value.first_key_value()).ok_or_else(|| unreadable(entry))?;
        let var = &layout.vars[at];
        self.words[vars + at] =
            (self.word_of(&var.ty, field, text)).map_err(|why| mismatch(layout, var, why))?;
        Ok(())
    }

    pub(super) fn word_of(&mut self, ty: &Type, field: &str, text: &str) -> Result<u64, String> {
        fn parse<T: FromStr>(text: &str, what: &str) -> Result<T, String> {
            text.parse().map_err(|_| format!("{text:?} is not {what}"))
        }
        match (ty, field) {
            (Type::Bool, field::BOOL) => parse(text, "a `bool`").map(bool::word),
            (Type::Int, field::INT) => parse(text, "an `i32`").map(i32::word),
            (Type::Float, field::INT) => Ok(arith::widen(parse(text, "an `i32`")?).word()),
            (Type::Float, field::FLOAT) => parse(text, "a number").map(f32::word),
            (Type::Duration, field::DURATION) => parse(text, "a count of microseconds"),
            (Type::Enum(name, variants), field::VARIANT) => {
                let variant = self.names.variant(name, text);
                let position = variants.iter().position(|it| it.0 == variant);
                (position.map(|it| it as u64))
                    .ok_or_else(|| format!("`{name}` has no variant `{variant}`"))
            }
            (Type::Host(rust), field::HOST) => (self.host)(rust, text),
            _ => Err("its type has changed".into()),
        }
    }
}
