//! Ticks a chunk of enemies in passes, and gives their actions in the order of the enemies.
//!
//! All are observed and looked up. The busy ones are then finished in silence, grouped by the code
//! that they need, and their actions are read from a table. Only the rest wait their turn.

use core::time::Duration;

use fearless_simd::Level;

use super::tables::{
    ByOutcome, Driven, FROZEN, MOST_SHAPES, MOST_TOKENS, NO_SHAPE, ORDINARY, ShapeTask, TURN,
    Tables, is_in_turn,
};
use super::vectors::{Plane, look_up};
use super::{ALL, Stored};
use crate::arith::{Micros, micros};

/// Enough enemies for the lists to be long, and few enough to stay in the cache.
pub const CHUNK: usize = 1024;
/// How many busy enemies have their actions lined up at a time.
const BATCH: usize = 128;
const END: u16 = u16::MAX;

/// Up to [`CHUNK`] enemies and their inputs, however they are stored.
pub(super) trait Chunk {
    type Machine: Tables;

    fn len(&self) -> usize;
    /// Fills the planes by [`Tables::observe`], on copies.
    fn observe(&mut self, level: Level, dt: Micros, planes: &mut <Self::Machine as Stored>::Planes);
    /// Lets time pass for the enemies whose outcomes are passive.
    fn pass_time(&mut self, level: Level, dt: Micros, outcomes: &mut Plane);
    /// A machine as the tick began, and its inputs.
    fn get(&self, enemy: usize) -> (Self::Machine, <Self::Machine as Stored>::Row);
    /// Takes a machine through the tick, by work that changes only these fields.
    fn update(
        &mut self,
        enemy: usize,
        fields: u128,
        work: impl FnOnce(&mut Self::Machine, &<Self::Machine as Stored>::Row),
    );
}

/// What a tick works in.
pub(super) struct Scratch<M: Stored> {
    planes: M::Planes,
    groups: Groups,
}

/// The outcomes of a chunk, and a list of enemies for each shape. Taken list by list, they need
/// no jump that could be mispredicted.
pub(super) struct Groups {
    pub outcomes: Plane,
    /// The enemies that are not quiet, in order, and room to write beyond them.
    pub busy: [u16; CHUNK + 64],
    pub busy_count: usize,
    next: [u16; CHUNK],
    first: [u16; MOST_SHAPES],
    /// Tokens, each with its enemy's position in the batch.
    lined_up: [[u8; 2]; (BATCH + 1) * MOST_TOKENS],
}

impl<M: Stored> Scratch<M> {
    #[inline]
    pub fn new() -> Self {
        Self {
            planes: M::BLANK_PLANES,
            groups: Groups {
                outcomes: Plane::BLANK,
                busy: [0; _],
                busy_count: 0,
                next: [0; _],
                first: [0; _],
                lined_up: [[0; 2]; _],
            },
        }
    }

    /// The game is given the enemies' indices from `start`.
    #[inline]
    pub fn tick<C: Chunk<Machine = M>, G: ?Sized>(
        &mut self,
        level: Level,
        chunk: &mut C,
        start: usize,
        dt: Duration,
        game: &mut G,
    ) where
        M: Driven<G>,
    {
        self.work_in_silence(level, chunk, micros(dt));
        if self.groups.busy_count > 0 {
            self.groups.speak(chunk, start, dt, game);
        }
    }

    #[inline(never)]
    fn work_in_silence<C: Chunk<Machine = M>>(&mut self, level: Level, chunk: &mut C, dt: Micros)
    where
        M: Tables,
    {
        let groups = &mut self.groups;
        chunk.observe(level, dt, &mut self.planes);
        look_up(level, M::PAGES, self.planes.as_ref(), chunk.len(), groups);
        groups.first[..const { shape_count::<M>() }].fill(END);
        for position in 0..groups.busy_count.min(CHUNK) {
            groups.link::<M>(usize::from(groups.busy[position]) % CHUNK);
        }
        groups.drain(chunk, dt, usize::from(M::FIRST_ROUTER)..shape_count::<M>());
        chunk.pass_time(level, dt, &mut groups.outcomes);
        groups.drain(chunk, dt, usize::from(FROZEN)..usize::from(M::FIRST_ROUTER));
    }
}

impl Groups {
    #[inline(always)]
    fn link<M: Tables>(&mut self, enemy: usize) {
        let shape = const { &ByOutcome::of::<M>().lists }[usize::from(self.outcomes.0[enemy])];
        let first = &mut self.first[usize::from(shape) % MOST_SHAPES];
        self.next[enemy] = core::mem::replace(first, enemy as u16);
    }

    #[inline(always)]
    fn drain<C: Chunk>(&mut self, chunk: &mut C, dt: Micros, shapes: core::ops::Range<usize>) {
        // As bits, since which lists are empty cannot be predicted.
        let mut filled = 0_u128;
        for shape in shapes {
            filled |= u128::from(self.first[shape] != END) << shape;
        }
        while filled != 0 {
            let shape = filled.trailing_zeros() as u8;
            filled &= filled - 1;
            let list = List {
                groups: self,
                chunk,
                dt,
            };
            match shape {
                FROZEN => list.run::<FROZEN>(),
                _ => C::Machine::by_shape(shape, list),
            }
        }
    }

    /// A function of its own, so that the compiler knows that no two of its arguments overlap.
    #[inline(never)]
    fn finish_list<M: Tables, const SHAPE: u8>(
        &mut self,
        chunk: &mut impl Chunk<Machine = M>,
        dt: Micros,
    ) {
        let (mut enemy, len) = (
            usize::from(self.first[usize::from(SHAPE)]),
            chunk.len().min(CHUNK),
        );
        while enemy < len {
            let (outcome, next) = (self.outcomes.0[enemy], self.next[enemy]);
            if const { SHAPE >= M::FIRST_ROUTER } {
                let (mut machine, inputs) = chunk.get(enemy);
                self.outcomes.0[enemy] = machine.finish::<SHAPE>(outcome, dt, &inputs);
                self.link::<M>(enemy);
            } else {
                chunk.update(
                    enemy,
                    M::WRITTEN[usize::from(SHAPE)],
                    #[inline(always)]
                    |machine, inputs| {
                        if SHAPE != FROZEN {
                            machine.finish::<SHAPE>(outcome, dt, inputs);
                        }
                    },
                );
            }
            enemy = usize::from(next);
        }
    }

    #[inline(never)]
    fn speak<M: Driven<G>, G: ?Sized>(
        &mut self,
        chunk: &mut impl Chunk<Machine = M>,
        start: usize,
        dt: Duration,
        game: &mut G,
    ) {
        let table = const { &ByOutcome::of::<M>() };
        let elapsed = micros(dt);
        let actions = M::common_actions(elapsed);
        for batch in self.busy[..self.busy_count].chunks(BATCH) {
            // In one list, so that how many each enemy has need not be predicted.
            let mut count = 0;
            for (position, &enemy) in batch.iter().enumerate() {
                let outcome = usize::from(self.outcomes.0[usize::from(enemy) % CHUNK]);
                // As one word, or the compiler makes each token by itself.
                let tokens = table.tokens[outcome].as_flattened().try_into();
                let tokens = u64::from_le_bytes(tokens.expect("they fill a word"));
                let entries = tokens | (position as u64 * 0x0100_0100_0100_0100);
                let slots = &mut self.lined_up[count % (BATCH * MOST_TOKENS)..][..MOST_TOKENS];
                slots
                    .as_flattened_mut()
                    .copy_from_slice(&entries.to_le_bytes());
                count += usize::from(table.token_counts[outcome]);
            }
            for &[token, position] in &self.lined_up[..count] {
                let enemy = usize::from(batch[usize::from(position)]) % CHUNK;
                let token = usize::from(token);
                match actions
                    .as_ref()
                    .get(token.wrapping_sub(usize::from(TURN) + 1))
                {
                    Some(&action) => M::act(game, start + enemy, action),
                    None => take_turn(
                        chunk,
                        enemy,
                        self.outcomes.0[enemy],
                        start + enemy,
                        (dt, elapsed),
                        game,
                    ),
                }
            }
        }
    }
}

#[inline(never)]
fn take_turn<M: Driven<G>, G: ?Sized>(
    chunk: &mut impl Chunk<Machine = M>,
    enemy: usize,
    outcome: u8,
    index: usize,
    (dt, elapsed): (Duration, Micros),
    game: &mut G,
) {
    if outcome == ORDINARY {
        return chunk.update(enemy, ALL, |machine, inputs| {
            machine.tick_for(dt, inputs, game, index)
        });
    }
    let turn = Turn {
        chunk,
        enemy,
        outcome,
        index,
        dt: elapsed,
        game,
    };
    M::by_shape(M::SHAPES[usize::from(outcome)], turn);
}

const fn shape_count<M: Tables>() -> usize {
    match M::SHAPES {
        [.., last] if *last != NO_SHAPE => *last as usize + 1,
        _ => M::FIRST_ROUTER as usize,
    }
}

/// The enemies of one shape.
struct List<'a, C> {
    groups: &'a mut Groups,
    chunk: &'a mut C,
    dt: Micros,
}

impl<C: Chunk> ShapeTask for List<'_, C> {
    #[inline]
    fn run<const SHAPE: u8>(self) {
        if const { !is_in_turn::<C::Machine>(SHAPE) } {
            self.groups.finish_list::<_, SHAPE>(self.chunk, self.dt);
        }
    }
}

/// One enemy that has waited its turn.
struct Turn<'a, C, G: ?Sized> {
    chunk: &'a mut C,
    enemy: usize,
    outcome: u8,
    index: usize,
    dt: Micros,
    game: &'a mut G,
}

impl<C: Chunk<Machine: Driven<G>>, G: ?Sized> ShapeTask for Turn<'_, C, G> {
    #[inline(always)]
    fn run<const SHAPE: u8>(self) {
        if const { is_in_turn::<C::Machine>(SHAPE) } {
            self.chunk.update(
                self.enemy,
                C::Machine::WRITTEN[usize::from(SHAPE)],
                #[inline(always)]
                |machine, inputs| {
                    machine.take_turn::<SHAPE>(
                        self.outcome,
                        self.dt,
                        inputs,
                        self.game,
                        self.index,
                    );
                },
            );
        }
    }
}
