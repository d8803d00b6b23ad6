use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::str::FromStr;

use fsm_layout::{Key, Layout, Timer};

use super::names::{Names, path};
use super::rules::{Candidate, Identity, pair};
use super::{Change, Entry, Item, Mismatch, field, kind};
use crate::reflect::Word;

/// Gives the word for a value of the host type that is written so, or says why it cannot.
type ReadHost<'a> = &'a mut dyn FnMut(&'static str, &str) -> Result<u64, String>;

/// Lays entries over the words of a new machine, which stand for what the entries lack.
pub(crate) fn restore<'a>(
    layout: &'a Layout,
    entries: &'a [Entry],
    words: Vec<u64>,
    host: ReadHost<'a>,
) -> Result<(Vec<u64>, Vec<Change>), Mismatch> {
    let namesakes = entries.iter().find(|it| it.kind == kind::NAMESAKES);
    let names = Names::new(layout, namesakes.map_or(&[], |it| &it.id));
    let named = entries.iter().enumerate().filter_map(|(at, entry)| {
        let owner = names.node(&entry.owner)?;
        let name = match &entry.id[..] {
            [] => "",
            [name] => names.value(owner, name),
            _ => return None,
        };
        Some(((owner, &*entry.kind, name), at))
    });
    let is_no_loss = |entry: &Entry| matches!(&*entry.kind, kind::NAMESAKES | kind::LEFTOVER);
    let mut restorer = Restorer {
        layout,
        entries,
        host,
        named: named.collect(),
        is_active: names.configuration(entries)?,
        names,
        places: BTreeMap::new(),
        is_used: entries.iter().map(is_no_loss).collect(),
        words,
        changes: vec![],
    };
    restorer.leftovers();
    restorer.history()?;
    restorer.sequences()?;
    restorer.states();
    restorer.timers_and_flags()?;
    restorer.values()?;

    let unused = entries
        .iter()
        .zip(restorer.is_used)
        .filter(|(_, is_used)| !is_used);
    let dropped = unused.map(|(entry, _)| Change::Dropped(entry.item()));
    Ok((restorer.words, dropped.chain(restorer.changes).collect()))
}

/// A machine that is being loaded.
pub(super) struct Restorer<'a> {
    pub layout: &'a Layout,
    pub names: Names<'a>,
    pub entries: &'a [Entry],
    pub host: ReadHost<'a>,
    /// The position of each entry that has no more than a name, by its owner, kind and name.
    named: BTreeMap<(usize, &'a str, &'a str), usize>,
    /// The entry of each place that a sequence has kept.
    pub places: BTreeMap<usize, &'a Entry>,
    pub is_used: Vec<bool>,
    pub is_active: Vec<bool>,
    pub words: Vec<u64>,
    pub changes: Vec<Change>,
}

impl<'a> Restorer<'a> {
    pub fn take_at(&mut self, at: usize) -> &'a Entry {
        self.is_used[at] = true;
        &self.entries[at]
    }

    pub fn take(&mut self, owner: usize, kind: &'a str, name: &'a str) -> Option<&'a Entry> {
        Some(self.take_at(*self.named.get(&(owner, kind, name))?))
    }

    pub fn take_or_reset(
        &mut self,
        owner: usize,
        kind: &'a str,
        name: &'a str,
    ) -> Option<&'a Entry> {
        let entry = self.take(owner, kind, name);
        if entry.is_none() {
            self.note(Change::Reset, owner, Key::Named(kind, name));
        }
        entry
    }

    pub fn note(&mut self, change: fn(Item) -> Change, owner: usize, key: Key<&str>) {
        let path = path(self.layout, owner);
        let entry = match (key, self.places.get(&owner)) {
            (_, Some(&place)) => place.clone(),
            (Key::Named(kind, name), _) => Entry::named(path, kind, name),
            (Key::Rule(at), _) => Identity::of(&self.layout.timed_rules[at]).entry(path),
        };
        // Several memories can hold one place.
        let change = change(entry.item());
        if !(matches!(key, Key::Named(kind::STEP, _)) && self.changes.contains(&change)) {
            self.changes.push(change);
        }
    }

    fn states(&mut self) {
        self.take(0, kind::ACTIVE, "");
        for (at, node) in self.layout.nodes.iter().enumerate() {
            if let (true, Some(region)) = (self.is_active[at], node.region) {
                self.words[region] = self.layout.word_for(at);
                if node.is_state && !node.is_place {
                    self.take_or_reset(at, kind::ACTIVE, "");
                }
            }
        }
    }

    /// A memory goes by the state that it holds, so it outlives a change to what is around that.
    fn history(&mut self) -> Result<(), Mismatch> {
        let (layout, [memories, ..]) = (self.layout, self.layout.offsets());
        let mut saved = Vec::new();
        for (at, entry) in self.entries.iter().enumerate() {
            if entry.kind == kind::HISTORY
                && let Some(state) = self.last_active(entry)?
            {
                saved.push((at, self.names.node(&entry.owner), state));
            }
        }
        for (position, &holder) in layout.memories.iter().enumerate() {
            let depth = layout.lineage(holder).count() - 1;
            let offers = saved.iter().filter_map(|&(at, owner, state)| {
                // The memory of a node inside the holder does not say where the holder was left.
                let distance = match owner {
                    Some(owner) => layout.lineage(holder).position(|it| it == owner)?,
                    None => self.entries[at].owner.split('.').count().abs_diff(depth),
                };
                let nearness = (owner != Some(holder), distance, owner.is_some());
                is_inside(layout, state, holder).then_some((nearness, at, state))
            });
            let Some((_, at, mut state)) = offers.min() else {
                self.note(Change::Reset, holder, Key::Named(kind::HISTORY, ""));
                continue;
            };
            self.is_used[at] = true;
            // The rest of the way was in the memories of regions, which may since have gone.
            while let Some(&(at, _, inner)) = (saved.iter())
                .find(|&&(_, owner, inner)| owner.is_none() && is_inside(layout, inner, state))
            {
                (self.is_used[at], state) = (true, inner);
            }
            self.words[memories + position] = layout.word_for(remembered(layout, holder, state));
        }
        Ok(())
    }

    /// The state, or the place in a sequence, that the entry of a memory holds.
    fn last_active(&mut self, entry: &Entry) -> Result<Option<usize>, Mismatch> {
        let Some(node) = (entry.value.get(field::STATE)).and_then(|it| self.names.node(it)) else {
            return Ok(None);
        };
        match self.layout.sequence_of(node) {
            Some(sequence) if entry.value.contains_key(field::AT) => {
                let reported = self.changes.len();
                let place = self.enter_place(sequence, entry)?;
                if let (None, Some(step)) = (place, entry.step()) {
                    self.note(Change::Dropped, node, Key::Named(kind::STEP, step));
                }
                // The next exit replaces this memory before anything reads it.
                if self.is_active[node] {
                    self.changes.truncate(reported);
                }
                Ok(place.or(self.layout.nodes[node].initial))
            }
            _ => Ok(self.layout.nodes[node].is_state.then_some(node)),
        }
    }

    /// The entry of each timed rule of the active nodes that has one.
    fn pair_rules(&mut self) -> BTreeMap<usize, &'a Entry> {
        let nodes = &self.layout.nodes;
        let saved = self.entries.iter().enumerate().filter_map(|(at, entry)| {
            Some((
                at,
                Candidate::saved(&self.names, entry, Identity::of_entry(entry)?),
            ))
        });
        let (positions, saved): (Vec<_>, Vec<_>) = saved.unzip();
        let (rules, written): (Vec<_>, Vec<_>) = (self.layout.timed_rules.iter().enumerate())
            .filter(|(_, rule)| self.is_active[rule.owner] && !nodes[rule.owner].is_place)
            .map(|(at, rule)| {
                (
                    at,
                    Candidate::written(&self.names, rule, Identity::of(rule)),
                )
            })
            .unzip();
        let pairs = rules.into_iter().zip(pair(&saved, &written));
        let mut entries: BTreeMap<_, _> = pairs
            .filter_map(|(rule, old)| Some((rule, self.take_at(positions[old?]))))
            .collect();
        let waits = self.layout.timed_rules.iter().enumerate();
        entries.extend(waits.filter_map(|(at, rule)| Some((at, *self.places.get(&rule.owner)?))));
        entries
    }

    fn timers_and_flags(&mut self) -> Result<(), Mismatch> {
        let (layout, [_, cells, bits, ..]) = (self.layout, self.layout.offsets());
        let rules = self.pair_rules();
        let mut flagged = BTreeSet::new();
        for flag in layout.flags.iter() {
            if flag.owner != 0 && !self.is_active[flag.owner] {
                continue;
            }
            let is_on = match flag.key {
                Key::Named(kind, name) => self.take(flag.owner, kind, name).is_some(),
                Key::Rule(rule) => {
                    flagged.insert(rule);
                    has_fired(rules.get(&rule).copied())?
                }
            };
            self.words[bits + flag.bit] = is_on.word();
        }
        for timer in layout.timers.iter() {
            if !self.is_active[timer.owner] {
                continue;
            }
            let (entry, usual) = match timer.key {
                Key::Named(kind, name) => (self.take(timer.owner, kind, name), 0),
                Key::Rule(rule) => (
                    rules.get(&rule).copied(),
                    layout.timed_rules[rule].usual_wait,
                ),
            };
            let (time, mut change) = match entry {
                Some(entry) => kept_time(timer, entry, usual)?,
                None => self.new_time(timer, usual)?,
            };
            let left = if timer.is_clock {
                timer.most.saturating_sub(time)
            } else {
                timer.most.min(time)
            };
            self.words[cells + timer.cell] = left;
            if !timer.is_clock && left < time {
                change = change.or(Some(Change::Converted));
            }
            // An `after` that has come to leave its state must fire again, or nothing might leave.
            if matches!(timer.key, Key::Rule(rule) if !flagged.contains(&rule)) && has_fired(entry)?
            {
                change = Some(Change::Reset);
            }
            if let Some(change) = change {
                self.note(change, timer.owner, timer.key);
            }
        }
        Ok(())
    }

    /// The time of a timer that has no entry. A state is as old as the oldest of its `after`s.
    fn new_time(&self, timer: &Timer, usual: u64) -> Result<Time, Mismatch> {
        let mut oldest = None;
        if timer.key == Key::Named(kind::CLOCK, "") {
            for entry in self.entries {
                if Identity::of_entry(entry).is_some_and(|it| it.keyword == "after")
                    && self.names.node(&entry.owner) == Some(timer.owner)
                {
                    oldest = oldest.max(read(entry, field::ELAPSED)?);
                }
            }
        }
        Ok(match oldest {
            Some(elapsed) => (elapsed, Some(Change::Converted)),
            None => (if timer.is_clock { 0 } else { usual }, Some(Change::Reset)),
        })
    }

    fn values(&mut self) -> Result<(), Mismatch> {
        let (layout, [.., latches, _, chance]) = (self.layout, self.layout.offsets());
        for (position, name) in layout.latches.iter().enumerate() {
            if let Some(entry) = self.take_or_reset(0, kind::LATCH, name) {
                self.words[latches + position] = need::<bool>(entry, field::ON)?.word();
            }
        }
        self.declared_vars()?;
        self.tallies()?;
        if layout.uses_chance
            && let Some(entry) = self.take_or_reset(0, kind::CHANCE, "")
        {
            self.words[chance] = need(entry, field::STATE)?;
        }
        Ok(())
    }
}

/// Microseconds gone by on a clock or left of a countdown, and what is to be said of them.
type Time = (u64, Option<fn(Item) -> Change>);

/// An `after` that gains or loses a range passes from one way of counting to the other.
fn kept_time(timer: &Timer, entry: &Entry, usual: u64) -> Result<Time, Mismatch> {
    if let Some(time) = read(entry, field::of_timer(timer))? {
        return Ok((time, None));
    }
    let other = if timer.is_clock {
        field::LEFT
    } else {
        field::ELAPSED
    };
    Ok((
        usual.saturating_sub(need(entry, other)?),
        Some(Change::Converted),
    ))
}

fn has_fired(entry: Option<&Entry>) -> Result<bool, Mismatch> {
    Ok(entry.map_or(Ok(None), |it| read(it, field::FIRED))? == Some(true))
}

fn read<T: FromStr>(entry: &Entry, field: &str) -> Result<Option<T>, Mismatch> {
    let value = entry.value.get(field).map(|text| text.parse());
    value.transpose().map_err(|_| unreadable(entry))
}

pub(super) fn need<T: FromStr>(entry: &Entry, field: &str) -> Result<T, Mismatch> {
    read(entry, field)?.ok_or_else(|| unreadable(entry))
}

pub(super) fn unreadable(entry: &Entry) -> Mismatch {
    Mismatch::Unreadable(entry.item())
}

fn is_inside(layout: &Layout, inner: usize, outer: usize) -> bool {
    layout.lineage(inner).skip(1).any(|node| node == outer)
}

/// What `holder` is to remember of a state inside it: the innermost state of its own region.
fn remembered(layout: &Layout, holder: usize, state: usize) -> usize {
    let nodes = &layout.nodes;
    let in_region = layout
        .lineage(state)
        .find(|&it| nodes[it].region == nodes[holder].region);
    let mut state = in_region.unwrap_or(holder);
    while let Some(initial) = nodes[state].initial {
        state = initial;
    }
    state
}
