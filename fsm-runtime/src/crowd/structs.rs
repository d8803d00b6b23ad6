//! `tick_all` with vector instructions: a crowd's passes, over slices of structs.

use core::hint::black_box;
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
const WORD: usize = size_of::<u64>();
/// LLVM vectorises a loop over structs well only if it moves them as whole words, and no more than these.
const MOST_WORDS: usize = 8;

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
        if const { size_of::<M>() + size_of::<M::Row>() > 2 * WORD }
            && is_uniform(machines, &inputs[0])
        {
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
    fn observe(&mut self, level: Level, dt: Micros, planes: &mut M::Planes) {
        // A vectorised loop over structs leaves at least one to scalar code, and so a whole
        // vector's worth, unless there are some to spare.
        self.each(
            level,
            CHUNK + 2,
            planes,
            #[inline(always)]
            move |planes, enemy, machine, inputs| {
                { *machine }.observe(
                    dt,
                    inputs,
                    #[inline(always)]
                    |plane, byte| planes.as_mut()[plane].0[enemy] = byte,
                );
            },
        );
    }

    #[inline]
    fn pass_time(&mut self, level: Level, dt: Micros, outcomes: &mut Plane) {
        self.each(
            level,
            CHUNK,
            outcomes,
            #[inline(always)]
            move |outcomes, enemy, machine, inputs| {
                machine.pass_time_if(outcomes.0[enemy], dt, inputs);
            },
        );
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

impl<M: Tables> Slices<'_, M> {
    /// Works on up to `most` enemies. `planes` is apart from the work, so that the compiler knows
    /// that it overlaps nothing.
    #[inline(always)]
    fn each<P>(
        &mut self,
        level: Level,
        most: usize,
        planes: &mut P,
        work: impl Fn(&mut P, usize, &mut M, &M::Row) + Copy,
    ) {
        let len = self.machines.len().min(self.inputs.len()).min(most);
        let (machines, inputs) = (&mut self.machines[..len], &self.inputs[..len]);
        if const { fills_words::<M>(1) } {
            dispatch!(level, simd => in_words::<_, _, _, 1>(simd, machines, inputs, planes, work));
        } else if const { fills_words::<M>(2) } {
            dispatch!(level, simd => in_words::<_, _, _, 2>(simd, machines, inputs, planes, work));
            if len % 2 == 1 {
                work(planes, len - 1, &mut machines[len - 1], &inputs[len - 1]);
            }
        } else {
            dispatch!(level, simd => singly(simd, machines, inputs, planes, work));
        }
    }
}

/// Whether so many machines are a few whole words, or a part of one that is loaded at once.
const fn fills_words<M>(count: usize) -> bool {
    let size = count * size_of::<M>();
    (size.is_multiple_of(WORD) || size.is_power_of_two()) && size <= MOST_WORDS * WORD
}

#[inline]
fn in_words<S: Simd, M: Tables, P, const COUNT: usize>(
    _: S,
    machines: &mut [M],
    inputs: &[M::Row],
    planes: &mut P,
    work: impl Fn(&mut P, usize, &mut M, &M::Row),
) {
    let spare = machines[0];
    let (machines, inputs) = (
        machines.as_chunks_mut::<COUNT>().0,
        inputs.as_chunks::<COUNT>().0,
    );
    for at in 0..machines.len().min(inputs.len()).min((CHUNK + 2) / COUNT) {
        // An assignment is compiled field by field, but a swap of slices word by word.
        let (mut group, place) = ([spare; COUNT], &mut machines[at]);
        group.swap_with_slice(place);
        for it in 0..COUNT {
            work(planes, at * COUNT + it, &mut group[it], &inputs[at][it]);
        }
        group.swap_with_slice(place);
    }
}

#[inline]
fn singly<S: Simd, M: Tables, P>(
    _: S,
    machines: &mut [M],
    inputs: &[M::Row],
    planes: &mut P,
    work: impl Fn(&mut P, usize, &mut M, &M::Row),
) {
    for enemy in 0..machines.len().min(inputs.len()).min(CHUNK + 2) {
        // Keeps LLVM from building vectors out of single fields, which is slower.
        black_box(());
        work(planes, enemy, &mut machines[enemy], &inputs[enemy]);
    }
}
