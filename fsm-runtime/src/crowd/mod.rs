//! Many machines of one type, stored field by field.

mod asking;
mod blocks;
mod groups;
mod part;
mod stored;
mod structs;
mod tables;
mod vectors;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

pub use asking::{AskingCrowd, AskingPart};
use blocks::Block;
pub use fearless_simd::Level;
pub use groups::CHUNK;
use groups::Scratch;
use part::Machines;
pub use part::{Part, tick_part_at};
pub use stored::{Columnar, LANES, Stored, take_bit};
pub use structs::{tick_all, tick_all_at};
pub use tables::{Driven, Page, ShapeTask, Tables};
pub use vectors::Plane;

/// Every field, for [`Stored::store`].
const ALL: u128 = u128::MAX;
/// A crowd goes into columns at this length, and back at half of it.
const FEWEST_FOR_VECTORS: usize = 64;

/// Many machines of one type, stored in columns and ticked with vector instructions.
///
/// Each machine's module names its own as `Crowd`. A tick gives exactly what ticking each machine
/// would. Only [`push`](Self::push) allocates.
pub struct Crowd<M: Stored> {
    /// All the machines while there are no blocks, and otherwise none.
    few: Vec<M>,
    /// The lanes of the last one beyond `len` mean nothing.
    blocks: Vec<Block<M>>,
    /// There once the crowd has had blocks.
    scratch: Option<Box<Scratch<M>>>,
    len: usize,
}

impl<M: Stored> Crowd<M> {
    /// A crowd of none.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            few: Vec::new(),
            blocks: Vec::new(),
            scratch: None,
            len: 0,
        }
    }

    /// How many machines it holds.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a machine, whose index is the length until now.
    pub fn push(&mut self, machine: M) {
        self.len += 1;
        let has_tables = size_of::<M::Planes>() > 0;
        if self.blocks.is_empty() && (self.len < FEWEST_FOR_VECTORS || !has_tables) {
            return self.few.push(machine);
        }
        if self.len > self.blocks.len() * LANES {
            self.blocks.push(Block::of(machine));
            self.scratch.get_or_insert_with(|| Box::new(Scratch::new()));
        }
        for (lane, earlier) in self.few.drain(..).enumerate() {
            self.blocks[0].set(lane, earlier);
        }
        self.set(self.len - 1, machine);
    }

    /// Removes a machine, and moves the last one to its index.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> M {
        let removed = self.get(index);
        self.set(index, self.get(self.len - 1));
        self.len -= 1;
        self.few.pop();
        self.blocks.truncate(self.len.div_ceil(LANES));
        if self.len < FEWEST_FOR_VECTORS / 2
            && let Some(block) = self.blocks.pop()
        {
            self.few.extend((0..self.len).map(|lane| block.get(lane)));
        }
        removed
    }

    /// A copy of a machine. Only the fields that the caller goes on to use are read.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn get(&self, index: usize) -> M {
        if let Some(machine) = self.few.get(index) {
            return *machine;
        }
        self.check_index(index);
        self.blocks[index / LANES].get(index % LANES)
    }

    /// Replaces a machine.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, machine: M) {
        self.step(index, |old| *old = machine);
    }

    /// Copies of the machines, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = M> {
        (0..self.len).map(|index| self.get(index))
    }

    #[inline]
    #[track_caller]
    fn check_index(&self, index: usize) {
        if index >= self.len {
            out_of_bounds(self.len, index);
        }
    }

    /// All of it as one part.
    #[doc(hidden)]
    #[inline]
    pub fn whole(&mut self) -> Part<'_, M> {
        let machines = match self.blocks.is_empty() {
            true => Machines::Few(&mut self.few),
            false => Machines::Many(&mut self.blocks, self.scratch.as_deref_mut()),
        };
        Part {
            machines,
            range: 0..self.len,
            crowd_len: self.len,
        }
    }

    /// Splits it into at most `count` parts of about equal length, in order, for threads to tick.
    /// Each but the last holds a multiple of 256 machines.
    ///
    /// # Panics
    /// If `count` is zero.
    #[track_caller]
    pub fn parts(&mut self, count: usize) -> impl Iterator<Item = Part<'_, M>> {
        assert!(count > 0, "a crowd cannot be split into no parts");
        let crowd_len = self.len;
        let blocks = crowd_len.div_ceil(LANES).div_ceil(count).max(1);
        let few = self.few.chunks_mut(blocks * LANES).map(Machines::Few);
        let many = self
            .blocks
            .chunks_mut(blocks)
            .map(|it| Machines::Many(it, None));
        let starts = (0..).step_by(blocks * LANES);
        few.chain(many)
            .zip(starts)
            .map(move |(machines, start)| Part {
                machines,
                range: start..crowd_len.min(start + blocks * LANES),
                crowd_len,
            })
    }

    /// Runs a step on one machine.
    #[inline]
    #[track_caller]
    fn step<T>(&mut self, index: usize, step: impl FnOnce(&mut M) -> T) -> T {
        if let Some(machine) = self.few.get_mut(index) {
            return step(machine);
        }
        self.check_index(index);
        let block = &mut self.blocks[index / LANES];
        let mut machine = block.get(index % LANES);
        let result = step(&mut machine);
        block.set(index % LANES, machine);
        result
    }
}

impl<M: Columnar> Crowd<M> {
    /// Sends one machine an event. True if any rule fired.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[track_caller]
    pub fn send(
        &mut self,
        index: usize,
        event: M::Event,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        self.step(index, |machine| machine.send(event, inputs, act))
    }

    /// [Stops](crate::Machine::stop) one machine, which stays in the crowd until it is removed.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[track_caller]
    pub fn stop(&mut self, index: usize, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.step(index, |machine| machine.stop(inputs, act));
    }

    /// Ticks every machine with the inputs at its index, which `act` is given too.
    ///
    /// A column of one value gives that to all. The actions come in the same order as from ticking
    /// the machines one by one.
    ///
    /// # Panics
    /// If a column's length is neither the crowd's nor one, before any machine is touched.
    #[inline]
    #[track_caller]
    pub fn tick(
        &mut self,
        dt: Duration,
        columns: M::Columns<'_>,
        act: impl FnMut(usize, M::Action),
    ) {
        self.whole().tick(dt, columns, act);
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(len: usize, index: usize) -> ! {
    panic!("there are {len} enemies, so none has the index {index}")
}

impl<M: Stored> Default for Crowd<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Stored> Clone for Crowd<M> {
    fn clone(&self) -> Self {
        self.iter().collect()
    }
}

impl<M: Stored + fmt::Debug> fmt::Debug for Crowd<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl<M: Stored + PartialEq> PartialEq for Crowd<M> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<M: Stored> Extend<M> for Crowd<M> {
    fn extend<I: IntoIterator<Item = M>>(&mut self, machines: I) {
        machines.into_iter().for_each(|machine| self.push(machine));
    }
}

impl<M: Stored> FromIterator<M> for Crowd<M> {
    fn from_iter<I: IntoIterator<Item = M>>(machines: I) -> Self {
        let mut crowd = Self::new();
        crowd.extend(machines);
        crowd
    }
}
