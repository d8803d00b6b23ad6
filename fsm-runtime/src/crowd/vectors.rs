//! A crowd's tick with vector instructions, chosen at run time for the processor.

use core::time::Duration;

use fearless_simd::prelude::{Select, SimdBase, SimdMask};
use fearless_simd::{Level, Simd, dispatch, u8x64};

use super::{Columnar, Crowd, LANES};
use crate::arith::{Micros, micros};
use crate::fast::{FastTick, Groups, QUIET, bits, look_up};

/// Enough for the lists of enemies to be long, and few enough to stay in the cache.
pub(super) const CHUNK_BLOCKS: usize = 32;
const CHUNK: usize = CHUNK_BLOCKS * LANES;
/// The bytes of a word of atoms.
const BYTES: usize = 4;
/// With more cases to a row, each enemy is looked up by itself.
const MOST_CASES: usize = 12;

/// A byte for each enemy of a block, or for each row.
type Plane = [u8; LANES];

/// One position in every row's list of cases.
#[derive(Clone, Copy)]
struct CasePlanes {
    care: [Plane; BYTES],
    want: [Plane; BYTES],
    outcome: Plane,
}

/// [`Crowd::tick`] for a machine that has a fast tick.
#[inline]
pub fn tick_crowd_in_vectors<M: Columnar + FastTick>(
    crowd: &mut Crowd<M>,
    dt: Duration,
    columns: M::Columns<'_>,
    mut act: impl FnMut(usize, M::Action),
) {
    let whole = crowd.len / LANES;
    if whole > 0 {
        tick_blocks::<M>(
            &mut crowd.blocks[..whole],
            &mut crowd.before,
            micros(dt),
            &columns,
            &mut act,
        );
    }
    crowd.tick_from(whole * LANES, dt, columns, act);
}

#[inline(never)]
fn tick_blocks<M: Columnar + FastTick>(
    blocks: &mut [M::Block],
    before: &mut [M::Block],
    dt: Micros,
    columns: &M::Columns<'_>,
    act: &mut impl FnMut(usize, M::Action),
) {
    let mut groups = Groups::<CHUNK>::new();
    for (chunk, blocks) in blocks.chunks_mut(CHUNK_BLOCKS).enumerate() {
        let first = chunk * CHUNK;
        let columns = M::window(columns, first, blocks.len() * LANES);
        sense_chunk::<M>(blocks, before, dt, &columns, &mut groups);
        groups.drain(|enemy, outcome| {
            let (block, lane) = (&mut blocks[enemy / LANES], enemy % LANES);
            let mut machine = M::load(block, lane);
            if outcome >= M::FIRST_TO_REWIND {
                machine.rewind(&M::load(&before[enemy / LANES], lane));
            }
            machine.finish(outcome, dt, &M::inputs(&columns, enemy), |action| {
                act(first + enemy, action)
            });
            machine.store(block, lane);
        });
    }
}

/// Senses, and lists the enemies that are not quiet. Not generic in the game's closure, since it
/// is compiled once for each instruction set.
#[inline(never)]
fn sense_chunk<M: Columnar + FastTick>(
    blocks: &mut [M::Block],
    before: &mut [M::Block],
    dt: Micros,
    columns: &M::Columns<'_>,
    groups: &mut Groups<CHUNK>,
) {
    dispatch!(Level::new(), simd => sense_blocks::<_, M>(simd, blocks, before, dt, columns, groups));
}

#[inline(always)]
fn sense_blocks<S: Simd, M: Columnar + FastTick>(
    simd: S,
    blocks: &mut [M::Block],
    before: &mut [M::Block],
    dt: Micros,
    columns: &M::Columns<'_>,
    groups: &mut Groups<CHUNK>,
) {
    let mut busy = [0; CHUNK_BLOCKS];
    let outcomes = groups.outcomes.as_chunks_mut::<LANES>().0;
    for (index, (block, before)) in blocks.iter_mut().zip(before).enumerate() {
        *before = *block;
        let (mut rows, mut atoms) = ([0; LANES], [[0; LANES]; BYTES]);
        let columns = M::window(columns, index * LANES, LANES);
        sense_block::<S, M>(simd, block, dt, &columns, &mut rows, &mut atoms);
        let found = look_up_block::<S, M>(simd, &rows, &atoms);
        found.store_array(&mut outcomes[index]);
        busy[index] = !found.simd_eq(QUIET).to_bitmask();
    }
    for (index, busy) in busy[..blocks.len()].iter().enumerate().rev() {
        bits(*busy).for_each(|lane| groups.add::<M>(index * LANES + lane));
    }
}

/// The compiler vectorises this loop. It is a function of its own for each instruction set, so
/// that it is inlined late, when the knowledge that its arguments do not overlap is kept.
#[inline]
fn sense_block<S: Simd, M: Columnar + FastTick>(
    _: S,
    block: &mut M::Block,
    dt: Micros,
    columns: &M::Columns<'_>,
    rows: &mut Plane,
    atoms: &mut [Plane; BYTES],
) {
    for lane in 0..LANES {
        let mut machine = M::load(block, lane);
        let (row, word) = machine.sense(dt, &M::inputs(columns, lane));
        machine.store(block, lane);
        rows[lane] = row;
        for (byte, plane) in atoms[..M::ATOMS.div_ceil(8) as usize]
            .iter_mut()
            .enumerate()
        {
            plane[lane] = (word >> (8 * byte)) as u8;
        }
    }
}

/// Fetches each enemy's cases by shuffling bytes, and tries them on all enemies at once.
#[inline(always)]
fn look_up_block<S: Simd, M: FastTick>(simd: S, rows: &Plane, atoms: &[Plane; BYTES]) -> u8x64<S> {
    if const { row_count::<M>() > LANES || M::WIDTH > MOST_CASES } {
        let mut outcomes = [QUIET; LANES];
        for (lane, outcome) in outcomes.iter_mut().enumerate() {
            *outcome = look_up::<M>(
                rows[lane],
                u32::from_le_bytes(atoms.each_ref().map(|plane| plane[lane])),
            );
        }
        return u8x64::from_slice(simd, &outcomes);
    }
    let rows = u8x64::from_slice(simd, rows);
    let planes: &[CasePlanes; MOST_CASES] = const { &case_planes::<M>() };
    let mut outcomes = by_row::<S, M>(simd, &planes[M::WIDTH - 1].outcome, rows);
    for case in planes[..M::WIDTH - 1].iter().rev() {
        let mut misses = u8x64::splat(simd, 0);
        for (byte, atoms) in atoms[..M::ATOMS.div_ceil(8) as usize].iter().enumerate() {
            let cared_for =
                u8x64::from_slice(simd, atoms) & by_row::<S, M>(simd, &case.care[byte], rows);
            misses |= cared_for ^ by_row::<S, M>(simd, &case.want[byte], rows);
        }
        outcomes = misses
            .simd_eq(0)
            .select(by_row::<S, M>(simd, &case.outcome, rows), outcomes);
    }
    outcomes
}

#[inline(always)]
fn by_row<S: Simd, M: FastTick>(simd: S, plane: &Plane, rows: u8x64<S>) -> u8x64<S> {
    let plane = u8x64::from_slice(simd, plane);
    if const { period::<M>() < LANES } {
        plane.swizzle_dyn_within_blocks(rows)
    } else {
        plane.swizzle_dyn(rows)
    }
}

const fn row_count<M: FastTick>() -> usize {
    M::CASES.len() / M::WIDTH
}

/// Up to 16 rows are repeated along a plane, for the shuffle that all processors do quickly.
const fn period<M: FastTick>() -> usize {
    if row_count::<M>() <= 16 { 16 } else { LANES }
}

const fn case_planes<M: FastTick>() -> [CasePlanes; MOST_CASES] {
    let mut planes = [CasePlanes {
        care: [[0; LANES]; BYTES],
        want: [[0; LANES]; BYTES],
        outcome: [QUIET; LANES],
    }; MOST_CASES];
    let mut next = 0;
    while next < M::WIDTH * LANES && next < MOST_CASES * LANES {
        let (position, lane) = (next / LANES, next % LANES);
        let row = lane % period::<M>() % row_count::<M>();
        let (care, want, outcome) = M::CASES[row * M::WIDTH + position];
        planes[position].outcome[lane] = outcome;
        let mut byte = 0;
        while byte < BYTES {
            planes[position].care[byte][lane] = care.to_le_bytes()[byte];
            planes[position].want[byte][lane] = want.to_le_bytes()[byte];
            byte += 1;
        }
        next += 1;
    }
    planes
}
