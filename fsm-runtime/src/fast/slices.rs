//! Ticks a slice of machines.

use core::time::Duration;

use super::{FastTick, Groups, QUIET, look_up};
use crate::Machine;
use crate::arith::{Micros, micros};

/// With fewer enemies, setting up the passes costs more than they save.
const FEWEST_FOR_PASSES: usize = 64;
/// A chunk of machines is copied to the stack, and takes at most this many bytes there.
const MOST_STACK: usize = 32 << 10;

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
        machine.tick(dt, inputs, |action| act(enemy, action));
    }
}

/// As [`tick_each`], but with no branch for each enemy that could be mispredicted.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all<M: FastTick>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    if machines.len() < FEWEST_FOR_PASSES || const { size_of::<M>() * 128 > MOST_STACK } {
        tick_each(machines, dt, inputs, act);
    } else if const { size_of::<M>() * 1024 > MOST_STACK } {
        in_passes::<M, 128>(machines, micros(dt), inputs, act);
    } else {
        in_passes::<M, 1024>(machines, micros(dt), inputs, act);
    }
}

#[inline]
#[track_caller]
pub(crate) fn check_lengths(enemies: usize, inputs: usize) {
    assert!(
        enemies == inputs,
        "there are {enemies} enemies, but inputs for {inputs}"
    );
}

#[inline(never)]
fn in_passes<M: FastTick, const N: usize>(
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    let mut before = [machines[0]; N];
    let mut busy = [0; N];
    let mut groups = Groups::<N>::new();
    for (chunk, (machines, inputs)) in machines.chunks_mut(N).zip(inputs.chunks(N)).enumerate() {
        before[..machines.len()].copy_from_slice(machines);
        let count = sense(machines, dt, inputs, &mut groups.outcomes, &mut busy);
        for &enemy in busy[..count].iter().rev() {
            groups.add::<M>(usize::from(enemy));
        }
        groups.drain(|enemy, outcome| {
            let machine = &mut machines[enemy];
            if outcome >= M::FIRST_TO_REWIND {
                machine.rewind(&before[enemy]);
            }
            machine.finish(outcome, dt, &inputs[enemy], |action| {
                act(chunk * N + enemy, action)
            });
        });
    }
}

/// Lists the enemies that are not quiet, and gives how many there are.
#[inline(never)]
fn sense<M: FastTick, const N: usize>(
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    outcomes: &mut [u8; N],
    busy: &mut [u16; N],
) -> usize {
    let mut count = 0;
    for (enemy, ((machine, inputs), outcome)) in
        machines.iter_mut().zip(inputs).zip(outcomes).enumerate()
    {
        let (row, atoms) = machine.sense(dt, inputs);
        *outcome = look_up::<M>(row, atoms);
        busy[count % N] = enemy as u16;
        count += usize::from(*outcome != QUIET);
    }
    count
}
