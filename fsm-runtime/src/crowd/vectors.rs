//! Looks up the outcomes of many enemies at a time, by shuffling bytes.
//!
//! Nothing here is generic in the machine, so it is compiled once for each instruction set.

use core::array;

use fearless_simd::prelude::{Select, SimdBase, SimdMask};
use fearless_simd::{Level, Simd, dispatch, u8x16, u8x64};

use super::groups::{CHUNK, Groups};
use super::tables::{ORDINARY, Page, QUIET};

const VECTOR: usize = 64;
/// How many vectors take each step of a page together.
const ABREAST: usize = 2;
/// The step that ends a case.
const DECIDE: u8 = u8::MAX;

/// A byte for each enemy of a chunk, and a vector to spare.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plane(pub [u8; CHUNK + VECTOR]);

impl Plane {
    /// All zero.
    pub const BLANK: Self = Self([0; CHUNK + VECTOR]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, first: usize) -> [u8x64<S>; ABREAST] {
        let bytes = &self.0[first..][..ABREAST * VECTOR];
        array::from_fn(
            #[inline(always)]
            |it| u8x64::from_slice(simd, &bytes[it * VECTOR..][..VECTOR]),
        )
    }
}

/// Sets the outcomes of the first `len` enemies, and lists those that are not quiet.
pub(super) fn look_up(
    level: Level,
    pages: &[Page],
    planes: &[Plane],
    len: usize,
    groups: &mut Groups,
) {
    dispatch!(level, simd => {
        for first in (0..len.min(CHUNK)).step_by(ABREAST * VECTOR) {
            let found = decide(simd, pages, planes, first);
            for (vector, found) in found.into_iter().enumerate() {
                found.store_slice(&mut groups.outcomes.0[first + vector * VECTOR..][..VECTOR]);
            }
        }
        groups.outcomes.0[len..][..VECTOR].fill(QUIET);
        list_busy(simd, len, groups);
    });
}

#[inline(always)]
fn decide<S: Simd>(simd: S, pages: &[Page], planes: &[Plane], first: usize) -> [u8x64<S>; ABREAST] {
    let mut outcomes = [u8x64::splat(simd, QUIET); ABREAST];
    for page in pages {
        let rows = planes[usize::from(page.plane)].load(simd, first);
        let found = match page.is_short {
            true => search::<S, 16>(simd, page, planes, first, rows),
            false => search::<S, VECTOR>(simd, page, planes, first, rows),
        };
        for it in 0..ABREAST {
            let is_busy = (rows[it] & !63).simd_eq(page.number << 6) & !found[it].simd_eq(QUIET);
            let busy =
                (outcomes[it].simd_eq(QUIET)).select(found[it], u8x64::splat(simd, ORDINARY));
            outcomes[it] = is_busy.select(busy, outcomes[it]);
        }
    }
    outcomes
}

#[inline(always)]
fn search<S: Simd, const ROWS: usize>(
    simd: S,
    page: &Page,
    planes: &[Plane],
    first: usize,
    rows: [u8x64<S>; ABREAST],
) -> [u8x64<S>; ABREAST] {
    let none = [u8x64::splat(simd, 0); ABREAST];
    let (mut found, mut misses, mut tables) = (none, none, page.bytes.as_chunks::<ROWS>().0);
    for &step in page.steps {
        match (step, tables) {
            (DECIDE, [outcomes, rest @ ..]) => {
                for it in 0..ABREAST {
                    let outcome = fetch(simd, outcomes, rows[it]);
                    found[it] = misses[it].simd_eq(0).select(outcome, found[it]);
                }
                (misses, tables) = (none, rest);
            }
            (plane, [care, want, rest @ ..]) => {
                let atoms = planes[usize::from(plane)].load(simd, first);
                for it in 0..ABREAST {
                    misses[it] |=
                        (atoms[it] & fetch(simd, care, rows[it])) ^ fetch(simd, want, rows[it]);
                }
                tables = rest;
            }
            _ => unreachable!("each step has its bytes"),
        }
    }
    found
}

#[inline(always)]
fn fetch<S: Simd, const ROWS: usize>(simd: S, table: &[u8; ROWS], rows: u8x64<S>) -> u8x64<S> {
    if ROWS == VECTOR {
        u8x64::from_slice(simd, table).swizzle_dyn(rows & 63)
    } else {
        u8x64::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(rows)
    }
}

#[inline(always)]
fn list_busy<S: Simd>(simd: S, len: usize, groups: &mut Groups) {
    let lanes = u8x64::from_slice(simd, &array::from_fn::<u8, VECTOR, _>(|lane| lane as u8));
    let mut count = 0;
    for first in (0..len.min(CHUNK)).step_by(VECTOR) {
        let is_busy =
            !u8x64::from_slice(simd, &groups.outcomes.0[first..][..VECTOR]).simd_eq(QUIET);
        let mut busy = is_busy.to_bitmask();
        let slots = &mut groups.busy[count..][..VECTOR];
        count += busy.count_ones() as usize;
        if size_of::<S::u8s>() >= VECTOR {
            for (slot, lane) in slots.iter_mut().zip(lanes.compress(is_busy).as_slice()) {
                *slot = first as u16 + u16::from(*lane);
            }
            continue;
        }
        // Four at a time whether or not there are so many, so that the loop's end is predicted.
        for slots in slots.as_chunks_mut::<4>().0 {
            for slot in slots {
                *slot = first as u16 + busy.trailing_zeros() as u16;
                busy &= busy.wrapping_sub(1);
            }
            if busy == 0 {
                break;
            }
        }
    }
    groups.busy_count = count;
}
