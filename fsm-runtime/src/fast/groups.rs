//! Sorts the busy enemies of a chunk by the code that finishes their ticks.

use super::{FastTick, QUIET, ShapeTask};

/// Enough enemies for the lists to be long, and few enough to stay in the cache.
pub(crate) const CHUNK: usize = 1024;
const END: u16 = u16::MAX;

/// The outcomes of a chunk, and a list of enemies for each shape. Taken list by list, they need
/// no jump that could be mispredicted.
#[repr(C, align(64))]
pub(crate) struct Groups {
    pub outcomes: [u8; CHUNK],
    /// The enemies that are not quiet, in order, and room to write a few beyond them.
    pub busy: [u16; CHUNK + 8],
    next: [u16; CHUNK],
    first: [u16; 64],
    /// A bit for each shape whose list is not empty.
    filled: u64,
}

/// Finishes the ticks of a chunk's enemies.
pub(crate) trait Finisher {
    type Machine: FastTick;

    fn finish<const SHAPE: u8>(&mut self, enemy: usize, outcome: u8);
}

impl Groups {
    #[inline]
    pub fn new() -> Self {
        Self {
            outcomes: [QUIET; CHUNK],
            busy: [0; CHUNK + 8],
            next: [0; CHUNK],
            first: [0; 64],
            filled: 0,
        }
    }

    /// Makes the lists from the first `count` of [`busy`](Self::busy).
    #[inline(always)]
    pub fn link(&mut self, count: usize, shapes: &[u8]) {
        self.first = [END; 64];
        let mut filled = 0;
        for &enemy in self.busy[..count].iter().rev() {
            let index = usize::from(enemy) % CHUNK;
            let shape = usize::from(shapes[usize::from(self.outcomes[index])]) % 64;
            filled |= 1 << shape;
            self.next[index] = core::mem::replace(&mut self.first[shape], enemy);
        }
        self.filled = filled;
    }

    /// Finishes every enemy on the lists.
    #[inline(always)]
    pub fn drain<F: Finisher>(&self, finisher: &mut F) {
        let mut filled = self.filled;
        while filled != 0 {
            let first = usize::from(self.first[filled.trailing_zeros() as usize]) % CHUNK;
            filled &= filled - 1;
            let list = List {
                groups: self,
                first,
                finisher: &mut *finisher,
            };
            F::Machine::by_shape(self.outcomes[first], list);
        }
    }
}

struct List<'a, F> {
    groups: &'a Groups,
    first: usize,
    finisher: &'a mut F,
}

impl<F: Finisher> ShapeTask for List<'_, F> {
    #[inline(always)]
    fn run<const SHAPE: u8>(self) -> bool {
        let mut enemy = self.first;
        while enemy < CHUNK {
            (self.finisher).finish::<SHAPE>(enemy, self.groups.outcomes[enemy]);
            enemy = usize::from(self.groups.next[enemy]);
        }
        false
    }
}
