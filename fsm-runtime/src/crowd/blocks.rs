//! A crowd's machines in columns.
//!
//! LLVM vectorises the loops over lanes, for each instruction set, and so none of them is generic
//! in the game. Each must be the only loop in its function: with another around it, LLVM checks all
//! the blocks for overlap at once, finds that they do, and takes the scalar code.

use core::ops::Range;
use core::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use super::groups::{CHUNK, Chunk, Scratch};
use super::tables::{Driven, NO_SHAPE, Tables};
use super::vectors::Plane;
use super::{ALL, LANES, Stored};
use crate::Timer;
use crate::arith::{Micros, micros};

/// [`LANES`] machines.
pub(super) struct Block<M: Stored> {
    lanes: M::Lanes,
    /// Time that has passed and is yet to be taken off the lazy timers, so that a tick need not
    /// write them.
    owed: u32,
}

impl<M: Stored> Block<M> {
    pub fn of(machine: M) -> Self {
        Self {
            lanes: M::lanes_of(machine),
            owed: 0,
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> M {
        M::load(&self.lanes, lane, self.owed)
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, machine: M) {
        machine.store(&mut self.lanes, lane, self.owed, ALL);
    }

    #[cold]
    fn settle(&mut self) {
        for lane in 0..LANES {
            self.get(lane).store(&mut self.lanes, lane, 0, ALL);
        }
        self.owed = 0;
    }
}

/// Ticks these enemies of a crowd, of which the first is the first of the blocks.
#[inline(never)]
pub(super) fn tick<M: Driven<G>, G: ?Sized>(
    level: Level,
    blocks: &mut [Block<M>],
    enemies: Range<usize>,
    dt: Duration,
    columns: &M::Columns<'_>,
    scratch: Option<&mut Scratch<M>>,
    game: &mut G,
) {
    let (start, len, elapsed) = (enemies.start, enemies.len(), micros(dt));
    let columns = &M::cut(columns, start, len);
    if elapsed > Timer::MOST_OWED {
        for enemy in 0..len {
            let block = &mut blocks[enemy / LANES];
            let mut machine = block.get(enemy % LANES);
            machine.tick_for(dt, &M::inputs_of(columns, enemy), game, start + enemy);
            block.set(enemy % LANES, machine);
        }
        return;
    }
    let mut own;
    let scratch = match scratch {
        Some(scratch) => scratch,
        None => {
            own = Scratch::new();
            &mut own
        }
    };
    M::spread(*columns, len.min(CHUNK), |columns| {
        for (first, blocks) in (0..len)
            .step_by(CHUNK)
            .zip(blocks.chunks_mut(CHUNK / LANES))
        {
            for block in &mut *blocks {
                if Micros::from(block.owed) + elapsed > Timer::MOST_OWED {
                    block.settle();
                }
                block.owed += elapsed as u32;
            }
            let len = CHUNK.min(len - first);
            let mut chunk = Blocks {
                blocks,
                len,
                elapsed: elapsed as u32,
                columns: M::chunk(&columns, first, len),
            };
            scratch.tick(level, &mut chunk, start + first, dt, game);
        }
    });
}

/// A chunk whose blocks already owe the tick's time.
struct Blocks<'a, 'c, M: Stored> {
    blocks: &'a mut [Block<M>],
    len: usize,
    elapsed: u32,
    columns: M::Columns<'c>,
}

impl<M: Tables> Chunk for Blocks<'_, '_, M> {
    type Machine = M;

    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn observe(&mut self, level: Level, _: Micros, planes: &mut M::Planes) {
        for (block, first) in self.blocks.iter().zip((0..self.len).step_by(LANES)) {
            observe_block(
                level,
                block,
                self.elapsed,
                &self.columns,
                (first, self.len),
                planes,
            );
        }
    }

    #[inline]
    fn pass_time(&mut self, level: Level, _: Micros, outcomes: &mut Plane) {
        if const { M::WRITTEN[NO_SHAPE as usize] != 0 || M::HAS_UNLISTED_FIELDS } {
            for (block, first) in self.blocks.iter_mut().zip((0..self.len).step_by(LANES)) {
                pass_block(
                    level,
                    block,
                    self.elapsed,
                    &self.columns,
                    (first, self.len),
                    outcomes,
                );
            }
        }
    }

    #[inline(always)]
    fn get(&self, enemy: usize) -> (M, M::Row) {
        let block = &self.blocks[enemy / LANES];
        (
            M::load(&block.lanes, enemy % LANES, block.owed - self.elapsed),
            M::inputs_at(&M::window(&self.columns, 0, self.len), enemy),
        )
    }

    #[inline(always)]
    fn update(&mut self, enemy: usize, fields: u128, work: impl FnOnce(&mut M, &M::Row)) {
        let (mut machine, inputs) = self.get(enemy);
        let block = &mut self.blocks[enemy / LANES];
        work(&mut machine, &inputs);
        machine.store(&mut block.lanes, enemy % LANES, block.owed, fields);
    }
}

/// The position in its chunk of a block's first lane, and how many it has, in a form that shows
/// the compiler that no index is out of bounds.
#[inline(always)]
fn in_bounds((first, end): (usize, usize)) -> (usize, usize) {
    (first % CHUNK / LANES * LANES, LANES.min(end - first))
}

#[inline(never)]
fn observe_block<M: Tables>(
    level: Level,
    block: &Block<M>,
    dt: u32,
    columns: &M::Columns<'_>,
    enemies: (usize, usize),
    planes: &mut M::Planes,
) {
    dispatch!(level, simd => observe_lanes(simd, block, dt, columns, enemies, planes));
}

#[inline]
fn observe_lanes<S: Simd, M: Tables>(
    _: S,
    block: &Block<M>,
    dt: u32,
    columns: &M::Columns<'_>,
    enemies: (usize, usize),
    planes: &mut M::Planes,
) {
    let (first, len) = in_bounds(enemies);
    let (columns, planes) = (M::window(columns, first, len), planes.as_mut());
    for lane in 0..len {
        M::load(&block.lanes, lane, block.owed - dt).observe(
            dt.into(),
            &M::inputs_at(&columns, lane),
            #[inline(always)]
            |plane, byte| planes[plane].0[first + lane] = byte,
        );
    }
}

#[inline(never)]
fn pass_block<M: Tables>(
    level: Level,
    block: &mut Block<M>,
    dt: u32,
    columns: &M::Columns<'_>,
    enemies: (usize, usize),
    outcomes: &Plane,
) {
    dispatch!(level, simd => pass_lanes(simd, block, dt, columns, enemies, outcomes));
}

#[inline]
fn pass_lanes<S: Simd, M: Tables>(
    _: S,
    block: &mut Block<M>,
    dt: u32,
    columns: &M::Columns<'_>,
    enemies: (usize, usize),
    outcomes: &Plane,
) {
    let (first, len) = in_bounds(enemies);
    let (columns, owed) = (M::window(columns, first, len), block.owed);
    for lane in 0..len {
        let mut machine = M::load(&block.lanes, lane, owed - dt);
        machine.pass_time_if(
            outcomes.0[first + lane],
            dt.into(),
            &M::inputs_at(&columns, lane),
        );
        machine.store(
            &mut block.lanes,
            lane,
            owed,
            M::WRITTEN[usize::from(NO_SHAPE)],
        );
    }
}
