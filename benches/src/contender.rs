//! The ways to run a horde, behind one interface.

use std::hint::black_box;
use std::ops::Range;

use crate::tally::Tally;
use crate::workload::{Dt, Enemy, Event, Inputs, Workload};
use crate::world::{Round, seed_of, started};

/// A column of the table, and the horde that is measured for it.
pub type Entry<W> = (&'static str, Box<dyn Contender<W>>);

pub trait Contender<W: Workload> {
    /// Runs the round's frames. Gives the tally's sum.
    fn ticks(&mut self, round: &Round<W>) -> u64;
    /// Sends the events that follow the frames. Gives the tally's sum.
    fn sends(&mut self, round: &Round<W>) -> u64;
    /// Reads every enemy and input, as a game's senses just have. Gives a sum of the states, if any.
    fn look(&self, round: &Round<W>) -> Option<u64>;
}

trait Horde<W: Workload> {
    const READS_COLUMNS: bool = false;
    fn tick(&mut self, round: &Round<W>, rows: Range<usize>, tally: &mut Tally);
    fn send(&mut self, enemy: usize, event: Event<W>, inputs: &Inputs<W>, tally: &mut Tally);
    fn state_code(&self, enemy: usize) -> Option<u64>;
}

struct Timed<H>(H);

impl<W: Workload, H: Horde<W>> Contender<W> for Timed<H> {
    fn ticks(&mut self, round: &Round<W>) -> u64 {
        let mut tally = Tally::default();
        let mut events = &round.between[..];
        for frame in 0..round.frames {
            let first = frame * round.count;
            self.0.tick(round, first..first + round.count, &mut tally);
            while let [(after, enemy, event), later @ ..] = events
                && *after == frame
            {
                self.0
                    .send(*enemy, *event, &round.inputs[first + enemy], &mut tally);
                events = later;
            }
        }
        tally.sum
    }

    fn sends(&mut self, round: &Round<W>) -> u64 {
        let mut tally = Tally::default();
        let inputs = &round.inputs[round.inputs.len() - round.count..];
        for &(enemy, event) in &round.after {
            self.0.send(enemy, event, &inputs[enemy], &mut tally);
        }
        tally.sum
    }

    fn look(&self, round: &Round<W>) -> Option<u64> {
        black_box(if H::READS_COLUMNS {
            W::read_columns(W::columns(&round.columns, 0..round.inputs.len()))
        } else {
            W::read_structs(&round.inputs)
        });
        (0..round.count).try_fold(0_u64, |sum, enemy| {
            Some(sum.wrapping_add(self.0.state_code(enemy)?.wrapping_mul(enemy as u64 + 1)))
        })
    }
}

/// A `Vec` of some library's machines, ticked in a loop.
pub fn one_by_one<W: Workload, E: Enemy<W>>(name: &'static str, count: usize) -> Entry<W> {
    let enemies = (0..count).map(|enemy| E::spawn(seed_of(enemy)));
    (name, Box::new(Timed(OneByOne(enemies.collect()))))
}

/// The cost of reading the inputs, and then our three interfaces.
pub fn ours<W: Workload, const INLINE: bool>(count: usize) -> [Entry<W>; 5] {
    let machines = || (0..count).map(|enemy| started::<W>(seed_of(enemy)));
    [
        ("read structs", Box::new(Timed(Reading::<false>))),
        ("read columns", Box::new(Timed(Reading::<true>))),
        one_by_one::<W, Generated<W, INLINE>>("tick", count),
        (
            "tick_all",
            Box::new(Timed(Slice::<W, INLINE>(machines().collect()))),
        ),
        (
            "Crowd",
            Box::new(Timed(Crowd::<W, INLINE>(machines().collect()))),
        ),
    ]
}

struct OneByOne<E>(Vec<E>);

impl<W: Workload, E: Enemy<W>> Horde<W> for OneByOne<E> {
    #[inline]
    fn tick(&mut self, round: &Round<W>, rows: Range<usize>, tally: &mut Tally) {
        for (index, (enemy, inputs)) in self.0.iter_mut().zip(&round.inputs[rows]).enumerate() {
            tally.enemy = index;
            enemy.tick(round.dt, inputs, tally);
        }
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, inputs: &Inputs<W>, tally: &mut Tally) {
        tally.enemy = enemy;
        self.0[enemy].send(event, inputs, tally);
    }

    fn state_code(&self, enemy: usize) -> Option<u64> {
        Some(self.0[enemy].state_code())
    }
}

struct Generated<W, const INLINE: bool>(W);

impl<W: Workload, const INLINE: bool> Enemy<W> for Generated<W, INLINE> {
    fn spawn(seed: u64) -> Self {
        Self(started(seed))
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs<W>, tally: &mut Tally) {
        self.0
            .tick(dt.duration, inputs, |action| tally.act::<INLINE>(action));
    }

    #[inline]
    fn send(&mut self, event: Event<W>, inputs: &Inputs<W>, tally: &mut Tally) {
        self.0
            .send(event, inputs, |action| tally.act::<INLINE>(action));
    }

    fn state_code(&self) -> u64 {
        self.0.state_code()
    }
}

struct Slice<W, const INLINE: bool>(Vec<W>);

impl<W: Workload, const INLINE: bool> Horde<W> for Slice<W, INLINE> {
    #[inline]
    fn tick(&mut self, round: &Round<W>, rows: Range<usize>, tally: &mut Tally) {
        let act = |enemy, action| tally.act_for::<INLINE>(enemy, action);
        let (dt, inputs) = (round.dt.duration, &round.inputs[rows]);
        W::tick_all(&mut self.0, dt, inputs, act);
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, inputs: &Inputs<W>, tally: &mut Tally) {
        self.0[enemy].send(event, inputs, |action| {
            tally.act_for::<INLINE>(enemy, action)
        });
    }

    fn state_code(&self, enemy: usize) -> Option<u64> {
        Some(self.0[enemy].state_code())
    }
}

struct Crowd<W: Workload, const INLINE: bool>(fsm_runtime::Crowd<W>);

impl<W: Workload, const INLINE: bool> Horde<W> for Crowd<W, INLINE> {
    const READS_COLUMNS: bool = true;

    #[inline]
    fn tick(&mut self, round: &Round<W>, rows: Range<usize>, tally: &mut Tally) {
        let act = |enemy, action| tally.act_for::<INLINE>(enemy, action);
        self.0
            .tick(round.dt.duration, W::columns(&round.columns, rows), act);
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, inputs: &Inputs<W>, tally: &mut Tally) {
        let act = |action| tally.act_for::<INLINE>(enemy, action);
        self.0.send(enemy, event, inputs, act);
    }

    fn state_code(&self, enemy: usize) -> Option<u64> {
        Some(black_box(self.0.get(enemy)).state_code())
    }
}

struct Reading<const COLUMNS: bool>;

impl<W: Workload, const COLUMNS: bool> Horde<W> for Reading<COLUMNS> {
    const READS_COLUMNS: bool = COLUMNS;

    #[inline]
    fn tick(&mut self, round: &Round<W>, rows: Range<usize>, tally: &mut Tally) {
        tally.sum += u64::from(if COLUMNS {
            W::read_columns(W::columns(&round.columns, rows))
        } else {
            W::read_structs(&round.inputs[rows])
        });
    }

    #[inline]
    fn send(&mut self, _: usize, event: Event<W>, _: &Inputs<W>, _: &mut Tally) {
        black_box(event);
    }

    fn state_code(&self, _: usize) -> Option<u64> {
        None
    }
}
