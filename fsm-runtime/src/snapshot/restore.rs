use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::str::FromStr;

use fsm_layout::{Key, Layout, Timer, Type};

use super::names::{Names, path};
use super::rules::{Candidate, Identity, pair};
use super::{Change, Entry, Item, Mismatch, field, kind};
use crate::arith;
use crate::reflect::Word;

/// Gives the word for a value of the host type that is written so, or says why it cannot.
type ReadHost<'a> = &'a mut dyn FnMut(&'static str, &str) -> Result<u64, String>;

/// Lays entries over the words of a new machine, which stand for what the entries lack.
pub(crate) fn restore(
    layout: &Layout,
    entries: &[Entry],
    words: Vec<u64>,
    host: ReadHost,
) -> Result<(Vec<u64>, Vec<Change>), Mismatch> {
    let names = Names::new(layout);
    let named = entries.iter().enumerate().filter_map(|(at, entry)| {
        let name = match &entry.id[..] {
            [] => "",
            [name] => names.value(name),
            _ => return None,
        };
        Some(((names.node(&entry.owner)?, &*entry.kind, name), at))
    });
    let mut restorer = Restorer {
        layout,
        entries,
        named: named.collect(),
        is_active: names.configuration(entries)?,
        names,
        is_used: vec![false; entries.len()],
        words,
        changes: Vec::new(),
    };
    restorer.states();
    restorer.history();
    restorer.timers_and_flags()?;
    restorer.values(host)?;

    let unused = entries
        .iter()
        .zip(restorer.is_used)
        .filter(|(_, is_used)| !is_used);
    let dropped = unused.map(|(entry, _)| Change::Dropped(entry.item()));
    Ok((restorer.words, dropped.chain(restorer.changes).collect()))
}

struct Restorer<'a> {
    layout: &'a Layout,
    names: Names<'a>,
    entries: &'a [Entry],
    /// The position of each entry that has no more than a name, by its owner, kind and name.
    named: BTreeMap<(usize, &'a str, &'a str), usize>,
    is_used: Vec<bool>,
    is_active: Vec<bool>,
    words: Vec<u64>,
    changes: Vec<Change>,
}

impl<'a> Restorer<'a> {
    fn take_at(&mut self, at: usize) -> &'a Entry {
        self.is_used[at] = true;
        &self.entries[at]
    }

    fn take(&mut self, owner: usize, kind: &'a str, name: &'a str) -> Option<&'a Entry> {
        Some(self.take_at(*self.named.get(&(owner, kind, name))?))
    }

    fn take_or_reset(&mut self, owner: usize, kind: &'a str, name: &'a str) -> Option<&'a Entry> {
        let entry = self.take(owner, kind, name);
        if entry.is_none() {
            self.note(Change::Reset, owner, Key::Named(kind, name));
        }
        entry
    }

    fn note(&mut self, change: fn(Item) -> Change, owner: usize, key: Key<&str>) {
        let owner = path(self.layout, owner);
        let entry = match key {
            Key::Named(kind, name) => Entry::named(owner, kind, name),
            Key::Rule(at) => Identity::of(&self.layout.timed_rules[at]).entry(owner),
        };
        self.changes.push(change(entry.item()));
    }

    fn states(&mut self) {
        self.take(0, kind::ACTIVE, "");
        for (at, node) in self.layout.nodes.iter().enumerate() {
            if let (true, Some(region)) = (self.is_active[at], node.region) {
                self.words[region] = self.layout.word_for(at);
                if node.is_state {
                    self.take_or_reset(at, kind::ACTIVE, "");
                }
            }
        }
    }

    /// A memory goes by the state that it holds, so it outlives a change to what is around that.
    fn history(&mut self) {
        let (layout, [memories, ..]) = (self.layout, self.layout.offsets());
        let saved = self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind == kind::HISTORY);
        let saved = saved.filter_map(|(at, entry)| {
            let state = self.names.state(entry.value.get(field::STATE)?)?;
            Some((at, self.names.node(&entry.owner), state))
        });
        let saved: Vec<_> = saved.collect();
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
    }

    /// The entry of each timed rule of the active nodes that has one.
    fn pair_rules(&mut self) -> BTreeMap<usize, &'a Entry> {
        let saved = self.entries.iter().enumerate().filter_map(|(at, entry)| {
            Some((
                at,
                Candidate::saved(&self.names, entry, Identity::of_entry(entry)?),
            ))
        });
        let (positions, saved): (Vec<_>, Vec<_>) = saved.unzip();
        let (rules, written): (Vec<_>, Vec<_>) = (self.layout.timed_rules.iter().enumerate())
            .filter(|(_, rule)| self.is_active[rule.owner])
            .map(|(at, rule)| {
                (
                    at,
                    Candidate::written(&self.names, rule, Identity::of(rule)),
                )
            })
            .unzip();
        let pairs = rules.into_iter().zip(pair(&saved, &written));
        pairs
            .filter_map(|(rule, old)| Some((rule, self.take_at(positions[old?]))))
            .collect()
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

    fn values(&mut self, host: ReadHost) -> Result<(), Mismatch> {
        let (layout, [.., latches, vars, chance]) = (self.layout, self.layout.offsets());
        for (position, name) in layout.latches.iter().enumerate() {
            if let Some(entry) = self.take_or_reset(0, kind::LATCH, name) {
                self.words[latches + position] = need::<bool>(entry, field::ON)?.word();
            }
        }
        for (position, (name, ty)) in layout.vars.iter().enumerate() {
            let Some(entry) = self.take_or_reset(0, kind::VAR, name) else {
                continue;
            };
            let (field, text) = entry
                .value
                .first_key_value()
                .ok_or_else(|| unreadable(entry))?;
            self.words[vars + position] =
                (self.word_of(ty, field, text, host)).map_err(|reason| Mismatch::Var {
                    name: name.to_string(),
                    reason,
                })?;
            if (ty, &**field) == (&Type::Float, field::INT) {
                self.note(Change::Converted, 0, Key::Named(kind::VAR, name));
            }
        }
        if layout.uses_chance
            && let Some(entry) = self.take_or_reset(0, kind::CHANCE, "")
        {
            self.words[chance] = need(entry, field::STATE)?;
        }
        Ok(())
    }

    fn word_of(&self, ty: &Type, field: &str, text: &str, host: ReadHost) -> Result<u64, String> {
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
            (Type::Host(rust), field::HOST) => host(rust, text),
            _ => Err("its type has changed".into()),
        }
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

fn need<T: FromStr>(entry: &Entry, field: &str) -> Result<T, Mismatch> {
    read(entry, field)?.ok_or_else(|| unreadable(entry))
}

fn unreadable(entry: &Entry) -> Mismatch {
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
