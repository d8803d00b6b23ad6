//! Finishes the ticks of a chunk's busy enemies, and gives their actions in the order of the enemies.
//!
//! Most outcomes have constant actions. Those enemies are first finished in silence, grouped by the
//! code that they need, and their actions are then read from a table. The rest wait their turn.

use super::tables::{FastTick, QUIET, ShapeTask};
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
    /// Once the lists are made, `busy` starts with this many that may act.
    acting: usize,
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
            acting: 0,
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
        let may_act = const { &may_act::<M>() };
        let mut acting = 0;
        for position in 0..count.min(CHUNK) {
            let enemy = self.busy[position];
            self.busy[acting % CHUNK] = enemy;
            acting += usize::from(may_act[usize::from(self.outcomes[usize::from(enemy) % CHUNK])]);
        }
        self.acting = acting;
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
        self.finish_silently(finisher, store);
        self.act_in_turn(finisher, store, start, act);
    }

    #[inline]
    fn finish_silently<F: Finisher>(&self, finisher: &F, store: &mut F::Store) {
        // As bits, since which lists are empty cannot be predicted.
        let mut filled = 0_u64;
        for (shape, &first) in self.first[..shape_count::<F::Machine>()].iter().enumerate() {
            filled |= u64::from(first != END) << shape;
        }
        filled &= !F::Machine::IN_TURN;
        while filled != 0 {
            let first = usize::from(self.first[filled.trailing_zeros() as usize]) % CHUNK;
            filled &= filled - 1;
            let list = List {
                groups: self,
                finisher,
                store,
                first,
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
    ) {
        let count = finisher.count().min(CHUNK);
        while enemy < count {
            finisher.finish::<SHAPE>(store, enemy, self.outcomes[enemy], |_| {});
            enemy = usize::from(self.next[enemy]);
        }
    }

    #[inline(never)]
    fn act_in_turn<F: Finisher>(
        &self,
        finisher: &F,
        store: &mut F::Store,
        start: usize,
        act: &mut impl FnMut(usize, Action<F>),
    ) {
        for &enemy in &self.busy[..self.acting] {
            let enemy = usize::from(enemy) % CHUNK;
            let (outcome, act) = (self.outcomes[enemy], &mut *act);
            let mut act = move |action| act(start + enemy, action);
            match F::Machine::ACTIONS[usize::from(outcome)] {
                [] => {
                    _ = F::Machine::by_shape(
                        outcome,
                        Turn {
                            finisher,
                            store,
                            enemy,
                            outcome,
                            act,
                        },
                    )
                }
                actions => actions.iter().for_each(|&action| act(action)),
            }
        }
    }
}

const fn is_in_turn<M: FastTick>(shape: u8) -> bool {
    M::IN_TURN >> shape & 1 == 1
}

/// For each outcome, whether it can give an action.
const fn may_act<M: FastTick>() -> [bool; 256] {
    let mut table = [false; 256];
    let mut outcome = 0;
    while outcome < M::SHAPES.len() {
        table[outcome] = is_in_turn::<M>(M::SHAPES[outcome]) || !M::ACTIONS[outcome].is_empty();
        outcome += 1;
    }
    table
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

/// The enemies of one shape.
struct List<'a, F: Finisher> {
    groups: &'a Groups,
    finisher: &'a F,
    store: &'a mut F::Store,
    first: usize,
}

impl<F: Finisher> ShapeTask for List<'_, F> {
    #[inline]
    fn run<const SHAPE: u8>(self) -> bool {
        if const { !is_in_turn::<F::Machine>(SHAPE) } {
            (self.groups).finish_list::<F, SHAPE>(self.finisher, self.store, self.first);
        }
        false
    }
}

/// One enemy that has waited its turn.
struct Turn<'a, F: Finisher, A> {
    finisher: &'a F,
    store: &'a mut F::Store,
    enemy: usize,
    outcome: u8,
    act: A,
}

impl<F: Finisher, A: FnMut(Action<F>)> ShapeTask for Turn<'_, F, A> {
    #[inline(always)]
    fn run<const SHAPE: u8>(self) -> bool {
        if const { is_in_turn::<F::Machine>(SHAPE) } {
            (self.finisher).finish::<SHAPE>(self.store, self.enemy, self.outcome, self.act);
        }
        false
    }
}
