use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_layout::{Key, Layout, Type};

use super::names::path;
use super::rules::Identity;
use super::{Entry, Mismatch, field, kind};
use crate::reflect::Word;

/// Gives the text for a word of the host type that is written so, or says why it cannot.
type WriteHost<'a> = &'a dyn Fn(&'static str, u64) -> Result<String, String>;

/// Names what a machine stores.
pub(crate) fn capture(
    layout: &Layout,
    words: &[u64],
    host: WriteHost,
) -> Result<Vec<Entry>, Mismatch> {
    let [memories, cells, bits, latches, vars, chance] = layout.offsets();
    let named = |owner, kind, name| Entry::named(path(layout, owner), kind, name);
    let cursors = (0..memories).filter_map(|region| layout.node_at(region, words[region]));
    let active: BTreeSet<usize> = cursors.flat_map(|node| layout.lineage(node)).collect();
    let states = active
        .iter()
        .filter(|&&node| node == 0 || layout.nodes[node].is_state);
    let mut entries: Vec<_> = states.map(|&node| named(node, kind::ACTIVE, "")).collect();

    let history = layout.memories.iter().zip(&words[memories..]);
    entries.extend(history.filter_map(|(&holder, &word)| {
        let last = layout.node_at(layout.nodes[holder].region?, word)?;
        Some(named(holder, kind::HISTORY, "").with(field::STATE, path(layout, last)))
    }));

    let rules = layout.timed_rules.iter().enumerate();
    let mut rules: BTreeMap<_, _> = rules
        .filter(|(_, rule)| active.contains(&rule.owner))
        .map(|(at, rule)| (at, Identity::of(rule).entry(path(layout, rule.owner))))
        .collect();
    let mut set_in_rule = |at, field, value: String| {
        if let Some(entry) = rules.get_mut(&at) {
            entry.set(field, value);
        }
    };
    for timer in layout.timers.iter().filter(|it| active.contains(&it.owner)) {
        let (field, left) = (field::of_timer(timer), words[cells + timer.cell]);
        let time = if timer.is_clock {
            timer.most - left
        } else {
            left
        };
        match timer.key {
            Key::Named(kind, name) => {
                entries.push(named(timer.owner, kind, name).with(field, time))
            }
            Key::Rule(at) => set_in_rule(at, field, time.to_string()),
        }
    }
    for flag in layout
        .flags
        .iter()
        .filter(|it| it.owner == 0 || active.contains(&it.owner))
    {
        let is_on = words[bits + flag.bit] != 0;
        match flag.key {
            Key::Named(kind, name) => entries.extend(is_on.then(|| named(flag.owner, kind, name))),
            Key::Rule(at) => set_in_rule(at, field::FIRED, is_on.to_string()),
        }
    }
    entries.extend(rules.into_values());

    for (name, &word) in layout.latches.iter().zip(&words[latches..]) {
        entries.push(named(0, kind::LATCH, name).with(field::ON, word != 0));
    }
    for ((name, ty), &word) in layout.vars.iter().zip(&words[vars..]) {
        let (field, value) = value(ty, word, host).map_err(|reason| Mismatch::Var {
            name: name.to_string(),
            reason,
        })?;
        entries.push(named(0, kind::VAR, name).with(field, value));
    }
    if layout.uses_chance {
        entries.push(named(0, kind::CHANCE, "").with(field::STATE, words[chance]));
    }
    Ok(entries)
}

fn value(ty: &Type, word: u64, host: WriteHost) -> Result<(&'static str, String), String> {
    Ok(match ty {
        Type::Bool => (field::BOOL, bool::from_word(word).to_string()),
        Type::Int => (field::INT, i32::from_word(word).to_string()),
        Type::Float => (field::FLOAT, format!("{:?}", f32::from_word(word))),
        Type::Duration => (field::DURATION, word.to_string()),
        Type::Enum(_, variants) => (field::VARIANT, variants[word as usize].0.to_string()),
        Type::Host(rust) => (field::HOST, host(rust, word)?),
    })
}
