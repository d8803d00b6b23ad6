//! Saves of format 1, and the entries that they stand for.
//!
//! That format keys a timer by its state and its text: `Aim: after 1s{shoot()}`. The `after` rules
//! of a state had one clock, and one that always left its state was not listed.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_layout::{Key, Layout};
use serde::{Deserialize, Serialize};

use crate::snapshot::names::{Names, path};
use crate::snapshot::rules::{Candidate, Identity, pair};
use crate::snapshot::{Entry, Mismatch, field, kind};

/// The fields' names and order are the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Snapshot", deny_unknown_fields)]
pub(super) struct State {
    active: Option<Vec<String>>,
    history: BTreeMap<String, String>,
    timers: BTreeMap<String, u64>,
    fired: BTreeMap<String, bool>,
    latched: BTreeSet<String>,
    vars: BTreeMap<String, Value>,
    chance: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Value {
    Bool(bool),
    Int(i32),
    Float(String),
    Duration(u64),
    Variant(String),
    Host(String),
}

impl State {
    /// The entries that say the same to this machine.
    pub fn migrate(&self, layout: &Layout) -> Result<Vec<Entry>, Mismatch> {
        let names = Names::new(layout, &[]);
        let own = |kind, name| Entry::named(String::new(), kind, name);
        let mut entries = Vec::new();
        if let Some(active) = &self.active {
            entries.push(own(kind::ACTIVE, ""));
            entries.extend(
                active
                    .iter()
                    .map(|it| Entry::named(self.path(it), kind::ACTIVE, "")),
            );
        }
        let is_active = names.configuration(&entries)?;
        entries.extend(self.history.iter().map(|(holder, state)| {
            let entry = Entry::named(holder.clone(), kind::HISTORY, "");
            entry.with(field::STATE, format!("{holder}.{state}"))
        }));
        self.timers_and_rules(&names, &is_active, &mut entries);

        let on: BTreeSet<_> = self.latched.iter().map(|it| names.value(0, it)).collect();
        let latches = on
            .iter()
            .chain(layout.latches.iter().filter(|it| !on.contains(*it)));
        entries
            .extend(latches.map(|name| own(kind::LATCH, name).with(field::ON, on.contains(name))));
        entries.extend(self.vars.iter().map(|(name, value)| {
            let (field, text) = match value {
                Value::Bool(value) => (field::BOOL, value.to_string()),
                Value::Int(value) => (field::INT, value.to_string()),
                Value::Float(text) => (field::FLOAT, text.clone()),
                Value::Duration(micros) => (field::DURATION, micros.to_string()),
                Value::Variant(name) => (field::VARIANT, name.clone()),
                Value::Host(text) => (field::HOST, text.clone()),
            };
            own(kind::VAR, name).with(field, text)
        }));
        entries.extend(
            self.chance
                .map(|it| own(kind::CHANCE, "").with(field::STATE, it)),
        );
        Ok(entries)
    }

    /// The active states come outside in, so those listed before a state include all around it.
    fn path(&self, name: &str) -> String {
        let active = self.active.as_deref().unwrap_or_default();
        match active.iter().position(|it| it == name) {
            Some(at) => active[..=at].join("."),
            None if name == "machine" => String::new(),
            None => name.into(),
        }
    }

    fn timers_and_rules(&self, names: &Names, is_active: &[bool], entries: &mut Vec<Entry>) {
        let (mut clocks, mut rules) = (Vec::new(), Vec::new());
        let keys: BTreeSet<_> = self.timers.keys().chain(self.fired.keys()).collect();
        for key in keys {
            let time = self.timers.get(key).copied();
            let Some((owner, text)) = key.split_once(": ") else {
                entries.push(named_timer(key, time.unwrap_or(0)));
                continue;
            };
            let mut entry = Entry::named(self.path(owner), kind::CLOCK, "");
            let clock = self.timers.get(&format!("{owner}: elapsed"));
            let rule = Source::new(text);
            match time {
                Some(time) if text == "elapsed" || rule.keyword == "when" => {
                    entry.set(field::ELAPSED, time)
                }
                Some(time) => entry.set(field::LEFT, time),
                None => entry.set(field::ELAPSED, clock.unwrap_or(&0)),
            }
            if let Some(fired) = self.fired.get(key) {
                entry.set(field::FIRED, fired);
            }
            if text == "elapsed" {
                clocks.push(entry);
            } else {
                rules.push((rule, entry));
            }
        }
        let given_to_rules = migrate_rules(names, is_active, &rules, &clocks, entries);
        let timers = &names.layout.timers;
        entries.extend(clocks.into_iter().filter(|clock| {
            let owner = names.node(&clock.owner);
            let is_read = |key| key == Key::Named(kind::CLOCK, "");
            owner.is_none_or(|it| !given_to_rules.contains(&it))
                || timers
                    .iter()
                    .any(|it| Some(it.owner) == owner && is_read(it.key))
        }));
    }
}

/// The entry for `cooldown shot`, `latch near on` or `latch near off`.
fn named_timer(key: &str, time: u64) -> Entry {
    let (kind, name, field) = match Vec::from_iter(key.split(' '))[..] {
        ["latch", name, half] => (format!("latch {half}"), name, field::ELAPSED),
        [kind, name] => (kind.into(), name, field::LEFT),
        _ => ("timer".into(), key, field::LEFT),
    };
    Entry::named(String::new(), &kind, name).with(field, time)
}

/// Adds an entry for each rule, under the identity of the written one that it is. Gives the nodes
/// whose clocks their `after` rules have taken over.
fn migrate_rules(
    names: &Names,
    is_active: &[bool],
    saved: &[(Source, Entry)],
    clocks: &[Entry],
    entries: &mut Vec<Entry>,
) -> BTreeSet<usize> {
    let layout = names.layout;
    let rules = layout.timed_rules.iter().enumerate();
    let rules: Vec<_> = rules
        .filter(|(_, rule)| is_active[rule.owner] && !layout.nodes[rule.owner].is_place)
        .collect();
    let old = saved
        .iter()
        .map(|(rule, entry)| Candidate::saved(names, entry, rule.identity()));
    let new = rules
        .iter()
        .map(|(_, rule)| Candidate::written(names, rule, Source::new(rule.source).identity()));
    let pairs = pair(&Vec::from_iter(old), &Vec::from_iter(new));

    let mut clocked = BTreeSet::new();
    for (&(at, rule), old) in rules.iter().zip(&pairs) {
        let is_fixed_after = rule.keyword == "after"
            && (layout.timers.iter()).any(|it| it.key == Key::Rule(at) && it.is_clock);
        let was_unlisted = is_fixed_after && !layout.flags.iter().any(|it| it.key == Key::Rule(at));
        let clock = || {
            clocks
                .iter()
                .find(|it| names.node(&it.owner) == Some(rule.owner))
        };
        let source = old
            .map(|old| &saved[old].1)
            .or_else(|| clock().filter(|_| was_unlisted));
        if let Some(source) = source {
            clocked.extend(is_fixed_after.then_some(rule.owner));
            entries.push(Entry {
                value: source.value.clone(),
                ..Identity::of(rule).entry(path(layout, rule.owner))
            });
        }
    }
    let gone = saved
        .iter()
        .enumerate()
        .filter(|(at, _)| !pairs.contains(&Some(*at)));
    entries.extend(
        gone.map(|(_, (rule, entry))| Entry::named(entry.owner.clone(), kind::RULE, rule.text)),
    );
    clocked
}

/// A rule's text, cut into the parts that can be told apart in it.
struct Source<'a> {
    text: &'a str,
    keyword: &'a str,
    /// Its wait and its condition.
    trigger: &'a str,
    effect: &'a str,
    subjects: String,
}

impl<'a> Source<'a> {
    fn new(key: &'a str) -> Self {
        // The second of two equal rules ends in `#2`.
        let text = match key.rsplit_once('#') {
            Some((text, count)) if count.parse::<u32>().is_ok() => text,
            _ => key,
        };
        let head_end = [text.find('{'), text.find("->")]
            .into_iter()
            .flatten()
            .min();
        let (head, effect) = text.split_at(head_end.unwrap_or(text.len()));
        let trigger = head.trim_start_matches(char::is_alphabetic);
        let words = effect.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let names = words.filter(|word| word.starts_with(|letter: char| !letter.is_numeric()));
        Self {
            text,
            keyword: &head[..head.len() - trigger.len()],
            trigger,
            effect,
            subjects: Vec::from_iter(names).join(" "),
        }
    }

    fn identity(&self) -> Identity<'_> {
        Identity {
            keyword: self.keyword,
            wait: "",
            condition: self.trigger,
            effect: self.effect,
            subjects: &self.subjects,
        }
    }
}
