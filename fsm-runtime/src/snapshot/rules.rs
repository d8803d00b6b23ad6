//! Finds a timed rule again after an edit: by what it does, and only then by when it does it.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;

use fsm_layout::TimedRule;

use super::names::Names;
use super::{Entry, Item, field, kind};

/// The parts of a [`TimedRule`] that a save knows it by.
#[derive(Clone, Copy)]
pub(crate) struct Identity<'a> {
    pub keyword: &'a str,
    pub wait: &'a str,
    pub condition: &'a str,
    pub effect: &'a str,
    pub subjects: &'a str,
}

impl<'a> Identity<'a> {
    pub fn of(rule: &TimedRule) -> Self {
        Self {
            keyword: rule.keyword,
            wait: rule.wait,
            condition: rule.condition,
            effect: rule.effect,
            subjects: rule.subjects,
        }
    }

    /// `None` if the entry is of something else.
    pub fn of_entry(entry: &'a Entry) -> Option<Self> {
        let [keyword, wait, condition, effect, subjects] = &entry.id[..] else {
            return None;
        };
        (entry.kind == kind::RULE).then_some(Self {
            keyword,
            wait,
            condition,
            effect,
            subjects,
        })
    }

    /// Its entry, with no value yet.
    pub fn entry(self, owner: String) -> Entry {
        let id = [
            self.keyword,
            self.wait,
            self.condition,
            self.effect,
            self.subjects,
        ];
        Entry {
            id: id.map(String::from).into(),
            ..Entry::named(owner, kind::RULE, "")
        }
    }

    /// Much as it is written.
    pub fn text(self) -> String {
        let Self {
            keyword,
            wait,
            condition,
            effect,
            ..
        } = self;
        let head = match (keyword, condition) {
            ("when", _) => format!("when {condition} for {wait}"),
            (_, "") => format!("{keyword} {wait}"),
            _ => format!("{keyword} {wait} if {condition}"),
        };
        format!("{head} {effect}").trim_end().into()
    }
}

/// A rule that is saved or written, in the machine's present names.
pub(crate) struct Candidate {
    likeness: Likeness,
    /// Among rules that are alike, the lowest of the saved goes with the lowest of the written: so
    /// those that have fired are the earliest.
    rank: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    owner: Option<usize>,
    keyword: String,
    wait: String,
    condition: String,
    effect: String,
    subjects: BTreeSet<String>,
}

impl Candidate {
    pub fn saved(names: &Names, entry: &Entry, identity: Identity) -> Self {
        let has_fired = entry.value.get(field::FIRED).is_some_and(|it| it == "true");
        Self::new(
            names,
            names.node(&entry.owner),
            identity,
            (!has_fired).into(),
        )
    }

    pub fn written(names: &Names, rule: &TimedRule, identity: Identity) -> Self {
        Self::new(names, Some(rule.owner), identity, rule.usual_wait)
    }

    fn new(names: &Names, owner: Option<usize>, identity: Identity, rank: u64) -> Self {
        let subjects = identity.subjects.split_whitespace();
        let likeness = Likeness {
            owner,
            keyword: identity.keyword.into(),
            wait: names.updated(identity.wait),
            condition: names.updated(identity.condition),
            effect: names.updated(identity.effect),
            subjects: subjects.map(|it| names.updated(it)).collect(),
        };
        Self { likeness, rank }
    }
}

impl Likeness {
    /// The signs that one rule is an edit of another, weightiest first; `None` if too few.
    fn signs(&self, other: &Self) -> Option<[bool; 7]> {
        if self.keyword != other.keyword {
            return None;
        }
        let (owner, effect) = (self.owner == other.owner, self.effect == other.effect);
        let (condition, wait) = (self.condition == other.condition, self.wait == other.wait);
        let (mine, theirs) = (&self.subjects, &other.subjects);
        let nested =
            !mine.is_disjoint(theirs) && (mine.is_subset(theirs) || mine.is_superset(theirs));
        // The clock of `when C for D` measures C, whatever the rule then does.
        let measure = self.keyword == "when" && condition && owner;
        let is_edited = owner && (measure || effect || nested || (condition && wait));
        let is_moved = effect && condition;
        (is_edited || is_moved).then(|| {
            [
                measure,
                effect,
                owner,
                mine == theirs,
                nested,
                condition,
                wait,
            ]
        })
    }
}

/// For each written rule, the position of the saved one that it is, if any.
pub(crate) fn pair(saved: &[Candidate], written: &[Candidate]) -> Vec<Option<usize>> {
    let mut unedited: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for (old, rule) in saved.iter().enumerate() {
        unedited.entry(&rule.likeness).or_default().push_back(old);
    }
    let pairs = written
        .iter()
        .map(|it| unedited.get_mut(&it.likeness)?.pop_front());
    let mut pairs: Vec<_> = pairs.collect();

    let mut edits = Vec::new();
    for old in unedited.into_values().flatten() {
        for new in (0..written.len()).filter(|&new| pairs[new].is_none()) {
            if let Some(signs) = saved[old].likeness.signs(&written[new].likeness) {
                edits.push((Reverse(signs), saved[old].rank, written[new].rank, old, new));
            }
        }
    }
    edits.sort_unstable();
    let mut is_taken = vec![false; saved.len()];
    for (.., old, new) in edits {
        if !is_taken[old] && pairs[new].is_none() {
            (is_taken[old], pairs[new]) = (true, Some(old));
        }
    }
    pairs
}

impl Entry {
    /// What a message calls it.
    pub(super) fn item(&self) -> Item {
        let (kind, name) = match (
            &*self.kind,
            Identity::of_entry(self),
            self.step(),
            &self.id[..],
        ) {
            (_, Some(rule), ..) => (kind::RULE, rule.text()),
            (kind::SEQUENCE, _, Some(step), _) => (kind::STEP, step.clone()),
            (kind @ (kind::SEQUENCE | kind::HISTORY), ..) => (kind, String::new()),
            (kind, .., [_, _, arm]) => (kind, arm.clone()),
            (kind, .., id) => (kind, id.join(" ")),
        };
        Item {
            owner: self.owner.clone(),
            kind: kind.into(),
            name,
        }
    }
}
