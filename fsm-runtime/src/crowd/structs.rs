//! `tick_all` with vector instructions: a crowd's passes, over slices of structs.

use core::slice;
use core::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use super::FastTick;
use super::groups::{CHUNK, Finisher};
use super::{Scratch, Sensing};
use crate::Machine;
use crate::arith::{Micros, micros};
use crate::machine::{check_lengths, tick_each};

/// How many enemies at the start of a chunk stand for all of it.
const SAMPLE: usize = 16;
/// With fewer enemies, clearing the scratch space costs more than the passes save.
const FEWEST_FOR_PASSES: usize = 256;

/// As [`tick_each`], but with vector instructions.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all<M: Sensing + FastTick>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: impl FnMut(usize, M::Action),
) {
    tick_all_at(Level::new, machines, dt, inputs, act);
}

/// [`tick_all`] with a chosen instruction set, which is asked for only if needed.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all_at<M: Sensing + FastTick>(
    level: impl FnOnce() -> Level,
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    if machines.len() < FEWEST_FOR_PASSES {
        tick_each(machines, dt, inputs, act);
    } else {
        let level = level();
        // Room is cleared only once a chunk needs it.
        let first = tick_chunks(level, 0, machines, dt, inputs, None, &mut act);
        if first < machines.len() {
            with_room(level, first, machines, dt, inputs, &mut act);
        }
    }
}

#[inline(never)]
fn with_room<M: Sensing + FastTick>(
    level: Level,
    first: usize,
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: &mut impl FnMut(usize, M::Action),
) {
    let (mut scratch, mut after);
    scratch = Scratch::default();
    let after = if is_in_words::<M>(level) {
        None
    } else {
        after = M::Sensed::default();
        Some(&mut after)
    };
    tick_chunks(
        level,
        first,
        machines,
        dt,
        inputs,
        Some((&mut scratch, after)),
        act,
    );
}

/// Gives the index at which it stopped for want of room, or else the length.
#[inline(never)]
fn tick_chunks<M: Sensing + FastTick>(
    level: Level,
    first: usize,
    machines: &mut [M],
    duration: Duration,
    inputs: &[M::Inputs],
    mut room: Option<(&mut Scratch<M>, Option<&mut M::Sensed>)>,
    act: &mut impl FnMut(usize, M::Action),
) -> usize {
    let (dt, is_in_words) = (micros(duration), is_in_words::<M>(level));
    for first in (first..machines.len()).step_by(CHUNK) {
        let (machines, inputs) = (&mut machines[first..], &inputs[first..]);
        let len = machines.len().min(CHUNK);
        let is_quicker_alone = if const { M::HAS_IDLE_TEST } {
            !is_in_words && !is_lively(machines, dt, inputs)
        } else {
            is_uniform(machines, &inputs[0])
        };
        if is_quicker_alone {
            tick_from(first, &mut machines[..len], duration, &inputs[..len], act);
            continue;
        }
        let Some((scratch, after)) = &mut room else {
            return first;
        };
        prepare(level, machines, dt, inputs, scratch, after.as_deref_mut());
        let finisher = Slices::<M> {
            dt,
            inputs: &inputs[..len],
            before: &scratch.before,
        };
        scratch.groups.drain(&finisher, machines, first, act);
    }
    machines.len()
}

/// The instruction set for the loops over structs.
#[inline]
fn for_structs<M: Sensing + FastTick>(level: Level) -> Level {
    // With AVX-512, the fields of a long struct are fetched by gathers, which are slower than loads.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if size_of::<M>().max(size_of::<M::Inputs>()) > 32 {
        return level.as_avx2().map_or(level, Level::Avx2);
    }
    level
}

/// Whether the machine is a few words long.
const fn fits_words<M>() -> bool {
    matches!(size_of::<M>(), 1 | 2 | 4 | 8 | 16 | 24 | 32)
}

/// Whether [`sense_words`] is the quicker loop: for several words, only with the widest vectors.
#[inline]
fn is_in_words<M: Sensing + FastTick>(level: Level) -> bool {
    #[inline(always)]
    fn is_widest<S: Simd>(_: S) -> bool {
        size_of::<S::u8s>() >= 64
    }
    fits_words::<M>()
        && (size_of::<M>() <= size_of::<u64>()
            || dispatch!(for_structs::<M>(level), simd => is_widest(simd)))
}

/// Senses and groups the first chunk of the machines: in words, unless there is an `after`.
#[inline(never)]
fn prepare<M: Sensing + FastTick>(
    level: Level,
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    scratch: &mut Scratch<M>,
    after: Option<&mut M::Sensed>,
) {
    let len = machines.len().min(CHUNK);
    if let Some(after) = after {
        dispatch!(for_structs::<M>(level), simd => sense_structs(simd, machines, dt, inputs, scratch, after));
        // Apart from the sensing, which these scattered stores would keep from being vectorised.
        for (enemy, machine) in machines[..len].iter_mut().enumerate() {
            machine.restore(after, enemy);
        }
    } else if const { fits_words::<M>() } {
        dispatch!(for_structs::<M>(level), simd => sense_words(simd, machines, dt, inputs, scratch));
    }
    scratch.group(level, len);
}

/// For machines that can be loaded and stored as a few whole words.
#[inline]
fn sense_words<S: Simd, M: Sensing + FastTick>(
    _: S,
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    scratch: &mut Scratch<M>,
) {
    let spare = machines[0];
    for enemy in 0..machines.len().min(inputs.len()).min(CHUNK) {
        // An assignment is compiled field by field, but a swap of slices word by word.
        let (mut machine, place) = ([spare], slice::from_mut(&mut machines[enemy]));
        machine.swap_with_slice(place);
        machine[0].keep(&mut scratch.before, enemy);
        let situation = machine[0].sense(dt, &inputs[enemy]);
        scratch.situations.set::<M>(enemy, situation);
        machine.swap_with_slice(place);
    }
}

#[inline]
fn sense_structs<S: Simd, M: Sensing + FastTick>(
    _: S,
    machines: &[M],
    dt: Micros,
    inputs: &[M::Inputs],
    scratch: &mut Scratch<M>,
    after: &mut M::Sensed,
) {
    // A vectorised loop over structs leaves at least one to scalar code, and so a whole vector's
    // worth, unless there is one to spare.
    let len = machines.len().min(inputs.len()).min(CHUNK + 1);
    for enemy in 0..len {
        let mut machine = machines[enemy];
        machine.keep(&mut scratch.before, enemy);
        let situation = machine.sense(dt, &inputs[enemy]);
        scratch.situations.set::<M>(enemy, situation);
        machine.keep(after, enemy);
    }
}

/// Whether the first enemies are nearly all in the same states, so that a `match` is predicted.
#[inline]
fn is_uniform<M: FastTick>(machines: &[M], inputs: &M::Inputs) -> bool {
    let row = |machine: &M| { *machine }.sense(0, inputs).0;
    let pairs = machines.windows(2).take(SAMPLE);
    pairs.filter(|pair| row(&pair[0]) != row(&pair[1])).count() <= SAMPLE / 4
}

/// Whether so many of the first enemies are busy that a branch on it would often be mispredicted.
#[inline]
fn is_lively<M: FastTick>(machines: &[M], dt: Micros, inputs: &[M::Inputs]) -> bool {
    let sample = machines.iter().zip(inputs).take(2 * SAMPLE);
    sample
        .filter(|&(&(mut machine), inputs)| !machine.idle(dt, inputs))
        .count()
        > SAMPLE / 4
}

/// [`tick_each`] for a chunk whose first enemy has the index `start`.
#[inline(never)]
fn tick_from<M: Machine>(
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

/// Finishes a slice of machines that have sensed.
struct Slices<'a, M: Sensing + FastTick> {
    dt: Micros,
    inputs: &'a [M::Inputs],
    before: &'a M::Sensed,
}

impl<M: Sensing + FastTick> Finisher for Slices<'_, M> {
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
            machine.restore(self.before, enemy);
        }
        machine.finish::<SHAPE>(outcome, self.dt, &self.inputs[enemy], act);
    }
}
