//! Looks up the outcomes of 64 enemies at a time, by shuffling bytes.
//!
//! Nothing here is generic in the machine, so it is compiled once for each instruction set.

use fearless_simd::prelude::{Select, SimdBase, SimdMask};
use fearless_simd::{Level, Simd, dispatch, u8x64};

use super::groups::{CHUNK, Groups};

use super::tables::{Decides, QUIET};

/// How many enemies are looked up at once.
pub(super) const VECTOR: usize = 64;
/// The bytes of a word of atoms.
pub(super) const BYTES: usize = 4;
/// With more cases to a class, each enemy is looked up by itself.
const MOST_CASES: usize = 12;
/// A table up to this long takes the shuffle that all processors do quickly.
const SHORT: usize = 16;

/// A byte for each enemy of a vector, or for each class. A short one is repeated to fill it.
type Plane = [u8; VECTOR];

/// The length of a scratch column: a chunk, and a vector to spare.
pub const PLANE: usize = CHUNK + VECTOR;

/// What sensing gives for each enemy: its row, and each byte of its atoms.
#[repr(align(64))]
pub(super) struct Situations {
    pub rows: [u8; PLANE],
    pub atoms: [[u8; PLANE]; BYTES],
}

impl Situations {
    #[inline(always)]
    pub fn set<M: Decides>(&mut self, enemy: usize, (row, atoms): (u8, u32)) {
        self.rows[enemy] = row;
        for byte in 0..M::ATOMS.div_ceil(8) as usize {
            self.atoms[byte][enemy] = (atoms >> (8 * byte)) as u8;
        }
    }
}

/// A machine's classes and cases, laid out for shuffles.
#[repr(C, align(64))]
pub(super) struct Decider {
    cases: [CasePlanes; MOST_CASES],
    classes: [Plane; 4],
    /// How many planes of `classes` are used.
    class_planes: usize,
    width: usize,
    bytes: usize,
    is_short: bool,
}

/// One position in every class's list of cases.
#[derive(Clone, Copy)]
struct CasePlanes {
    care: [Plane; BYTES],
    want: [Plane; BYTES],
    outcome: Plane,
}

impl Decider {
    /// `None` if the machine has too many classes or cases.
    pub const fn of<M: Decides>() -> Option<Self> {
        let count = M::CASES.len() / M::WIDTH;
        if count > VECTOR || M::WIDTH > MOST_CASES {
            return None;
        }
        let blank = CasePlanes {
            care: [[0; VECTOR]; BYTES],
            want: [[0; VECTOR]; BYTES],
            outcome: [QUIET; VECTOR],
        };
        let mut decider = Self {
            cases: [blank; MOST_CASES],
            classes: [[0; VECTOR]; 4],
            class_planes: M::CLASSES.len().div_ceil(VECTOR),
            width: M::WIDTH,
            bytes: M::ATOMS.div_ceil(8) as usize,
            is_short: count <= SHORT,
        };
        let classes = decider.classes.as_flattened_mut();
        (classes.split_at_mut(M::CLASSES.len()).0).copy_from_slice(M::CLASSES);

        let period = if decider.is_short { SHORT } else { VECTOR };
        let mut next = 0;
        while next < M::WIDTH * VECTOR {
            let (position, lane) = (next / VECTOR, next % VECTOR);
            let (care, want, outcome) = M::CASES[lane % period % count * M::WIDTH + position];
            let planes = &mut decider.cases[position];
            planes.outcome[lane] = outcome;
            let mut byte = 0;
            while byte < decider.bytes {
                planes.care[byte][lane] = (care >> (8 * byte)) as u8;
                planes.want[byte][lane] = (want >> (8 * byte)) as u8;
                byte += 1;
            }
            next += 1;
        }
        Some(decider)
    }

    #[inline(always)]
    fn decide<S: Simd, const IS_SHORT: bool, const USED: usize>(
        &self,
        simd: S,
        situations: &Situations,
        outcomes: &mut [Plane],
    ) {
        let Some((last, earlier)) = self.cases[..self.width].split_last() else {
            return;
        };
        for (vector, outcomes) in outcomes.iter_mut().enumerate().take(CHUNK / VECTOR) {
            let classes = self.classes(simd, load(simd, &situations.rows, vector));
            let mut found = fetch::<S, IS_SHORT>(simd, &last.outcome, classes);
            for case in earlier.iter().rev() {
                let mut misses = u8x64::splat(simd, 0);
                for byte in 0..USED {
                    let care = fetch::<S, IS_SHORT>(simd, &case.care[byte], classes);
                    let want = fetch::<S, IS_SHORT>(simd, &case.want[byte], classes);
                    misses |= (load(simd, &situations.atoms[byte], vector) & care) ^ want;
                }
                let outcome = fetch::<S, IS_SHORT>(simd, &case.outcome, classes);
                found = misses.simd_eq(0).select(outcome, found);
            }
            found.store_array(outcomes);
        }
    }

    #[inline(always)]
    fn classes<S: Simd>(&self, simd: S, rows: u8x64<S>) -> u8x64<S> {
        let mut classes = rows;
        for (number, plane) in (0..).zip(&self.classes[..self.class_planes]) {
            let found = fetch::<S, false>(simd, plane, rows & 63);
            classes = (rows & !63).simd_eq(number << 6).select(found, classes);
        }
        classes
    }
}

/// Sets the outcomes of the first `len` enemies if there is a decider, and lists the busy ones.
/// Gives how many there are.
pub(super) fn list_busy(
    level: Level,
    decider: Option<&Decider>,
    situations: &Situations,
    len: usize,
    groups: &mut Groups,
) -> usize {
    dispatch!(level, simd => {
        let outcomes = &mut groups.outcomes.as_chunks_mut().0[..len.div_ceil(VECTOR)];
        if let Some(it) = decider {
            match (it.is_short, it.bytes) {
                (true, ..=1) => it.decide::<_, true, 1>(simd, situations, outcomes),
                (false, ..=1) => it.decide::<_, false, 1>(simd, situations, outcomes),
                (true, 2) => it.decide::<_, true, 2>(simd, situations, outcomes),
                (false, 2) => it.decide::<_, false, 2>(simd, situations, outcomes),
                (true, _) => it.decide::<_, true, BYTES>(simd, situations, outcomes),
                (false, _) => it.decide::<_, false, BYTES>(simd, situations, outcomes),
            }
        }
        groups.outcomes[len..len.next_multiple_of(VECTOR)].fill(QUIET);
        gather_busy(simd, len, groups)
    })
}

#[inline(always)]
fn gather_busy<S: Simd>(simd: S, len: usize, groups: &mut Groups) -> usize {
    let mut count = 0;
    for vector in 0..len.div_ceil(VECTOR) {
        let outcomes = load(simd, &groups.outcomes, vector);
        let mut busy = !outcomes.simd_eq(QUIET).to_bitmask();
        let mut next = count;
        count += busy.count_ones() as usize;
        // Four at a time whether or not there are so many, so that the loop's end is predicted.
        loop {
            for slot in &mut groups.busy[next..][..4] {
                *slot = (vector * VECTOR) as u16 + busy.trailing_zeros() as u16;
                busy &= busy.wrapping_sub(1);
            }
            next += 4;
            if next >= count {
                break;
            }
        }
    }
    count
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[u8], vector: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &column[vector * VECTOR..][..VECTOR])
}

#[inline(always)]
fn fetch<S: Simd, const IS_SHORT: bool>(simd: S, plane: &Plane, at: u8x64<S>) -> u8x64<S> {
    let plane = u8x64::from_slice(simd, plane);
    if IS_SHORT {
        plane.swizzle_dyn_within_blocks(at)
    } else {
        plane.swizzle_dyn(at)
    }
}
