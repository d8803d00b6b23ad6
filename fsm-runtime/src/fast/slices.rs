//! Ticks a slice of machines.

use core::time::Duration;

use super::groups::{CHUNK, Finisher, Groups};
use super::{FastTick, QUIET, look_up};
use crate::Machine;
use crate::arith::{Micros, micros};

/// A chunk of machines is copied to the stack, and takes at most this many bytes there.
const MOST_STACK: usize = 64 << 10;
/// With fewer enemies, setting up the passes costs more than they save.
const FEWEST_FOR_PASSES: usize = 512;
/// How many enemies at the start of a chunk stand for all of it.
const SAMPLE: usize = 16;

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

/// As [`tick_each`], but where many enemies are busy, with no branch for each that could be
/// mispredicted. It needs no vector instructions.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all_portably<M: FastTick>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    let can_pay = const { M::IS_FAST_ALONE && size_of::<M>() * CHUNK <= MOST_STACK };
    if can_pay && machines.len() >= FEWEST_FOR_PASSES {
        in_passes(machines, dt, inputs, act);
    } else {
        tick_each(machines, dt, inputs, act);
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

/// Whether the first enemies are nearly all in the same states, so that a `match` is predicted.
#[cfg(feature = "crowd")]
#[inline]
pub(crate) fn is_uniform<M: FastTick>(machines: &[M], inputs: &M::Inputs) -> bool {
    let row = |machine: &M| { *machine }.sense(0, inputs).0;
    let pairs = machines.windows(2).take(SAMPLE);
    pairs.filter(|pair| row(&pair[0]) != row(&pair[1])).count() <= SAMPLE / 4
}

/// Whether so many of the first enemies are busy that a branch on it would often be mispredicted.
#[inline]
pub(crate) fn is_lively<M: FastTick>(machines: &[M], dt: Micros, inputs: &[M::Inputs]) -> bool {
    let sample = machines.iter().zip(inputs).take(2 * SAMPLE);
    let busy = sample.filter(|&(&(mut machine), inputs)| {
        let (row, atoms) = machine.sense(dt, inputs);
        look_up::<M>(row, atoms) != QUIET
    });
    busy.count() > SAMPLE / 4
}

#[inline(never)]
fn in_passes<M: FastTick>(
    machines: &mut [M],
    duration: Duration,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    let dt = micros(duration);
    let mut room = None;
    let chunks = machines.chunks_mut(CHUNK).zip(inputs.chunks(CHUNK));
    for (chunk, (machines, inputs)) in chunks.enumerate() {
        let start = chunk * CHUNK;
        if !is_lively(machines, dt, inputs) {
            tick_from(start, machines, duration, inputs, &mut act);
            continue;
        }
        let (before, groups) = room.get_or_insert_with(|| ([machines[0]; CHUNK], Groups::new()));
        before[..machines.len()].copy_from_slice(machines);
        let count = sense(machines, dt, inputs, groups);
        groups.link::<M>(count);
        let rewind = |machine: &mut M, enemy: usize| machine.rewind(&before[enemy]);
        groups.drain(
            &Slices::<M, _> { dt, inputs, rewind },
            machines,
            start,
            &mut act,
        );
    }
}

/// [`tick_each`] for a chunk whose first enemy has the index `start`.
#[inline(never)]
pub(crate) fn tick_from<M: Machine>(
    start: usize,
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: &mut impl FnMut(usize, M::Action),
) {
    tick_each(machines, dt, inputs, move |enemy, action| {
        act(start + enemy, action)
    });
}

/// Lists the enemies that are not quiet, and gives how many there are.
#[inline(never)]
fn sense<M: FastTick>(
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    groups: &mut Groups,
) -> usize {
    let mut count = 0;
    let enemies = machines.iter_mut().zip(inputs).zip(&mut groups.outcomes);
    for (enemy, ((machine, inputs), outcome)) in enemies.enumerate() {
        let (row, atoms) = machine.sense(dt, inputs);
        *outcome = look_up::<M>(row, atoms);
        let is_busy = *outcome != QUIET;
        groups.busy[count % CHUNK] = enemy as u16;
        count += usize::from(is_busy);
    }
    count
}

/// Finishes a slice of machines that have sensed.
pub(crate) struct Slices<'a, M: FastTick, R> {
    pub dt: Micros,
    pub inputs: &'a [M::Inputs],
    /// Puts back what sensing changed in the machine at an index.
    pub rewind: R,
}

impl<M: FastTick, R: Fn(&mut M, usize)> Finisher for Slices<'_, M, R> {
    type Machine = M;
    type Store = [M];

    #[inline(always)]
    fn count(&self) -> usize {
        self.inputs.len()
    }

    #[inline(always)]
    fn finish<const SHAPE: u8>(
        &self,
        machines: &mut [M],
        enemy: usize,
        outcome: u8,
        act: impl FnMut(M::Action),
    ) {
        let machine = &mut machines[enemy];
        if const { SHAPE >= M::FIRST_TO_REWIND } {
            (self.rewind)(machine, enemy);
        }
        machine.finish::<SHAPE>(outcome, self.dt, &self.inputs[enemy], act);
    }
}
