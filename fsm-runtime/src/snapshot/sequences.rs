//! A place in a sequence to an entry, and back into the sequence as it is written now.
//!
//! The entry holds every step's text, so that the wait is found again as a diff would find it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_layout::{Key, Place, Progress, Sequence};

use super::alignment::Alignment;
use super::capture::Captor;
use super::restore::{Restorer, need, unreadable};
use super::{Change, Entry, Mismatch, field, kind};
use crate::reflect::Word;

const START: &str = "start";
const END: &str = "end";
/// Before the position of a `repeat` among the steps.
const ROUNDS: &str = "rounds ";
/// Before the position of a value among those that the wait reads.
const VALUE: &str = "value ";

impl Captor<'_> {
    /// Adds to an entry where a node is in its sequence, if it is a place.
    pub(super) fn with_place(&mut self, mut entry: Entry, node: usize) -> Result<Entry, Mismatch> {
        let Some((sequence, place)) = self.layout.place(node) else {
            return Ok(entry);
        };
        match place.at {
            Progress::Start => entry.set(field::AT, START),
            Progress::End => entry.set(field::AT, END),
            Progress::Step(step) => {
                entry.id = sequence.steps.iter().map(ToString::to_string).collect();
                entry.set(field::AT, step);
            }
        }
        if !place.clip.is_empty() {
            entry.set(field::CLIP, place.clip);
        }
        for &(step, var) in place.rounds.iter() {
            entry.set(&format!("{ROUNDS}{step}"), self.value(var)?.1);
            self.in_places.insert(var);
        }
        for (position, &var) in place.values.iter().enumerate() {
            let (field, text) = self.value(var)?;
            entry.set(&format!("{VALUE}{position}"), format!("{field} {text}"));
            self.in_places.insert(var);
        }
        Ok(entry)
    }
}

impl Entry {
    /// The text of the step that its sequence had come to.
    pub(super) fn step(&self) -> Option<&String> {
        self.id
            .get(self.value.get(field::AT)?.parse::<usize>().ok()?)
    }

    /// The step of each `repeat` around that, outermost first, and the word of its rounds left.
    fn rounds(&self) -> Result<Vec<(usize, u64)>, Mismatch> {
        let fields = self.value.keys();
        let rounds = fields.filter_map(|field| Some((field, field.strip_prefix(ROUNDS)?)));
        let rounds = rounds.map(|(field, step)| {
            let step = step.parse().ok().filter(|&step| step < self.id.len());
            Ok((
                step.ok_or_else(|| unreadable(self))?,
                need::<i32>(self, field)?.word(),
            ))
        });
        let mut rounds = rounds.collect::<Result<Vec<_>, _>>()?;
        rounds.sort_unstable();
        Ok(rounds)
    }
}

impl<'a> Restorer<'a> {
    /// Moves each active sequence from its start to where it was, if an edit has left that place.
    pub(super) fn sequences(&mut self) -> Result<(), Mismatch> {
        for sequence in self.layout.sequences.iter() {
            let owner = sequence.owner;
            if !self.is_active[owner] {
                continue;
            }
            let is_its =
                |it: &Entry| it.kind == kind::SEQUENCE && self.names.node(&it.owner) == Some(owner);
            if let Some(at) = self.entries.iter().position(is_its)
                && let Some(node) = self.enter_place(sequence, &self.entries[at])?
            {
                for place in sequence.places.iter() {
                    self.is_active[place.node] = place.node == node;
                }
                let entry = self.take_at(at);
                self.places.insert(node, entry);
            } else {
                self.note(Change::Reset, owner, Key::Named(kind::SEQUENCE, ""));
            }
        }
        Ok(())
    }

    /// The node of the place that an entry was at. Sets the vars that it needs.
    pub(super) fn enter_place(
        &mut self,
        sequence: &'a Sequence,
        entry: &Entry,
    ) -> Result<Option<usize>, Mismatch> {
        let old: usize = match entry.value.get(field::AT).map(String::as_str) {
            Some(START) => return Ok(place_at(sequence, Progress::Start, entry).map(|it| it.node)),
            Some(END) => return Ok(place_at(sequence, Progress::End, entry).map(|it| it.node)),
            _ if entry.step().is_none() => return Err(unreadable(entry)),
            _ => need(entry, field::AT)?,
        };
        let saved: Vec<_> = entry.id.iter().map(|it| self.names.gist(it)).collect();
        let written: Vec<_> = sequence
            .steps
            .iter()
            .map(|it| self.names.gist(it))
            .collect();
        // Most loads follow no edit, and need no table.
        let diff = (saved != written).then(|| {
            Alignment::new(saved.len(), written.len(), |old, new| {
                saved[old] == written[new]
            })
        });
        let is_kept = |&new: &usize| diff.as_ref().map_or(old == new, |it| it.keeps(old, new));
        let mut kept = (0..written.len()).filter(is_kept);
        let Some(place) = kept.find_map(|new| place_at(sequence, Progress::Step(new), entry))
        else {
            return Ok(None);
        };
        let Some(values) = self.values_of(place, entry) else {
            return Ok(None);
        };
        let [.., vars, _] = self.layout.offsets();
        for (var, word) in place.values.iter().zip(values) {
            self.words[vars + var] = word;
        }

        let mut rounds = entry.rounds()?;
        let is_as_deep = rounds.len() == place.rounds.len();
        for &(new, var) in place.rounds.iter() {
            let is_it = |it: &(usize, u64)| {
                is_as_deep || diff.as_ref().is_some_and(|diff| diff.pairs(it.0, new))
            };
            // A `repeat` that is new is in its last round.
            let left = rounds.iter().position(is_it).map(|at| rounds.remove(at).1);
            self.words[vars + var] = left.unwrap_or(1);
            if left.is_none() {
                self.note(
                    Change::Reset,
                    sequence.owner,
                    Key::Named(kind::STEP, sequence.steps[new]),
                );
            }
        }
        for (old, _) in rounds {
            self.note(
                Change::Dropped,
                sequence.owner,
                Key::Named(kind::STEP, &entry.id[old]),
            );
        }
        Ok(Some(place.node))
    }

    /// `None` if the names in the wait have come to mean other things.
    fn values_of(&mut self, place: &Place, entry: &Entry) -> Option<Vec<u64>> {
        let saved = entry.value.keys().filter(|it| it.starts_with(VALUE));
        (saved.count() == place.values.len()).then_some(())?;
        let values = place.values.iter().enumerate().map(|(position, &var)| {
            let (field, text) = entry
                .value
                .get(&format!("{VALUE}{position}"))?
                .split_once(' ')?;
            self.word_of(&self.layout.vars[var].ty, field, text).ok()
        });
        values.collect()
    }
}

/// Of a step's places, the one with the entry's clip, or else one with a clip that an edit brought.
fn place_at<'a>(sequence: &'a Sequence, at: Progress, entry: &Entry) -> Option<&'a Place> {
    let clip = entry.value.get(field::CLIP).map_or("", String::as_str);
    let was_named = |clip| {
        entry
            .id
            .iter()
            .any(|it| it.rsplit(' ').next() == Some(clip))
    };
    let places = sequence.places.iter().filter(|it| it.at == at);
    places.min_by_key(|it| (it.clip != clip, was_named(it.clip), it.clip.is_empty()))
}
