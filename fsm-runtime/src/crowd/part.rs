//! A run of a crowd's machines, which can be ticked beside the others.

use core::ops::Range;
use core::time::Duration;

use fearless_simd::Level;

use super::blocks::{self, Block};
use super::groups::Scratch;
use super::tables::Driven;
use super::{Columnar, Stored};

/// Some of a [`Crowd`](super::Crowd)'s machines, for one thread to tick.
pub struct Part<'a, M: Stored> {
    pub(super) machines: Machines<'a, M>,
    pub(super) range: Range<usize>,
    pub(super) crowd_len: usize,
}

pub(super) enum Machines<'a, M: Stored> {
    Few(&'a mut [M]),
    /// Without the crowd's scratch space, a tick clears some on the stack.
    Many(&'a mut [Block<M>], Option<&'a mut Scratch<M>>),
}

impl<M: Stored> Part<'_, M> {
    /// The indices of its machines in the crowd.
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }
}

impl<M: Columnar> Part<'_, M> {
    /// [`Crowd::tick`](super::Crowd::tick) for these machines. The columns and the indices are those
    /// of the whole crowd.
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
        M::tick_part(self, dt, columns, act);
    }
}

/// [`Part::tick`] with a chosen instruction set, which is asked for only if needed.
///
/// # Panics
/// As that does.
#[inline]
#[track_caller]
pub fn tick_part_at<M: Driven<G>, G: ?Sized>(
    level: impl FnOnce() -> Level,
    part: &mut Part<'_, M>,
    dt: Duration,
    columns: M::Columns<'_>,
    game: &mut G,
) {
    for length in M::lengths(&columns).into_iter().filter(|&it| it != 1) {
        crate::machine::check_lengths(part.crowd_len, length);
    }
    let start = part.range.start;
    match &mut part.machines {
        Machines::Few(machines) => {
            for (index, machine) in (start..).zip(&mut **machines) {
                machine.tick_for(dt, &M::inputs_of(&columns, index), game, index);
            }
        }
        Machines::Many(blocks, scratch) => {
            if const { !M::PAGES.is_empty() } {
                let (enemies, scratch) = (part.range.clone(), scratch.as_deref_mut());
                blocks::tick(level(), blocks, enemies, dt, &{ columns }, scratch, game);
            }
        }
    }
}
