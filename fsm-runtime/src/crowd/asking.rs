//! A crowd of machines with queries. Vector instructions find the enemies that have nothing to do,
//! and the rest take their ordinary tick in turn.

use core::ops::{Deref, DerefMut};
use core::time::Duration;

use fearless_simd::Level;

use super::groups::CHUNK;
use super::passes::sense_chunk;
use super::{ALL, Crowd, FEWEST_FOR_VECTORS, LANES, Sensing, Stored};
use crate::arith::micros;
use crate::{Asking, At};

/// A [`Crowd`] of machines with queries. Its steps take an `IndexedGame` in place of the closure,
/// and it has the other methods through `Deref`.
#[derive(Clone, Debug, PartialEq)]
pub struct AskingCrowd<M: Stored>(pub(crate) Crowd<M>);

/// A machine with queries that a crowd can tick.
pub trait Sifted: Stored {
    /// Has `tick` do at least each enemy for which more happens than sensing, in order.
    fn tick_crowd(
        crowd: &mut Crowd<Self>,
        dt: Duration,
        columns: Self::Columns<'_>,
        tick: impl FnMut(usize, &mut Self, &Self::Row),
    );
}

impl<M: Sifted> AskingCrowd<M> {
    /// A crowd of none.
    #[must_use]
    pub const fn new() -> Self {
        Self(Crowd::new())
    }

    /// [`Crowd::tick`]. Questions too come in the order of the enemies.
    #[inline]
    #[track_caller]
    pub fn tick<G: ?Sized>(&mut self, dt: Duration, columns: M::Columns<'_>, game: &mut G)
    where
        M: for<'a> Asking<At<'a, G>, Inputs = <M as Stored>::Row>,
    {
        self.0.check_lengths(&columns);
        M::tick_crowd(&mut self.0, dt, columns, |index, machine, inputs| {
            machine.tick(dt, inputs, &mut At(game, index));
        });
    }

    /// [`Crowd::send`].
    #[inline]
    #[track_caller]
    pub fn send<'a, G: ?Sized>(
        &mut self,
        index: usize,
        event: M::Event,
        inputs: &M::Inputs,
        game: &'a mut G,
    ) -> bool
    where
        M: Asking<At<'a, G>>,
    {
        self.0.step(index, |machine| {
            machine.send(event, inputs, &mut At(game, index))
        })
    }

    /// [`Crowd::stop`].
    #[track_caller]
    pub fn stop<'a, G: ?Sized>(&mut self, index: usize, inputs: &M::Inputs, game: &'a mut G)
    where
        M: Asking<At<'a, G>>,
    {
        self.0
            .step(index, |machine| machine.stop(inputs, &mut At(game, index)));
    }
}

/// [`Sifted::tick_crowd`] for a machine that has no tables.
#[inline]
pub fn ask_crowd_in_turn<M: Stored>(
    crowd: &mut Crowd<M>,
    _: Duration,
    columns: M::Columns<'_>,
    mut tick: impl FnMut(usize, &mut M, &M::Row),
) {
    let columns = M::window(&columns, 0, crowd.len);
    for index in 0..crowd.len {
        let block = &mut crowd.blocks[index / LANES];
        let mut machine = M::load(block, index % LANES);
        tick(index, &mut machine, &M::inputs_at(&columns, index));
        machine.store(block, index % LANES, ALL);
    }
}

/// The same for one that has.
#[inline]
pub fn ask_crowd_in_vectors<M: Sensing>(
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    mut tick: impl FnMut(usize, &mut M, &M::Row),
) {
    let Some(scratch) = crowd
        .scratch
        .as_mut()
        .filter(|_| crowd.len >= FEWEST_FOR_VECTORS)
    else {
        return ask_crowd_in_turn(crowd, dt, columns, tick);
    };
    let level = Level::new();
    for (chunk, blocks) in crowd.blocks.chunks_mut(CHUNK / LANES).enumerate() {
        let first = chunk * CHUNK;
        let len = CHUNK.min(crowd.len - first);
        let columns = M::window(&columns, first, len);
        sense_chunk(level, blocks, len, micros(dt), columns, scratch);
        let count = scratch.list_busy(level, len);
        for &enemy in &scratch.groups.busy[..count] {
            let enemy = usize::from(enemy);
            let block = &mut blocks[enemy / LANES];
            let mut machine = M::load(block, enemy % LANES);
            machine.restore(&scratch.before, enemy);
            tick(first + enemy, &mut machine, &M::inputs_at(&columns, enemy));
            machine.store(block, enemy % LANES, ALL);
        }
    }
}

impl<M: Stored> Deref for AskingCrowd<M> {
    type Target = Crowd<M>;

    fn deref(&self) -> &Crowd<M> {
        &self.0
    }
}

impl<M: Stored> DerefMut for AskingCrowd<M> {
    fn deref_mut(&mut self) -> &mut Crowd<M> {
        &mut self.0
    }
}

impl<M: Stored> Default for AskingCrowd<M> {
    fn default() -> Self {
        Self(Crowd::new())
    }
}

impl<M: Stored> Extend<M> for AskingCrowd<M> {
    fn extend<I: IntoIterator<Item = M>>(&mut self, machines: I) {
        self.0.extend(machines);
    }
}

impl<M: Stored> FromIterator<M> for AskingCrowd<M> {
    fn from_iter<I: IntoIterator<Item = M>>(machines: I) -> Self {
        Self(Crowd::from_iter(machines))
    }
}
