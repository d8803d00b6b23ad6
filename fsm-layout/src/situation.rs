//! A machine's storage as the `given` with which a script begins.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

use fsm_core::Chance;
use fsm_core::literal::{Float, Time};
use fsm_core::script::{Command, kind_of_unnamed_var};

use crate::{Key, Layout, Progress, Text, Timer, Type, VarRole};

/// Displays the `seed` and `given` commands that put a machine where it is, each on a line.
#[derive(Debug)]
pub struct Situation<'a, T: Text = &'static str> {
    layout: &'a Layout<T>,
    words: &'a [u64],
    active: BTreeSet<usize>,
}

impl<T: Text + AsRef<str>> Layout<T> {
    /// The situation that this storage holds. The word of a host value is the `n` of its `_n`.
    pub fn situation<'a>(&'a self, words: &'a [u64]) -> Situation<'a, T> {
        let cursors = (0..self.regions.len()).filter_map(|at| self.node_at(at, words[at]));
        Situation {
            layout: self,
            words,
            active: cursors.flat_map(|node| self.lineage(node)).collect(),
        }
    }
}

impl<T: Text + AsRef<str>> Type<T> {
    /// A value as a script writes it, so that it reads back exactly.
    pub fn literal(&self, word: u64) -> String {
        match self {
            Type::Bool => (word != 0).to_string(),
            Type::Int => (word as i32).to_string(),
            Type::Float => Float(f32::from_bits(word as u32)).to_string(),
            Type::Duration => Time(word).to_string(),
            Type::Enum(name, variants) => {
                format!("{}::{}", spelt(name), spelt(&variants[word as usize].0))
            }
            Type::Host(_) if word == 0 => "_".into(),
            Type::Host(_) => format!("_{word}"),
        }
    }
}

impl<T: Text + AsRef<str>> Display for Situation<'_, T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.layout.uses_chance {
            let [.., chance] = self.layout.offsets();
            let seed = Chance::from_state(self.words[chance]).seed();
            writeln!(out, "{}", Command::<u64>::Seed(seed))?;
        }
        let facts = [
            self.states(),
            self.memories(),
            self.timers(),
            self.flags(),
            self.values(),
        ];
        facts
            .iter()
            .flatten()
            .try_for_each(|fact| writeln!(out, "given {fact}"))
    }
}

impl<T: Text + AsRef<str>> Situation<'_, T> {
    fn states(&self) -> Vec<String> {
        let nodes = &self.layout.nodes;
        let parents = BTreeSet::from_iter(self.active.iter().filter_map(|&it| nodes[it].parent));
        let innermost = self.active.difference(&parents);
        Vec::from_iter(innermost.map(|&node| match node {
            0 => "started".into(),
            _ => format!("in({}){}", self.node(node), self.remark_on_place(node)),
        }))
    }

    /// Each node that has a memory, and what that holds.
    fn remembered(&self) -> impl Iterator<Item = (usize, usize)> {
        let (layout, [memories, ..]) = (self.layout, self.layout.offsets());
        let words = layout.memories.iter().zip(&self.words[memories..]);
        words.filter_map(|(&holder, &word)| {
            Some((holder, layout.node_at(layout.nodes[holder].region?, word)?))
        })
    }

    fn memories(&self) -> Vec<String> {
        let initial = |holder| {
            core::iter::successors(Some(holder), |&it: &usize| self.layout.nodes[it].initial).last()
        };
        let changed = self
            .remembered()
            .filter(|&(holder, last)| initial(holder) != Some(last));
        Vec::from_iter(changed.map(|(holder, last)| {
            format!(
                "last({}, {}){}",
                self.node(holder),
                self.node(last),
                self.remark_on_place(last)
            )
        }))
    }

    fn time(&self, timer: &Timer<T>) -> u64 {
        let [_, cells, ..] = self.layout.offsets();
        let left = self.words[cells + timer.cell];
        if timer.is_clock {
            timer.most - left
        } else {
            left
        }
    }

    /// Whether a timer counts from its owner's entry, unless a load has restarted it.
    fn is_age(&self, timer: &Timer<T>) -> bool {
        match &timer.key {
            Key::Named(kind, _) => kind.as_ref() == "clock",
            Key::Rule(at) => {
                timer.is_clock && self.layout.timed_rules[*at].keyword.as_ref() == "after"
            }
        }
    }

    fn timers(&self) -> Vec<String> {
        let timers = || {
            self.layout
                .timers
                .iter()
                .filter(|it| self.active.contains(&it.owner))
        };
        // A node is as old as its own clock says, unless that has stopped, or else as its oldest `after`.
        let mut ages = BTreeMap::new();
        for timer in timers().filter(|it| self.is_age(it)) {
            let time = self.time(timer);
            let is_exact = matches!(timer.key, Key::Named(..)) && time < timer.most;
            let age = ages.entry(timer.owner).or_insert((false, 0));
            *age = (*age).max((is_exact, time));
        }
        let aged = ages.iter().filter(|(_, (_, age))| *age > 0);
        let aged =
            aged.map(|(&node, &(_, age))| format!("elapsed({}) = {}", self.node(node), Time(age)));
        let others = timers().filter_map(|timer| {
            let time = self.time(timer);
            let implied = match timer.key {
                _ if self.is_age(timer) => Some(ages[&timer.owner].1.min(timer.most)),
                Key::Rule(_) if !timer.is_clock => None,
                _ => Some(0),
            };
            let (subject, remark) = self.subject(&timer.key);
            let property = match &timer.key {
                Key::Named(kind, _) if kind.as_ref() == "latch on" => "rising",
                Key::Named(kind, _) if kind.as_ref() == "latch off" => "falling",
                _ if timer.is_clock => "elapsed",
                _ => "remaining",
            };
            (implied != Some(time))
                .then(|| format!("{property}({subject}) = {}{remark}", Time(time)))
        });
        Vec::from_iter(aged.chain(others))
    }

    fn flags(&self) -> Vec<String> {
        let [_, _, bits, ..] = self.layout.offsets();
        let set = self
            .layout
            .flags
            .iter()
            .filter(|it| self.words[bits + it.bit] != 0);
        Vec::from_iter(set.filter_map(|flag| match &flag.key {
            Key::Named(kind, _) => Some(kind.as_ref().into()),
            key => self.active.contains(&flag.owner).then(|| {
                let (subject, remark) = self.subject(key);
                format!("fired({subject}){remark}")
            }),
        }))
    }

    fn values(&self) -> Vec<String> {
        let (layout, [.., latches, vars, _]) = (self.layout, self.layout.offsets());
        let on = layout
            .latches
            .iter()
            .zip(&self.words[latches..])
            .filter(|(_, word)| **word != 0);
        let mut facts = Vec::from_iter(on.map(|(name, _)| format!("{} = true", spelt(name))));
        let resumable = BTreeSet::from_iter(
            self.remembered()
                .filter_map(|(_, last)| layout.nodes[last].parent),
        );
        let mut counts = BTreeMap::new();
        for (var, &word) in layout.vars.iter().zip(&self.words[vars..]) {
            let (name, is_needed) = match var.role {
                VarRole::Declared => (spelt(&var.name), true),
                _ => {
                    let kind = kind_of_unnamed_var(var.name.as_ref());
                    let count = counts.entry((var.owner, kind)).or_insert(0);
                    *count += 1;
                    let is_in_use = matches!(var.role, VarRole::Tally(_))
                        || self.active.contains(&var.owner)
                        || resumable.contains(&var.owner);
                    (format!("{kind} {count}"), is_in_use && word != 0)
                }
            };
            if is_needed {
                let remark = match &var.role {
                    VarRole::Tally([.., arm]) => remark(arm.as_ref()),
                    _ => String::new(),
                };
                facts.push(format!(
                    "{} = {}{remark}",
                    self.part(var.owner, &name),
                    var.ty.literal(word)
                ));
            }
        }
        facts
    }

    /// What a timer or a flag belongs to, and a comment that quotes it if it has no name.
    fn subject(&self, key: &Key<T>) -> (String, String) {
        let at = match key {
            Key::Named(_, name) => return (spelt(name), String::new()),
            Key::Rule(at) => *at,
        };
        let rules = &self.layout.timed_rules;
        let (owner, keyword) = (rules[at].owner, rules[at].keyword.as_ref());
        if self.layout.nodes[owner].is_place {
            return (self.node(owner), String::new());
        }
        let alike = rules[..=at]
            .iter()
            .filter(|it| it.owner == owner && it.keyword.as_ref() == keyword);
        let (wait, condition) = (rules[at].wait.as_ref(), rules[at].condition.as_ref());
        let text = match keyword {
            "when" => format!("when {condition} for {wait}"),
            _ => format!("{keyword} {wait}"),
        };
        (
            self.part(owner, &format!("{keyword} {}", alike.count())),
            remark(&text),
        )
    }

    /// The machine itself has no name here.
    fn node(&self, node: usize) -> String {
        match self.layout.place(node) {
            Some((sequence, place)) => {
                let earlier = sequence
                    .places
                    .iter()
                    .filter(|it| (it.at, it.node) < (place.at, node));
                self.part(sequence.owner, &format!("place {}", earlier.count()))
            }
            None if node == 0 => String::new(),
            None => spelt(&self.layout.nodes[node].name),
        }
    }

    fn part(&self, owner: usize, name: &str) -> String {
        match owner {
            0 => name.into(),
            _ => format!("{}.{name}", self.node(owner)),
        }
    }

    fn remark_on_place(&self, node: usize) -> String {
        self.layout
            .place(node)
            .map_or_else(String::new, |(sequence, place)| {
                remark(match place.at {
                    Progress::Start => "the start",
                    Progress::Step(at) if at + 1 < sequence.steps.len() => {
                        sequence.steps[at].as_ref()
                    }
                    Progress::Step(_) | Progress::End => "the end",
                })
            })
    }
}

/// A comment, for text that is on one line.
fn remark(text: &str) -> String {
    format!(" // {text}")
}

/// A name or a path, with `r#` before each reserved word.
fn spelt(path: &impl AsRef<str>) -> String {
    let names = path.as_ref().split('.').map(|name| match name {
        "if" | "else" | "true" | "false" => format!("r#{name}"),
        _ => name.into(),
    });
    Vec::from_iter(names).join(".")
}
