//! Sorts the busy enemies of a chunk by the code that finishes their ticks.

use super::{FastTick, QUIET, ShapeTask};
use crate::Machine;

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
    first: [u16; 256],
}

/// Finishes the ticks of a chunk's enemies.
pub(crate) trait Finisher {
    type Machine: FastTick;
    /// What the machines are stored in.
    type Store: ?Sized;

    /// How many enemies there are.
    fn count(&self) -> usize;

    fn finish<const SHAPE: u8>(
        &self,
        store: &mut Self::Store,
        enemy: usize,
        outcome: u8,
        act: impl FnMut(Action<Self>),
    );
}

type Action<F> = <<F as Finisher>::Machine as Machine>::Action;

impl Groups {
    #[inline]
    pub fn new() -> Self {
        Self {
            outcomes: [QUIET; CHUNK],
            busy: [0; CHUNK + 8],
            next: [0; CHUNK],
            first: [0; 256],
        }
    }

    /// Makes the lists from the first `count` of [`busy`](Self::busy).
    #[inline]
    pub fn link<M: FastTick>(&mut self, count: usize) {
        let shapes = const { &padded(M::SHAPES) };
        self.first[..shape_count::<M>()].fill(END);
        for &enemy in self.busy[..count].iter().rev() {
            let index = usize::from(enemy) % CHUNK;
            let shape = usize::from(shapes[usize::from(self.outcomes[index])]);
            self.next[index] = core::mem::replace(&mut self.first[shape], enemy);
        }
    }

    /// Finishes every enemy on the lists. `act` is given their indices from `start`.
    #[inline]
    pub fn drain<F: Finisher>(
        &self,
        finisher: &F,
        store: &mut F::Store,
        start: usize,
        act: &mut impl FnMut(usize, Action<F>),
    ) {
        // As bits, since which lists are empty cannot be predicted.
        let mut filled = 0_u64;
        for (shape, &first) in self.first[..shape_count::<F::Machine>()].iter().enumerate() {
            filled |= u64::from(first != END) << shape;
        }
        while filled != 0 {
            let first = usize::from(self.first[filled.trailing_zeros() as usize]) % CHUNK;
            filled &= filled - 1;
            let list = List {
                groups: self,
                finisher,
                store,
                first,
                start,
                act,
            };
            F::Machine::by_shape(self.outcomes[first], list);
        }
    }

    /// A function of its own, so that the compiler knows that no two of its arguments overlap.
    #[inline(never)]
    fn finish_list<F: Finisher, const SHAPE: u8>(
        &self,
        finisher: &F,
        store: &mut F::Store,
        mut enemy: usize,
        start: usize,
        act: &mut impl FnMut(usize, Action<F>),
    ) {
        let count = finisher.count().min(CHUNK);
        while enemy < count {
            let act = &mut *act;
            let act = move |action| act(start + enemy, action);
            finisher.finish::<SHAPE>(store, enemy, self.outcomes[enemy], act);
            enemy = usize::from(self.next[enemy]);
        }
    }
}

const fn shape_count<M: FastTick>() -> usize {
    M::SHAPES[M::SHAPES.len() - 1] as usize + 1
}

/// A table that no byte is out of bounds of.
const fn padded(table: &[u8]) -> [u8; 256] {
    let mut padded = [0; 256];
    padded.split_at_mut(table.len()).0.copy_from_slice(table);
    padded
}

struct List<'a, F: Finisher, A> {
    groups: &'a Groups,
    finisher: &'a F,
    store: &'a mut F::Store,
    first: usize,
    start: usize,
    act: &'a mut A,
}

impl<F: Finisher, A: FnMut(usize, Action<F>)> ShapeTask for List<'_, F, A> {
    #[inline]
    fn run<const SHAPE: u8>(self) -> bool {
        let Self {
            groups,
            finisher,
            store,
            first,
            start,
            act,
        } = self;
        groups.finish_list::<F, SHAPE>(finisher, store, first, start, act);
        false
    }
}
