//! Ticks a chunk of enemies in passes: all sense, all are looked up, and the busy ones finish.
//!
//! LLVM vectorises the loops that sense, for each instruction set, and so none of them is generic
//! in the game's closure. Each must be the only loop in its function: with another around it, LLVM
//! checks all the blocks for overlap at once, finds that they do, and takes the scalar code.

use core::ops::Range;
use core::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use super::vectors::{BYTES, Decider, VECTOR};
use super::{Crowd, FEWEST_FOR_VECTORS, LANES, Sensing, tick_crowd_in_turn};
use crate::arith::{Micros, micros};
use crate::fast::{CHUNK, Finisher, Groups, Slices, check_lengths, is_uniform, look_up, tick_each};

/// The length of a scratch column: a chunk, and a vector to spare.
pub const PLANE: usize = CHUNK + VECTOR;
/// With fewer enemies in a slice, clearing the scratch space costs more than the passes save.
const FEWEST_FOR_PASSES: usize = 256;

/// What a chunk's tick works in.
#[repr(C)]
pub struct Scratch<M: Sensing> {
    situations: Situations,
    groups: Groups,
    before: M::Sensed,
}

/// What sensing gives for each enemy: its row, and each byte of its atoms.
#[repr(align(64))]
pub(super) struct Situations {
    pub rows: [u8; PLANE],
    pub atoms: [[u8; PLANE]; BYTES],
}

impl<M: Sensing> Default for Scratch<M> {
    #[inline]
    fn default() -> Self {
        Self {
            situations: Situations {
                rows: [0; PLANE],
                atoms: [[0; PLANE]; BYTES],
            },
            groups: Groups::new(),
            before: M::Sensed::default(),
        }
    }
}

impl Situations {
    #[inline(always)]
    fn set<M: Sensing>(&mut self, enemy: usize, (row, atoms): (u8, u32)) {
        self.rows[enemy] = row;
        for byte in 0..M::ATOMS.div_ceil(8) as usize {
            self.atoms[byte][enemy] = (atoms >> (8 * byte)) as u8;
        }
    }
}

impl<M: Sensing> Scratch<M> {
    /// Makes the lists for the first `len` enemies.
    #[inline]
    fn group(&mut self, len: usize) {
        let Self {
            situations, groups, ..
        } = self;
        let decider = const { &Decider::of::<M>() };
        if decider.is_none() {
            for (enemy, outcome) in groups.outcomes[..len].iter_mut().enumerate() {
                let atoms = situations.atoms.each_ref().map(|plane| plane[enemy]);
                *outcome = look_up::<M>(situations.rows[enemy], u32::from_le_bytes(atoms));
            }
        }
        let count = super::vectors::list_busy(decider.as_ref(), situations, len, groups);
        groups.link(count, M::SHAPES);
    }
}

/// [`Crowd::tick`] for a machine that has a fast tick.
#[inline]
pub fn tick_crowd_in_vectors<M: Sensing>(
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    act: impl FnMut(usize, M::Action),
) {
    match &mut crowd.scratch {
        Some(scratch) if crowd.len >= FEWEST_FOR_VECTORS => {
            let (blocks, len) = (&mut crowd.blocks, crowd.len);
            tick_blocks(blocks, len, micros(dt), &{ columns }, scratch, act);
        }
        _ => tick_crowd_in_turn(crowd, dt, columns, act),
    }
}

#[inline(never)]
fn tick_blocks<M: Sensing>(
    blocks: &mut [M::Block],
    len: usize,
    dt: Micros,
    columns: &M::Columns<'_>,
    scratch: &mut Scratch<M>,
    mut act: impl FnMut(usize, M::Action),
) {
    for (chunk, blocks) in blocks.chunks_mut(CHUNK / LANES).enumerate() {
        let first = chunk * CHUNK;
        let len = CHUNK.min(len - first);
        let columns = M::window(columns, first, len);
        for (block, first) in blocks.iter_mut().zip((0..len).step_by(LANES)) {
            sense_block(block, dt, &{ columns }, first..len, scratch);
        }
        scratch.group(len);
        let act = &mut act;
        scratch.groups.drain(&mut Blocks::<M, _> {
            blocks,
            dt,
            columns,
            before: &scratch.before,
            act: move |enemy, action| act(first + enemy, action),
        });
    }
}

/// For the block that holds the first of these enemies of a chunk.
#[inline(never)]
fn sense_block<M: Sensing>(
    block: &mut M::Block,
    dt: Micros,
    columns: &M::Columns<'_>,
    enemies: Range<usize>,
    scratch: &mut Scratch<M>,
) {
    dispatch!(Level::new(), simd => sense_lanes(simd, block, dt, columns, enemies, scratch));
}

#[inline]
fn sense_lanes<S: Simd, M: Sensing>(
    _: S,
    block: &mut M::Block,
    dt: Micros,
    columns: &M::Columns<'_>,
    enemies: Range<usize>,
    scratch: &mut Scratch<M>,
) {
    // In a form that shows the compiler that no index is out of bounds.
    let (first, len) = (
        enemies.start % CHUNK / LANES * LANES,
        LANES.min(enemies.len()),
    );
    let columns = M::window(columns, first, len);
    for lane in 0..len {
        let mut machine = M::load(block, lane);
        machine.keep(&mut scratch.before, first + lane);
        let situation = machine.sense(dt, &M::inputs_at(&columns, lane));
        scratch.situations.set::<M>(first + lane, situation);
        machine.store(block, lane, const { M::WRITTEN[0] });
    }
}

/// A chunk of a crowd that has sensed.
struct Blocks<'a, 'c, M: Sensing, F> {
    blocks: &'a mut [M::Block],
    dt: Micros,
    columns: M::Columns<'c>,
    before: &'a M::Sensed,
    act: F,
}

impl<M: Sensing, F: FnMut(usize, M::Action)> Finisher for Blocks<'_, '_, M, F> {
    type Machine = M;

    #[inline(always)]
    fn finish<const SHAPE: u8>(&mut self, enemy: usize, outcome: u8) {
        let (block, lane) = (&mut self.blocks[enemy / LANES], enemy % LANES);
        let mut machine = M::load(block, lane);
        if const { SHAPE >= M::FIRST_TO_REWIND } {
            machine.restore(self.before, enemy);
        }
        let (inputs, act) = (M::inputs_at(&self.columns, enemy), &mut self.act);
        machine.finish::<SHAPE>(outcome, self.dt, &inputs, move |action| act(enemy, action));
        machine.store(block, lane, const { M::WRITTEN[SHAPE as usize] });
    }
}

/// As [`tick_each`], but with vector instructions.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_all<M: Sensing>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    if machines.len() < FEWEST_FOR_PASSES {
        tick_each(machines, dt, inputs, act);
    } else {
        tick_slices(machines, dt, inputs, act);
    }
}

#[inline(never)]
fn tick_slices<M: Sensing>(
    machines: &mut [M],
    duration: Duration,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    let dt = micros(duration);
    let (mut scratch, mut after) = (Scratch::<M>::default(), M::Sensed::default());
    for first in (0..machines.len()).step_by(CHUNK) {
        let (machines, inputs) = (&mut machines[first..], &inputs[first..]);
        let len = machines.len().min(CHUNK);
        let act = &mut act;
        let act = move |enemy, action| act(first + enemy, action);
        if !M::IS_FAST_ALONE && is_uniform(machines, &inputs[0]) {
            tick_each(&mut machines[..len], duration, &inputs[..len], act);
            continue;
        }
        prepare_slices(machines, dt, inputs, &mut scratch, &mut after);
        scratch.groups.drain(&mut Slices {
            machines: &mut machines[..len],
            dt,
            inputs: &inputs[..len],
            rewind: |machine: &mut M, enemy| machine.restore(&scratch.before, enemy),
            act,
        });
    }
}

/// For the first chunk of the machines.
#[inline(never)]
fn prepare_slices<M: Sensing>(
    machines: &mut [M],
    dt: Micros,
    inputs: &[M::Inputs],
    scratch: &mut Scratch<M>,
    after: &mut M::Sensed,
) {
    dispatch!(Level::new(), simd => sense_structs(simd, machines, dt, inputs, scratch, after));
    let len = machines.len().min(CHUNK);
    // Apart from the sensing, which these scattered stores would keep from being vectorised.
    for (enemy, machine) in machines[..len].iter_mut().enumerate() {
        machine.restore(after, enemy);
    }
    scratch.group(len);
}

#[inline]
fn sense_structs<S: Simd, M: Sensing>(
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
