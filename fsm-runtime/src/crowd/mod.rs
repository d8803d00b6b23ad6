//! Many machines of one type, stored field by field.

mod asking;
mod columnar;
mod groups;
mod passes;
mod structs;
mod tables;
mod vectors;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

pub use asking::{AskingCrowd, Sifted, ask_crowd_in_turn, ask_crowd_in_vectors};
pub use columnar::{Columnar, LANES, Stored};
pub use fearless_simd::Level;
pub use passes::{Scratch, Sensing, tick_crowd_at, tick_crowd_in_vectors};
pub use structs::{tick_all, tick_all_at};
pub use tables::{Case, Decides, FastTick, ShapeTask, fall_back};
pub use vectors::PLANE;

/// Every field, for [`Stored::store`].
const ALL: u64 = u64::MAX;
/// A smaller crowd is ticked one by one.
const FEWEST_FOR_VECTORS: usize = 32;

/// Many machines of one type, stored in columns and ticked with vector instructions.
///
/// Each machine's module names its own as `Crowd`. A tick gives exactly what ticking each machine
/// would. Only [`push`](Self::push) allocates.
pub struct Crowd<M: Stored> {
    /// The lanes of the last one beyond `len` are never read.
    blocks: Vec<M::Block>,
    /// There once the crowd has been large enough for vectors.
    scratch: Option<Box<M::Scratch>>,
    len: usize,
}

impl<M: Stored> Crowd<M> {
    /// A crowd of none.
    #[must_use]
    pub const fn new() -> Self {
        Self {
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
        if self.len.is_multiple_of(LANES) {
            self.blocks.push(M::block_of(machine));
        }
        self.len += 1;
        if self.len == FEWEST_FOR_VECTORS {
            self.scratch.get_or_insert_default();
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
        self.blocks.truncate(self.len.div_ceil(LANES));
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
        self.check_index(index);
        M::load(&self.blocks[index / LANES], index % LANES)
    }

    /// Replaces a machine.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, machine: M) {
        self.check_index(index);
        machine.store(&mut self.blocks[index / LANES], index % LANES, ALL);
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

    #[inline]
    #[track_caller]
    fn check_lengths(&self, columns: &M::Columns<'_>) {
        for length in M::lengths(columns) {
            crate::machine::check_lengths(self.len, length);
        }
    }

    /// Runs a step on one machine.
    #[inline]
    #[track_caller]
    fn step<T>(&mut self, index: usize, step: impl FnOnce(&mut M) -> T) -> T {
        self.check_index(index);
        let block = &mut self.blocks[index / LANES];
        let mut machine = M::load(block, index % LANES);
        let result = step(&mut machine);
        machine.store(block, index % LANES, ALL);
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
    /// The actions come in the same order as from ticking the machines one by one.
    ///
    /// # Panics
    /// If a column's length is not the crowd's, before any machine is touched.
    #[inline]
    #[track_caller]
    pub fn tick(
        &mut self,
        dt: Duration,
        columns: M::Columns<'_>,
        act: impl FnMut(usize, M::Action),
    ) {
        self.check_lengths(&columns);
        M::tick_crowd(self, dt, columns, act);
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(len: usize, index: usize) -> ! {
    panic!("there are {len} enemies, so none has the index {index}")
}

/// [`Crowd::tick`] for a machine that has no fast tick.
#[inline]
pub fn tick_crowd_in_turn<M: Columnar>(
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    mut act: impl FnMut(usize, M::Action),
) {
    ask_crowd_in_turn(crowd, dt, columns, |index, machine, inputs| {
        let act = &mut act;
        machine.tick(dt, inputs, move |action| act(index, action));
    });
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
