//! One enemy on the interpreter. It sees only words, so it is compiled once for all machines.

use std::boxed::Box;
use std::cell::RefCell;
use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use fsm_dsl::interpret::{Entry, Happening, Instance};
use fsm_dsl::model::{Signal, Value};
use fsm_dsl::program::Note;
use fsm_layout::Layout;
use index_vec::Idx;
use smallvec::SmallVec;

use super::revision::Revision;
use super::shared::Shared;
use super::words::value;
use crate::arith;
use crate::snapshot::{Change, Mismatch, capture, restore};
use crate::trace::{Move, Step, Watching};

/// The game. Actions and queries go by their positions among those compiled.
pub(super) trait Outside {
    fn act(&mut self, action: usize, payload: &[u64]);
    fn ask(&mut self, query: usize, arguments: &[u64]) -> u64;
    /// Whether the values of a host type that have these handles are equal.
    fn same_host(&self, left: u32, right: u32) -> bool;
}

#[derive(Clone)]
pub(super) struct Enemy {
    pub shared: Arc<Shared>,
    pub revision: Arc<Revision>,
    pub instance: Instance,
    pub restart: Option<Box<Mismatch>>,
    pub changes: Vec<Change>,
}

impl Enemy {
    pub fn new(shared: Arc<Shared>, seed: u64) -> Self {
        let revision = shared.revision();
        let instance = revision.instance(&revision.new_words(seed));
        Self {
            shared,
            revision,
            instance,
            restart: None,
            changes: Vec::new(),
        }
    }

    /// Takes on the state that another version of the machine was in, or else starts again.
    pub fn adopt(&mut self, layout: &Layout, words: &[u64]) {
        let mut new = self.revision.new_words(0);
        let [.., chance] = self.revision.layout.offsets();
        new[chance] = self.instance.chance.state();

        // A value of a host type stays where it is, so its type and its word stand for it.
        let mut keep = |rust: &str, text: &str| {
            let word = text.rsplit_once(' ').filter(|(old, _)| *old == rust);
            (word.and_then(|(_, word)| word.parse().ok()))
                .ok_or_else(|| String::from("its type has changed"))
        };
        let carried = capture(layout, words, &|rust, word| Ok(format!("{rust} {word}")))
            .and_then(|entries| restore(&self.revision.layout, &entries, new.clone(), &mut keep));
        let (words, changes) = carried.unwrap_or_else(|mismatch| {
            self.restart = Some(Box::new(mismatch));
            (new, Vec::new())
        });
        self.changes.extend(changes);
        self.instance = self.revision.instance(&words);
    }

    #[inline]
    pub fn is_behind(&self) -> bool {
        self.revision.number != self.shared.revision_number()
    }

    /// Moves to the latest revision. Gives the clips to play: those that the edit has made current.
    #[cold]
    pub fn catch_up(&mut self) -> Vec<usize> {
        let (before, words) = (self.clips(), self.revision.words(&self.instance));
        let old = std::mem::replace(&mut self.revision, self.shared.revision());
        self.adopt(&old.layout, &words);
        let mut clips = self.clips();
        clips.retain(|clip| self.instance.has_started() && !before.contains(clip));
        clips
    }

    pub fn active(&self) -> Vec<&'static str> {
        let states = self.instance.active(&self.revision.program).into_iter();
        states
            .map(|state| self.revision.layout.nodes[state.index()].name)
            .collect()
    }

    /// The current clip of each layer that has one, by its position among those compiled.
    pub fn clips(&self) -> Vec<usize> {
        let clips = self.instance.clips(&self.revision.program).into_iter();
        clips.map(|clip| self.revision.wiring.clips[clip]).collect()
    }

    /// An event is the position of a compiled one, and its payload.
    pub fn step(
        &mut self,
        step: Step<(usize, Vec<u64>)>,
        inputs: &[u64],
        outside: &mut dyn Outside,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        let (revision, instance) = (&*self.revision, &mut self.instance);
        let (program, wiring) = (&*revision.program, &revision.wiring);
        let mut values = SmallVec::<[Value; 16]>::new();
        values.extend(
            wiring
                .inputs
                .iter()
                .map(|&(position, ty)| value(ty, inputs[position])),
        );
        let signal = match &step {
            Step::Send((event, payload)) => revision.signal(*event, payload),
            _ => None,
        };
        let outside = RefCell::new(outside);
        let play = self.shared.compiled.ports.actions.len();
        let mut follower = observe.map(|observe| Follower {
            layout: &revision.layout,
            cursors: revision.words(instance),
            watching: Watching::new(&revision.layout, observe),
        });
        let observe = &mut |happening: Happening| match (happening, &mut follower) {
            (Happening::Called(action, payload), _) => {
                outside
                    .borrow_mut()
                    .act(wiring.actions[action], &words(payload));
            }
            (Happening::Asked(query, arguments, answer), _) => {
                let word = outside
                    .borrow_mut()
                    .ask(wiring.queries[query], &words(arguments));
                answer.set(value(program.machine.queries[query].ty, word));
            }
            (Happening::Played(clip), _) => {
                outside.borrow_mut().act(play, &[wiring.clips[clip] as u64])
            }
            (_, Some(follower)) => follower.follow(happening),
            (_, None) => {}
        };

        let entry = match step {
            Step::Start => Entry::Start,
            Step::Stop => Entry::Stop,
            Step::Tick(dt) => Entry::Tick(arith::micros(dt)),
            Step::Send(_) => Entry::Send(signal.as_ref()),
        };
        let same_host = &|left, right| outside.borrow().same_host(left, right);
        instance.step(program, entry, &values, same_host, observe)
    }
}

#[inline]
fn words(values: &[Value]) -> SmallVec<[u64; 8]> {
    let mut words = SmallVec::new();
    values.iter().for_each(|value| words.push(value.word()));
    words
}

impl Revision {
    fn signal(&self, event: usize, payload: &[u64]) -> Option<Signal> {
        let Some(&event) = self.wiring.events.get(event) else {
            return self.wiring.clip_ends[payload[0] as usize].map(Signal::AnimEnd);
        };
        let fields = self.program.machine.events[event?]
            .fields
            .iter()
            .zip(payload);
        let values = fields.map(|(field, &word)| value(field.ty, word));
        Some(Signal::Event(event?, values.collect()))
    }
}

/// Keeps its own cursors, since the interpreter's are out of reach during a step.
struct Follower<'a> {
    layout: &'a Layout,
    cursors: Vec<u64>,
    watching: Watching<'a>,
}

impl Follower<'_> {
    fn follow(&mut self, happening: Happening) {
        let nodes = &self.layout.nodes;
        let (state, innermost) = match happening {
            Happening::Entered(state) => (state, Some(state.index())),
            Happening::Exited(state) => (
                state,
                nodes[state.index()].parent.filter(|&it| nodes[it].is_state),
            ),
            Happening::Noted(Note::Fired(rule)) => {
                return self.watching.leave(rule.index(), self.cursors.clone());
            }
            Happening::Noted(Note::Took(arm)) => return self.watching.take(arm.index()),
            Happening::Noted(Note::Held(_)) => return self.watching.hold(),
            Happening::Noted(Note::Arrived(target)) => {
                return self.watching.arrive(target.index(), &self.cursors);
            }
            _ => return,
        };
        if let Some(region) = nodes[state.index()].region {
            self.cursors[region] = innermost.map_or(0, |node| self.layout.word_for(node));
        }
    }
}
