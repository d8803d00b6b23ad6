//! The names and shape of a machine, for traces, saves and reloads to go by.
//!
//! Generated code holds these as `static`s, and a reloaded machine builds its own. `T` is the type
//! of text. Each table follows the order of the machine's text, and a `usize` is a position in one.

#![no_std]
#![deny(missing_docs)]

extern crate alloc;

mod situation;

pub use alloc::borrow::Cow;
pub use situation::Situation;

/// A table.
pub type Table<T> = Cow<'static, [T]>;

/// What [`Layout`] can hold text as.
pub trait Text: Clone + 'static {}

impl<T: Clone + 'static> Text for T {}

/// One version of one machine.
///
/// Its storage is a row of words: a cursor for each region, then the memories, cells, flags, latches
/// and vars, and last the state of chance. A cursor or memory is zero for no node, and otherwise
/// a position in its region, counted from one.
#[derive(Clone, Debug)]
pub struct Layout<T: Text = &'static str> {
    /// Its name.
    pub name: T,
    /// The files that its text stands in; its own is the first.
    pub files: Table<T>,
    /// The machine itself, then its states and regions, each before all that is inside it.
    pub nodes: Table<Node<T>>,
    /// The nodes that each cursor can be on.
    pub regions: Table<Table<usize>>,
    /// The rules.
    pub rules: Table<Rule<T>>,
    /// The arms of its choices, `pick`s and `best`s.
    pub arms: Table<Arm<T>>,
    /// The sequences, in the order of their owners.
    pub sequences: Table<Sequence<T>>,
    /// The rules that keep time.
    pub timed_rules: Table<TimedRule<T>>,
    /// The node that each memory is for.
    pub memories: Table<usize>,
    /// The clocks, waits and cooldowns.
    pub timers: Table<Timer<T>>,
    /// How many cells they share.
    pub cells: usize,
    /// The stored bits: the machine's own, and the notes that `after` rules have fired.
    pub flags: Table<Flag<T>>,
    /// How many bits they share.
    pub bits: usize,
    /// The names of the latches.
    pub latches: Table<T>,
    /// The vars.
    pub vars: Table<Var<T>>,
    /// Those that are `pub`.
    pub public_vars: Table<usize>,
    /// Its own queries in its [`Ports`] that have no default.
    pub needs_answer: Table<usize>,
    /// Each name in a `#[was(..)]`, after what has it.
    pub former_names: Table<(Renamed<T>, T)>,
    /// Whether it draws on chance.
    pub uses_chance: bool,
    /// The inputs, events and clips in its [`Ports`] that only others of its family have.
    pub foreign: [Table<usize>; 3],
}

/// What passes between the game and a machine, or any member of a family.
#[derive(Clone, Debug)]
pub struct Ports<T: Text = &'static str> {
    /// The inputs.
    pub inputs: Table<Slot<T>>,
    /// The events.
    pub events: Table<Message<T>>,
    /// The actions.
    pub actions: Table<Message<T>>,
    /// The queries.
    pub queries: Table<Query<T>>,
    /// The clips.
    pub clips: Table<Clip<T>>,
}

/// The name of a clip, then whether it loops and its layer, which is empty for the base layer.
pub type Clip<T = &'static str> = (T, (bool, T));

/// A name and the type of its value.
pub type Slot<T = &'static str> = (T, Type<T>);

/// The name and payload of an event or an action.
pub type Message<T = &'static str> = (T, Table<Slot<T>>);

/// The name of a query, then its parameters and the type of its answer.
pub type Query<T = &'static str> = (T, (Table<Slot<T>>, Type<T>));

/// A type of the language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type<T: Text = &'static str> {
    /// `bool`.
    Bool,
    /// `i32`.
    Int,
    /// `f32`.
    Float,
    /// `duration`.
    Duration,
    /// An enum's name, and each variant with the number written for it.
    Enum(T, Table<(T, Option<i32>)>),
    /// A host type's Rust, without needless spaces.
    Host(T),
}

/// The machine itself, a state, a region, or a [`Place`] in a sequence.
#[derive(Clone, Copy, Debug)]
pub struct Node<T = &'static str> {
    /// Its name as users see it: `Slash.Cut`, if there is another `Cut`. A place has its parent's.
    pub name: T,
    /// Whether it is a state or a place, and so the only active child of its parent.
    pub is_state: bool,
    /// Whether it is a place.
    pub is_place: bool,
    /// The node that holds it.
    pub parent: Option<usize>,
    /// Its initial child state, if it has child states.
    pub initial: Option<usize>,
    /// The cursor that says whether it is active; `None` for a machine that holds regions.
    pub region: Option<usize>,
}

/// A rule.
#[derive(Clone, Copy, Debug)]
pub struct Rule<T = &'static str> {
    /// The node that it belongs to.
    pub node: usize,
    /// As written, on one line and without its block.
    pub text: T,
    /// Its file.
    pub file: usize,
    /// Its first line, from 1.
    pub line: usize,
}

/// An arm of a choice, a `pick` or a `best`.
#[derive(Clone, Copy, Debug)]
pub struct Arm<T = &'static str> {
    /// As written, on one line and without its block.
    pub text: T,
    /// Its file.
    pub file: usize,
    /// Its first line, from 1.
    pub line: usize,
}

/// A `do`. Its steps have no names, so saves know a place in it by the steps around that.
#[derive(Clone, Debug)]
pub struct Sequence<T: Text = &'static str> {
    /// The node that it stands in.
    pub owner: usize,
    /// Each step as written, on one line. One with a block is its head, its steps and then `}`.
    pub steps: Table<T>,
    /// Where a cursor or memory can be in it.
    pub places: Table<Place<T>>,
}

/// Where a [`Sequence`] can be. A step has one for each clip that it can be reached with.
#[derive(Clone, Debug)]
pub struct Place<T: Text = &'static str> {
    /// Its node.
    pub node: usize,
    /// How far it has come.
    pub at: Progress,
    /// Its clip; empty if it has none.
    pub clip: T,
    /// Each `repeat` around it, outermost first: the step, and the var with the rounds left.
    pub rounds: Table<(usize, usize)>,
    /// The vars that hold what its wait reads of the steps before it, in the order read.
    pub values: Table<usize>,
}

/// How far a [`Sequence`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// It begins at the machine's next step.
    Start,
    /// To this one of its steps.
    Step(usize),
    /// It has ended.
    End,
}

/// A var, declared or not.
#[derive(Clone, Debug)]
pub struct Var<T: Text = &'static str> {
    /// The node that it belongs to.
    pub owner: usize,
    /// Its name there.
    pub name: T,
    /// Its type.
    pub ty: Type<T>,
    /// What it is for.
    pub role: VarRole<T>,
}

/// What a [`Var`] is for.
#[derive(Clone, Copy, Debug)]
pub enum VarRole<T = &'static str> {
    /// It is written in the text.
    Declared,
    /// Some [`Place`]s keep a count or a value in it.
    Sequence,
    /// It is the `streak` or `missed` of an arm, which saves know by: the head of its rule or the
    /// name of its choice, its target's own name, and its text.
    Tally([T; 3]),
}

/// An `after`, an `every` or a `when .. for`. It has no name, so saves know it by all of this.
#[derive(Clone, Copy, Debug)]
pub struct TimedRule<T = &'static str> {
    /// The node that it belongs to.
    pub owner: usize,
    /// `after`, `every` or `when`.
    pub keyword: T,
    /// Its wait, or the D of `when C for D`.
    pub wait: T,
    /// Its guard, or that C; empty if it has none.
    pub condition: T,
    /// Its target and its block.
    pub effect: T,
    /// What the effect leads to, calls, assigns, starts and raises, with spaces between.
    pub subjects: T,
    /// Its wait, or the middle of its range, in a new machine with the default inputs.
    pub usual_wait: u64,
    /// What saves of format 1 know it by: its text, without what formatting can change.
    pub source: T,
}

/// What a save calls a timer or a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<T = &'static str> {
    /// Its kind, such as `cooldown`, and its name, which is empty if its owner has only one.
    Named(T, T),
    /// It is part of this one of [`Layout::timed_rules`].
    Rule(usize),
}

/// Something that has a former name.
#[derive(Clone, Copy, Debug)]
pub enum Renamed<T = &'static str> {
    /// The machine itself, a state or a region.
    Node(usize),
    /// A var, latch or cooldown, by the node that it belongs to and its name there.
    Value(usize, T),
    /// A variant, by the name of its enum and its own.
    Variant(T, T),
}

/// A clock, wait or cooldown.
#[derive(Clone, Copy, Debug)]
pub struct Timer<T = &'static str> {
    /// What a save calls it.
    pub key: Key<T>,
    /// It has a value only while this node is active.
    pub owner: usize,
    /// Where it is stored.
    pub cell: usize,
    /// Whether it measures time gone by, and not time left.
    pub is_clock: bool,
    /// The most that its cell holds for it. A clock counts down from here.
    pub most: u64,
}

/// A stored bit, which is false at first.
#[derive(Clone, Copy, Debug)]
pub struct Flag<T = &'static str> {
    /// What a save calls it.
    pub key: Key<T>,
    /// It has a value only while this node is active.
    pub owner: usize,
    /// Where it is stored.
    pub bit: usize,
}

impl<T: Text> Layout<T> {
    /// A node, its parent, and so on up to the machine itself.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The sequence that stands in a node.
    pub fn sequence_of(&self, owner: usize) -> Option<&Sequence<T>> {
        let found = self.sequences.binary_search_by_key(&owner, |it| it.owner);
        found.ok().map(|at| &self.sequences[at])
    }

    /// The place that a node is, and its sequence.
    pub fn place(&self, node: usize) -> Option<(&Sequence<T>, &Place<T>)> {
        let sequence = self.sequence_of(self.nodes[node].parent?)?;
        Some((sequence, sequence.places.iter().find(|it| it.node == node)?))
    }

    /// The node that a region's cursor or memory is on.
    pub fn node_at(&self, region: usize, word: u64) -> Option<usize> {
        Some(self.regions[region][word.checked_sub(1)? as usize])
    }

    /// The cursor or memory that is on a node.
    pub fn word_for(&self, node: usize) -> u64 {
        let region = self.nodes[node].region.map(|region| &self.regions[region]);
        region.map_or(0, |nodes| nodes.partition_point(|it| *it <= node) as u64)
    }

    /// Where the memories, cells, flags, latches, vars and chance start among the words.
    pub fn offsets(&self) -> [usize; 6] {
        let mut offset = 0;
        let (regions, memories) = (self.regions.len(), self.memories.len());
        let (latches, vars) = (self.latches.len(), self.vars.len());
        [regions, memories, self.cells, self.bits, latches, vars].map(|count| {
            offset += count;
            offset
        })
    }
}
