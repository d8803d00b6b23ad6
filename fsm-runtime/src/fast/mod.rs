//! What the generated `tick` and `tick_all` run on. Not for games to use.

mod groups;
mod slices;

pub(crate) use groups::Groups;
pub use slices::{tick_all, tick_each};
#[cfg(feature = "crowd")]
pub(crate) use {groups::bits, slices::check_lengths};

#[cfg(feature = "crowd")]
pub use crate::crowd::{LANES, tick_crowd_in_turn, tick_crowd_in_vectors};

use crate::Machine;
use crate::arith::Micros;

/// The outcome of a tick in which nothing happens but sensing.
pub(crate) const QUIET: u8 = 0;

/// `(care, want, outcome)`: gives the outcome if `atoms & care == want`.
pub type Case = (u32, u32, u8);

/// A tick that does not jump on the state: it senses, looks up an outcome, and finishes by that.
pub trait FastTick: Machine + Copy {
    /// How many conditions decide the outcome.
    const ATOMS: u32;
    /// How many cases each row has.
    const WIDTH: usize;
    /// Row after row. The first case that matches decides, and a row's last matches anything.
    const CASES: &'static [Case];
    /// What the cases give, at `row << ATOMS | atoms`. Empty if that would be too long.
    const TABLE: &'static [u8];
    /// For each outcome, which of at most 64 pieces of code finishes it.
    const SHAPES: &'static [u8];
    /// The outcomes from this one on are finished from the machine as it was before sensing.
    const FIRST_TO_REWIND: u8;

    /// Advances timers and latches, and gives the row of the active states and the atoms.
    fn sense(&mut self, dt: Micros, inputs: &Self::Inputs) -> (u8, u32);

    /// Undoes [`sense`](Self::sense).
    fn rewind(&mut self, before: &Self);

    /// The rest of a tick that is not quiet. True if anything moved.
    fn finish(
        &mut self,
        outcome: u8,
        dt: Micros,
        inputs: &Self::Inputs,
        act: impl FnMut(Self::Action),
    ) -> bool;

    /// A whole tick, by `match`.
    fn ordinary_tick(
        &mut self,
        dt: Micros,
        inputs: &Self::Inputs,
        act: &mut dyn FnMut(Self::Action),
    ) -> bool;
}

/// One tick of one machine.
#[inline(always)]
pub fn tick<M: FastTick>(
    machine: &mut M,
    dt: Micros,
    inputs: &M::Inputs,
    act: impl FnMut(M::Action),
) -> bool {
    let before = *machine;
    let (row, atoms) = machine.sense(dt, inputs);
    let outcome = look_up::<M>(row, atoms);
    if outcome == QUIET {
        return false;
    }
    if outcome >= M::FIRST_TO_REWIND {
        machine.rewind(&before);
    }
    machine.finish(outcome, dt, inputs, act)
}

/// [`FastTick::ordinary_tick`], kept out of the caller's loop.
#[cold]
#[inline(never)]
pub fn fall_back<M: FastTick>(
    machine: &mut M,
    dt: Micros,
    inputs: &M::Inputs,
    mut act: impl FnMut(M::Action),
) -> bool {
    machine.ordinary_tick(dt, inputs, &mut act)
}

/// Sets `place` to `value` if `condition` is true, without a branch.
#[inline(always)]
pub fn set_if<T: Copy>(condition: bool, place: &mut T, value: T) {
    *place = core::hint::select_unpredictable(condition, value, *place);
}

#[inline(always)]
pub(crate) fn look_up<M: FastTick>(row: u8, atoms: u32) -> u8 {
    let row = usize::from(row);
    if const { !M::TABLE.is_empty() } {
        return M::TABLE[(row << M::ATOMS) + atoms as usize];
    }
    let cases = &M::CASES[row * M::WIDTH..][..M::WIDTH];
    cases.iter().rfold(QUIET, |later, &(care, want, outcome)| {
        core::hint::select_unpredictable(atoms & care == want, outcome, later)
    })
}
