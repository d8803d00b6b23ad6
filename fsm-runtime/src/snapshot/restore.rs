use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use fsm_layout::{Layout, Type};

use super::keys::pair;
use super::{Mismatch, Snapshot, Value};
use crate::arith;
use crate::reflect::Word;

/// Gives the word for a value of the host type that is written so, or says why it cannot.
type Convert<'a, H> = &'a mut dyn FnMut(&'static str, &H) -> Result<u64, String>;

/// Lays a snapshot over the words of a new machine, which stand for what the snapshot lacks.
pub(crate) fn restore<H>(
    layout: &Layout,
    snapshot: &Snapshot<H>,
    mut words: Vec<u64>,
    host: Convert<H>,
) -> Result<Vec<u64>, Mismatch> {
    let [memories, cells, bits, latches, vars, chance] = layout.offsets();
    let nodes = layout.nodes.iter().enumerate();
    let states = nodes.filter(|(_, node)| node.is_state);
    let states: BTreeMap<&str, usize> = states.map(|(at, node)| (node.name, at)).collect();

    let is_active = match &snapshot.active {
        Some(names) => configuration(layout, names, &states)?,
        None => vec![false; layout.nodes.len()],
    };
    for (at, node) in layout.nodes.iter().enumerate() {
        if let (true, Some(lane)) = (is_active[at], node.lane) {
            words[lane] = layout.word_for(at);
        }
    }
    for (&holder, word) in layout.memories.iter().zip(&mut words[memories..]) {
        let last = snapshot.history.get(layout.nodes[holder].name);
        if let Some(last) = last.and_then(|name| remembered(layout, holder, *states.get(&**name)?))
        {
            *word = layout.word_for(last);
        }
    }

    let timers = layout.timers.iter().filter(|timer| is_active[timer.owner]);
    let keys: Vec<_> = timers.clone().map(|timer| timer.key).collect();
    for (timer, time) in timers.zip(pair(&keys, &snapshot.timers)) {
        words[cells + timer.cell] = match time {
            Some(elapsed) if timer.is_clock => timer.most.saturating_sub(elapsed),
            Some(left) => timer.most.min(left),
            None => timer.initial,
        };
    }
    let flags = layout.flags.iter().filter(|flag| is_active[flag.owner]);
    let keys: Vec<_> = flags.clone().map(|flag| flag.key).collect();
    for (flag, has_fired) in flags.zip(pair(&keys, &snapshot.fired)) {
        words[bits + flag.bit] = has_fired.unwrap_or(false).word();
    }

    for (name, word) in layout.latches.iter().zip(&mut words[latches..]) {
        *word = snapshot.latched.contains(*name).word();
    }
    for ((name, ty), word) in layout.vars.iter().zip(&mut words[vars..]) {
        if let Some(value) = snapshot.vars.get(*name) {
            let name = name.to_string();
            *word = word_of(ty, value, host).map_err(|reason| Mismatch::Var { name, reason })?;
        }
    }
    words[chance] = snapshot.chance.unwrap_or(words[chance]);
    Ok(words)
}

/// Which nodes are active: those named, those around them, and initial children for the rest.
fn configuration(
    layout: &Layout,
    names: &[String],
    states: &BTreeMap<&str, usize>,
) -> Result<Vec<bool>, Mismatch> {
    let nodes = &layout.nodes;
    let mut chosen: Vec<Option<usize>> = vec![None; nodes.len()];
    for name in names {
        let &state = states
            .get(&**name)
            .ok_or_else(|| Mismatch::StateGone(name.clone()))?;
        for (child, parent) in layout.lineage(state).zip(layout.lineage(state).skip(1)) {
            let other = *chosen[parent].get_or_insert(child);
            if other != child && nodes[child].is_state {
                let [first, second] = [other, child].map(|node| nodes[node].name.to_string());
                return Err(Mismatch::Impossible(first, second));
            }
        }
    }

    let mut is_active: Vec<bool> = Vec::with_capacity(nodes.len());
    for (at, node) in nodes.iter().enumerate() {
        is_active.push(node.parent.is_none_or(|parent| {
            is_active[parent]
                && (!node.is_state || chosen[parent].or(nodes[parent].initial) == Some(at))
        }));
    }
    Ok(is_active)
}

/// What `holder` is to remember, if `state` is still inside it and in no deeper region.
fn remembered(layout: &Layout, holder: usize, mut state: usize) -> Option<usize> {
    let nodes = &layout.nodes;
    let is_inside = layout.lineage(state).skip(1).any(|node| node == holder);
    while let Some(initial) = nodes[state].initial {
        state = initial;
    }
    (is_inside && nodes[state].lane == nodes[holder].lane).then_some(state)
}

fn word_of<H>(ty: &Type, value: &Value<H>, host: Convert<H>) -> Result<u64, String> {
    match (ty, value) {
        (Type::Bool, Value::Bool(value)) => Ok(value.word()),
        (Type::Int, Value::Int(value)) => Ok(value.word()),
        (Type::Float, Value::Int(value)) => Ok(arith::widen(*value).word()),
        (Type::Float, Value::Float(text)) => {
            (text.parse().map(f32::word)).map_err(|_| format!("{text:?} is not a number"))
        }
        (Type::Duration, Value::Duration(value)) => Ok(*value),
        (Type::Enum(name, variants), Value::Variant(variant)) => {
            let position = variants.iter().position(|it| it.0 == variant);
            (position.map(|it| it as u64))
                .ok_or_else(|| format!("`{name}` has no variant `{variant}`"))
        }
        (Type::Host(rust), Value::Host(value)) => host(rust, value),
        _ => Err("its type has changed".into()),
    }
}
