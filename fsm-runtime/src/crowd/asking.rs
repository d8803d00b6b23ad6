//! A crowd of machines with queries.

use core::ops::{Deref, DerefMut, Range};
use core::time::Duration;

use super::{Crowd, Driven, Level, Part, Stored, tick_part_at};
use crate::{Asking, At};

/// A [`Crowd`] of machines with queries. Its steps take an `IndexedGame` in place of the closure,
/// and it has the other methods through `Deref`.
#[derive(Clone, Debug, PartialEq)]
pub struct AskingCrowd<M: Stored>(pub(crate) Crowd<M>);

/// A [`Part`] of an [`AskingCrowd`].
pub struct AskingPart<'a, M: Stored>(Part<'a, M>);

impl<M: Stored> AskingPart<'_, M> {
    /// [`Part::range`].
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.0.range()
    }

    /// [`Part::tick`]. `game` is an `IndexedGame`.
    #[inline]
    #[track_caller]
    pub fn tick<G: ?Sized>(&mut self, dt: Duration, columns: M::Columns<'_>, game: &mut G)
    where
        M: Driven<G>,
    {
        tick_part_at(Level::new, &mut self.0, dt, columns, game);
    }
}

impl<M: Stored> AskingCrowd<M> {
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
        M: Driven<G>,
    {
        AskingPart(self.0.whole()).tick(dt, columns, game);
    }

    /// [`Crowd::parts`].
    #[track_caller]
    pub fn parts(&mut self, count: usize) -> impl Iterator<Item = AskingPart<'_, M>> {
        self.0.parts(count).map(AskingPart)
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
