//! The tables that `fsm!` prints for `tick_all` and `Crowd`.

use super::{Columnar, Stored};
use crate::arith::Micros;

/// The outcome of a tick in which nothing happens but sensing.
pub(crate) const QUIET: u8 = 0;

/// `(care, want, outcome)`: gives the outcome if `atoms & care == want`.
pub type Case = (u32, u32, u8);

/// The opening of a tick that does not jump on the state: it senses, and looks up an outcome.
pub trait Decides: Stored + 'static {
    /// How many conditions decide the outcome.
    const ATOMS: u32;
    /// How many cases each class has.
    const WIDTH: usize;
    /// The class of each row of active states. Empty if each row is a class.
    const CLASSES: &'static [u8];
    /// Class after class. The first case that matches decides, and the last matches anything.
    const CASES: &'static [Case];

    /// Advances timers and latches, and gives the row of the active states and the atoms.
    fn sense(&mut self, dt: Micros, inputs: &Self::Row) -> (u8, u32);
}

/// The rest of such a tick, which goes by the outcome.
pub trait FastTick: Decides + Columnar {
    /// For each outcome, its shape: which of at most 64 pieces of code finishes it.
    const SHAPES: &'static [u8];
    /// A bit for each shape whose actions are not known from the outcome alone.
    const IN_TURN: u64;
    /// For each outcome of any other shape, all its actions.
    const ACTIONS: &'static [&'static [Self::Action]];
    /// The shapes from this one on start from the machine as it was before sensing.
    const FIRST_TO_REWIND: u8;
    /// Whether [`idle`](Self::idle) can give true.
    const HAS_IDLE_TEST: bool = false;

    /// Does the whole tick and gives true, if a quick test shows that only time passes in it.
    #[inline(always)]
    fn idle(&mut self, _dt: Micros, _inputs: &Self::Inputs) -> bool {
        false
    }

    /// Runs the task for the shape of an outcome that is not quiet.
    fn by_shape(outcome: u8, task: impl ShapeTask) -> bool;

    /// The rest of a tick whose outcome has this shape. True if anything moved.
    fn finish<const SHAPE: u8>(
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

/// Work that is compiled once for each shape.
pub trait ShapeTask {
    /// Does it.
    fn run<const SHAPE: u8>(self) -> bool;
}

/// [`FastTick::ordinary_tick`], kept out of the caller's loop. It works on copies, so that the
/// caller's can stay in registers.
#[inline(always)]
pub fn fall_back<M: FastTick>(
    machine: &mut M,
    dt: Micros,
    inputs: &M::Inputs,
    mut act: impl FnMut(M::Action),
) -> bool {
    let mut copy = *machine;
    let moved = out_of_line(&mut copy, dt, &{ *inputs }, &mut act);
    *machine = copy;
    moved
}

#[cold]
#[inline(never)]
fn out_of_line<M: FastTick>(
    machine: &mut M,
    dt: Micros,
    inputs: &M::Inputs,
    act: &mut dyn FnMut(M::Action),
) -> bool {
    machine.ordinary_tick(dt, inputs, act)
}

#[inline(always)]
pub(crate) fn look_up<M: Decides>(row: u8, atoms: u32) -> u8 {
    let class = usize::from(if const { M::CLASSES.is_empty() } {
        row
    } else {
        M::CLASSES[usize::from(row)]
    });
    let cases = &M::CASES[class * M::WIDTH..][..M::WIDTH];
    // As bits, since the compiler turns a chain of selects back into branches.
    let mut matches = 1_u32 << (M::WIDTH - 1);
    for (position, &(care, want, _)) in cases[..M::WIDTH - 1].iter().enumerate() {
        matches |= u32::from(atoms & care == want) << position;
    }
    cases[matches.trailing_zeros() as usize].2
}
