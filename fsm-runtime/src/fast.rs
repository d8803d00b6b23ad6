//! What the generated `tick` and `tick_all` run on. Not for games to use.

use core::time::Duration;

use crate::Machine;
#[cfg(feature = "crowd")]
pub use crate::crowd::{
    Case, FastTick, LANES, Level, PLANE, Scratch, Sensing, ShapeTask, fall_back, tick_all,
    tick_all_at, tick_crowd_at, tick_crowd_in_turn, tick_crowd_in_vectors,
};

/// Ticks each machine in turn.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_each<M: Machine>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    for (enemy, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
        let act = &mut act;
        machine.tick(dt, inputs, move |action| act(enemy, action));
    }
}

#[inline]
#[track_caller]
pub(crate) fn check_lengths(enemies: usize, inputs: usize) {
    if enemies != inputs {
        unequal(enemies, inputs);
    }
}

#[cold]
#[track_caller]
fn unequal(enemies: usize, inputs: usize) -> ! {
    panic!("there are {enemies} enemies, but inputs for {inputs}")
}

/// Sets `place` to `value` if `condition` is true, without a branch.
#[inline(always)]
pub fn set_if<T: Copy>(condition: bool, place: &mut T, value: T) {
    *place = core::hint::select_unpredictable(condition, value, *place);
}

/// When a condition ends the idleness of a state.
#[derive(Clone, Copy)]
pub enum Wake {
    /// When it is false.
    IfFalse,
    /// When it is true.
    IfTrue,
    /// The state does not look at it.
    Never,
}

impl Wake {
    /// Whether the state stays idle. It is one comparison, whichever this is.
    #[inline(always)]
    #[must_use]
    pub const fn ignores(self, condition: bool) -> bool {
        self as u8 != condition as u8
    }
}
