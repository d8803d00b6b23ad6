//! Ticks a chunk of enemies in passes: all sense, all are looked up, and the busy ones finish.
//!
//! LLVM vectorises the loops that sense, for each instruction set, and so none of them is generic
//! in the game's closure. Each must be the only loop in its function: with another around it, LLVM
//! checks all the blocks for overlap at once, finds that they do, and takes the scalar code.

use core::ops::Range;
use core::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use super::groups::{CHUNK, Finisher, Groups};
use super::tables::look_up;
use super::vectors::{BYTES, Decider, PLANE, Situations};
use super::{ALL, Crowd, Decides, FEWEST_FOR_VECTORS, FastTick, LANES, Stored};
use crate::arith::{Micros, micros};

/// A machine with a fast tick, and columns for the fields that its sensing changes.
pub trait Sensing: Stored<Scratch = Scratch<Self>> + Decides {
    /// An array of [`PLANE`] for each of those fields.
    type Sensed: Default + Send + Sync;
    /// The fields that sensing may change, and then each shape, as [`Stored::store`] takes them.
    const WRITTEN: &'static [u64];

    /// Copies the fields into the arrays.
    fn keep(&self, sensed: &mut Self::Sensed, index: usize);
    /// Copies the fields out of the arrays.
    fn restore(&mut self, sensed: &Self::Sensed, index: usize);
}

/// What a chunk's tick works in.
#[repr(C)]
pub struct Scratch<M: Sensing> {
    pub(super) situations: Situations,
    pub(super) groups: Groups,
    /// What sensing changed, as it was.
    pub(super) before: M::Sensed,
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

impl<M: Sensing> Scratch<M> {
    /// Makes the lists for the first `len` enemies.
    #[inline]
    pub(super) fn group(&mut self, level: Level, len: usize)
    where
        M: FastTick,
    {
        let count = self.list_busy(level, len);
        self.groups.link::<M>(count);
    }

    /// Lists those of them that are not quiet, and gives their number.
    #[inline]
    pub(super) fn list_busy(&mut self, level: Level, len: usize) -> usize {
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
        super::vectors::list_busy(level, decider.as_ref(), situations, len, groups)
    }
}

/// [`Crowd::tick`] for a machine that has a fast tick.
#[inline]
pub fn tick_crowd_in_vectors<M: Sensing + FastTick>(
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    act: impl FnMut(usize, M::Action),
) {
    tick_crowd_at(Level::new, crowd, dt, columns, act);
}

/// [`tick_crowd_in_vectors`] with a chosen instruction set, which is asked for only if needed.
#[inline]
pub fn tick_crowd_at<M: Sensing + FastTick>(
    level: impl FnOnce() -> Level,
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    mut act: impl FnMut(usize, M::Action),
) {
    match &mut crowd.scratch {
        Some(scratch) if crowd.len >= FEWEST_FOR_VECTORS => {
            let (blocks, len) = (&mut crowd.blocks, crowd.len);
            tick_blocks(level(), blocks, len, micros(dt), &{ columns }, scratch, act);
        }
        _ => {
            let columns = M::window(&columns, 0, crowd.len);
            for lane in 0..crowd.len.min(FEWEST_FOR_VECTORS) {
                let (block, inputs) = (&mut crowd.blocks[0], M::inputs_at(&columns, lane));
                let mut machine = M::load(block, lane);
                if machine.idle(micros(dt), &inputs) {
                    machine.store(block, lane, const { M::WRITTEN[0] });
                } else {
                    let (mut machine, act) = (M::load(block, lane), &mut act);
                    machine.tick(dt, &{ inputs }, move |action| act(lane, action));
                    machine.store(block, lane, ALL);
                }
            }
        }
    }
}

#[inline(never)]
fn tick_blocks<M: Sensing + FastTick>(
    level: Level,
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
        sense_chunk(level, blocks, len, dt, columns, scratch);
        scratch.group(level, len);
        let before = &scratch.before;
        let finisher = Blocks::<M> {
            len,
            dt,
            columns,
            before,
        };
        scratch.groups.drain(&finisher, blocks, first, &mut act);
    }
}

#[inline]
pub(super) fn sense_chunk<M: Sensing>(
    level: Level,
    blocks: &mut [M::Block],
    len: usize,
    dt: Micros,
    columns: M::Columns<'_>,
    scratch: &mut Scratch<M>,
) {
    for (block, first) in blocks.iter_mut().zip((0..len).step_by(LANES)) {
        sense_block(level, block, dt, &{ columns }, first..len, scratch);
    }
}

/// For the block that holds the first of these enemies of a chunk.
#[inline(never)]
fn sense_block<M: Sensing>(
    level: Level,
    block: &mut M::Block,
    dt: Micros,
    columns: &M::Columns<'_>,
    enemies: Range<usize>,
    scratch: &mut Scratch<M>,
) {
    dispatch!(level, simd => sense_lanes(simd, block, dt, columns, enemies, scratch));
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

/// Finishes a chunk of a crowd that has sensed.
struct Blocks<'a, 'c, M: Sensing> {
    len: usize,
    dt: Micros,
    columns: M::Columns<'c>,
    before: &'a M::Sensed,
}

impl<M: Sensing + FastTick> Finisher for Blocks<'_, '_, M> {
    type Machine = M;
    type Store = [M::Block];

    #[inline(always)]
    fn count(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn finish<const SHAPE: u8>(
        &self,
        blocks: &mut [M::Block],
        enemy: usize,
        outcome: u8,
        act: impl FnMut(M::Action),
    ) {
        let inputs = M::inputs_at(&M::window(&self.columns, 0, self.len), enemy);
        let (block, lane) = (&mut blocks[enemy / LANES], enemy % LANES);
        let mut machine = M::load(block, lane);
        if const { SHAPE >= M::FIRST_TO_REWIND } {
            machine.restore(self.before, enemy);
        }
        machine.finish::<SHAPE>(outcome, self.dt, &inputs, act);
        machine.store(block, lane, const { M::WRITTEN[SHAPE as usize] });
    }
}
