use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_layout::{Key, Layout};

use super::names::{namesakes_entry, path};
use super::rules::Identity;
use super::{Entry, Mismatch, field, kind};

/// Gives the text for a word of the host type that is written so, or says why it cannot.
type WriteHost<'a> = &'a dyn Fn(&'static str, u64) -> Result<String, String>;

/// A machine that is being saved.
pub(super) struct Captor<'a> {
    pub layout: &'a Layout,
    pub words: &'a [u64],
    pub host: WriteHost<'a>,
    pub active: BTreeSet<usize>,
    /// The vars that the entries of places have taken.
    pub in_places: BTreeSet<usize>,
}

/// Names what a machine stores.
pub(crate) fn capture(
    layout: &Layout,
    words: &[u64],
    host: WriteHost,
) -> Result<Vec<Entry>, Mismatch> {
    let [memories, _, _, latches, _, chance] = layout.offsets();
    let named = |owner, kind, name| Entry::named(path(layout, owner), kind, name);
    let cursors = (0..memories).filter_map(|region| layout.node_at(region, words[region]));
    let mut captor = Captor {
        layout,
        words,
        host,
        active: cursors.flat_map(|node| layout.lineage(node)).collect(),
        in_places: BTreeSet::new(),
    };
    let is_state = |node: usize| layout.nodes[node].is_state && !layout.nodes[node].is_place;
    let states = captor.active.iter().filter(|&&it| it == 0 || is_state(it));
    let mut entries: Vec<_> = states.map(|&node| named(node, kind::ACTIVE, "")).collect();

    for (&holder, &word) in layout.memories.iter().zip(&words[memories..]) {
        let region = layout.nodes[holder].region;
        if let Some(last) = region.and_then(|region| layout.node_at(region, word)) {
            let entry = named(holder, kind::HISTORY, "").with(field::STATE, path(layout, last));
            entries.push(captor.with_place(entry, last)?);
        }
    }
    captor.timers_and_flags(&mut entries)?;
    for (name, &word) in layout.latches.iter().zip(&words[latches..]) {
        entries.push(named(0, kind::LATCH, name).with(field::ON, word != 0));
    }
    captor.vars(&mut entries)?;
    if layout.uses_chance {
        entries.push(named(0, kind::CHANCE, "").with(field::STATE, words[chance]));
    }
    entries.extend(namesakes_entry(layout, &entries));
    Ok(entries)
}

impl Captor<'_> {
    /// The time of a wait goes into the entry of its sequence.
    fn timers_and_flags(&mut self, entries: &mut Vec<Entry>) -> Result<(), Mismatch> {
        let (layout, words, [_, cells, bits, ..]) =
            (self.layout, self.words, self.layout.offsets());
        let named = |owner, kind, name| Entry::named(path(layout, owner), kind, name);
        let mut places = BTreeMap::new();
        for node in self.active.clone() {
            if layout.nodes[node].is_place {
                places.insert(
                    node,
                    self.with_place(named(node, kind::SEQUENCE, ""), node)?,
                );
            }
        }
        let active = &self.active;
        let rules = layout.timed_rules.iter().enumerate();
        let mut rules: BTreeMap<_, _> = rules
            .filter(|(_, rule)| active.contains(&rule.owner) && !layout.nodes[rule.owner].is_place)
            .map(|(at, rule)| (at, Identity::of(rule).entry(path(layout, rule.owner))))
            .collect();
        let mut set_in_rule = |at: usize, field, value: String| {
            let place = places.get_mut(&layout.timed_rules[at].owner);
            if let Some(entry) = place.or(rules.get_mut(&at)) {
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
                Key::Named(kind, name) => {
                    entries.extend(is_on.then(|| named(flag.owner, kind, name)))
                }
                Key::Rule(at) => set_in_rule(at, field::FIRED, is_on.to_string()),
            }
        }
        entries.extend(rules.into_values().chain(places.into_values()));
        Ok(())
    }
}
