//! `tick_all` with vector instructions: a crowd's passes, over slices of structs.

use core::slice;
use core::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use super::groups::{CHUNK, Chunk, Scratch};
use super::tables::{Driven, Tables};
use super::vectors::Plane;
use crate::arith::Micros;
use crate::machine::check_lengths;

/// How many enemies at the start of a chunk stand for all of it.
const SAMPLE: usize = 16;
/// With fewer enemies, clearing the scratch space costs more than the passes save.
const FEWEST_FOR_PASSES: usize = 256;

/// Ticks every machine with the inputs at its index.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all<M: Driven<G>, G: ?Sized>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Row],
    game: &mut G,
) {
    tick_all_at(Level::new, machines, dt, inputs, game);
}

/// [`tick_all`] with a chosen instruction set, which is asked for only if needed.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all_at<M: Driven<G>, G: ?Sized>(
    level: impl FnOnce() -> Level,
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Row],
    game: &mut G,
) {
    check_lengths(machines.len(), inputs.len());
    if const { M::PAGES.is_empty() } || machines.len() < FEWEST_FOR_PASSES {
        one_by_one(machines, 0, dt, inputs, game);
    } else {
        tick_chunks(level(), machines, dt, inputs, game);
    }
}

#[inline(always)]
fn one_by_one<M: Driven<G>, G: ?Sized>(
    machines: &mut [M],
    start: usize,
    dt: Duration,
    inputs: &[M::Row],
    game: &mut G,
) {
    for (enemy, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
        machine.tick_for(dt, inputs, game, start + enemy);
    }
}

#[inline(never)]
fn tick_chunks<M: Driven<G>, G: ?Sized>(
    level: Level,
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Row],
    game: &mut G,
) {
    // It is cleared only once a chunk needs it.
    let mut scratch = None;
    for first in (0..machines.len()).step_by(CHUNK) {
        let (machines, inputs) = (&mut machines[first..], &inputs[first..]);
        let len = machines.len().min(CHUNK);
        if const { !is_one_word::<M>() } && is_uniform(machines, &inputs[0]) {
            one_by_one(&mut machines[..len], first, dt, inputs, game);
        } else {
            let mut chunk = Slices { machines, inputs };
            (scratch.get_or_insert_with(Scratch::new)).tick(level, &mut chunk, first, dt, game);
        }
    }
}

/// Whether the first enemies are nearly all in the same states, so that a `match` is predicted.
#[inline]
fn is_uniform<M: Tables>(machines: &[M], inputs: &M::Row) -> bool {
    let rows = |mut machine: M| {
        let (mut hash, regions) = (0_u32, M::PAGES[M::PAGES.len() - 1].plane);
        machine.observe(0, inputs, |plane, row| {
            if plane <= usize::from(regions) {
                hash = hash.rotate_left(7) ^ u32::from(row);
            }
        });
        hash
    };
    let pairs = machines.windows(2).take(SAMPLE);
    pairs.filter(|pair| rows(pair[0]) != rows(pair[1])).count() <= SAMPLE / 4
}

const fn is_one_word<M>() -> bool {
    matches!(size_of::<M>(), 1 | 2 | 4 | 8)
}

/// The instruction set for the loops over structs.
#[inline]
fn for_structs<M: Tables>(level: Level) -> Level {
    // With AVX-512, the fields of a long struct are fetched by gathers, which are slower than loads.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if size_of::<M>().max(size_of::<M::Row>()) > 32 {
        return level.as_avx2().map_or(level, Level::Avx2);
    }
    level
}

/// The chunk at the start of these.
struct Slices<'a, M: Tables> {
    machines: &'a mut [M],
    inputs: &'a [M::Row],
}

impl<M: Tables> Chunk for Slices<'_, M> {
    type Machine = M;

    #[inline(always)]
    fn len(&self) -> usize {
        self.machines.len().min(self.inputs.len()).min(CHUNK)
    }

    #[inline]
    fn observe(&self, level: Level, dt: Micros, planes: &mut M::Planes) {
        let (machines, inputs) = (&*self.machines, self.inputs);
        dispatch!(for_structs::<M>(level), simd => observe(simd, machines, dt, inputs, planes));
    }

    #[inline]
    fn pass_time(&mut self, level: Level, dt: Micros, outcomes: &Plane) {
        let (machines, inputs) = (&mut *self.machines, self.inputs);
        dispatch!(for_structs::<M>(level), simd => pass_time(simd, machines, dt, inputs, outcomes));
    }

    #[inline(always)]
    fn get(&self, enemy: usize) -> (M, M::Row) {
        (self.machines[enemy], self.inputs[enemy])
    }

    #[inline(always)]
    fn update(&mut self, enemy: usize, _: u128, work: impl FnOnce(&mut M, &M::Row)) {
        work(&mut self.machines[enemy], &self.inputs[enemy]);
    }
}

#[inline]
fn observe<S: Simd, M: Tables>(
    _: S,
    machines: &[M],
    dt: Micros,
    inputs: &[M::Row],
    planes: &mut M::Planes,
) {
    let planes = planes.as_mut();
    // A vectorised loop over structs leaves at least one to scalar code, and so a whole vector's
    // worth, unless there is one to spare.
    for enemy in 0..machines.len().min(inputs.len()).min(CHUNK + 1) {
        { machines[enemy] }.observe(
            dt,
            &inputs[enemy],
            #[inline(always)]
            |plane, byte| planes[plane].0[enemy] = byte,
        );
    }
}

#[inline]
fn pass_time<S: Simd, M: Tables>(
    _: S,
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Row],
    outcomes: &Plane,
) {
    let spare = machines[0];
    for enemy in 0..machines.len().min(inputs.len()).min(CHUNK) {
        if const { is_one_word::<M>() } {
            // An assignment is compiled field by field, but a swap of slices word by word.
            let (mut machine, place) = ([spare], slice::from_mut(&mut machines[enemy]));
            machine.swap_with_slice(place);
            machine[0].pass_time_if(outcomes.0[enemy], dt, &inputs[enemy]);
            machine.swap_with_slice(place);
        } else {
            machines[enemy].pass_time_if(outcomes.0[enemy], dt, &inputs[enemy]);
        }
    }
}
