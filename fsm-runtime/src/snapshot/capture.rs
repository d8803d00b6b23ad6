use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};

use fsm_layout::{Layout, Type};

use super::{Mismatch, Snapshot, Value};
use crate::reflect::Word;

/// Converts the word for a value of the host type that is written so, or says why it cannot.
type Convert<'a, H> = &'a dyn Fn(&'static str, u64) -> Result<H, String>;

/// Names what a machine stores.
pub(crate) fn capture<H>(
    layout: &Layout,
    words: &[u64],
    host: Convert<H>,
) -> Result<Snapshot<H>, Mismatch> {
    let [memories, cells, bits, latches, vars, chance] = layout.offsets();
    let name = |node: usize| layout.nodes[node].name.to_string();
    let cursors = (0..memories).filter_map(|lane| layout.node_at(lane, words[lane]));
    let active: BTreeSet<usize> = cursors.flat_map(|node| layout.lineage(node)).collect();
    let states = active.iter().filter(|&&node| layout.nodes[node].is_state);

    let history = layout.memories.iter().zip(&words[memories..]);
    let history = history.filter_map(|(&holder, &word)| {
        let last = layout.node_at(layout.nodes[holder].lane?, word)?;
        Some((name(holder), name(last)))
    });
    let timers = layout.timers.iter().filter(|it| active.contains(&it.owner));
    let timers = timers.map(|timer| {
        let left = words[cells + timer.cell];
        let time = if timer.is_clock {
            timer.most - left
        } else {
            left
        };
        (timer.key.to_string(), time)
    });
    let flags = layout.flags.iter().filter(|it| active.contains(&it.owner));
    let latches = layout.latches.iter().zip(&words[latches..]);
    let vars = layout
        .vars
        .iter()
        .zip(&words[vars..])
        .map(|((name, ty), &word)| {
            let name = name.to_string();
            match value(ty, word, host) {
                Ok(value) => Ok((name, value)),
                Err(reason) => Err(Mismatch::Var { name, reason }),
            }
        });

    Ok(Snapshot {
        active: (!active.is_empty()).then(|| states.map(|&node| name(node)).collect()),
        history: history.collect(),
        timers: timers.collect(),
        fired: flags
            .map(|it| (it.key.to_string(), words[bits + it.bit] != 0))
            .collect(),
        latched: latches
            .filter(|(_, on)| **on != 0)
            .map(|(it, _)| it.to_string())
            .collect(),
        vars: vars.collect::<Result<_, _>>()?,
        chance: layout.uses_chance.then_some(words[chance]),
    })
}

fn value<H>(ty: &Type, word: u64, host: Convert<H>) -> Result<Value<H>, String> {
    Ok(match ty {
        Type::Bool => Value::Bool(Word::from_word(word)),
        Type::Int => Value::Int(Word::from_word(word)),
        Type::Float => Value::Float(format!("{:?}", f32::from_word(word))),
        Type::Duration => Value::Duration(word),
        Type::Enum(_, variants) => Value::Variant(variants[word as usize].0.to_string()),
        Type::Host(rust) => Value::Host(host(rust, word)?),
    })
}
