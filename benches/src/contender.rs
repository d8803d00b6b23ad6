//! The ways to run a horde, behind one interface.

use std::borrow::Borrow;
use std::hint::black_box;
use std::ops::Range;

use crate::tally::Tally;
use crate::workload::{Dt, Enemy, Event, Inputs, Workload};
use crate::world::{Round, age, aged, seed_of, started};

/// A column of the table, and the horde that is measured for it.
pub type Entry<W> = (&'static str, Box<dyn Contender<W>>);

pub trait Contender<W: Workload> {
    /// Runs the round's frames. Gives the tally's sum.
    fn ticks(&mut self, round: &Round<W>) -> u64;
    /// Sends the events that follow the frames. Gives the tally's sum.
    fn sends(&mut self, round: &Round<W>) -> u64;
    /// Reads every enemy, input and answer, as a game's senses just have. Gives a sum of the states, if any.
    fn look(&self, round: &Round<W>) -> Option<u64>;
}

/// What the horde senses in one frame.
struct Frame<'a, W: Workload> {
    dt: Dt,
    inputs: &'a [Inputs<W>],
    own_inputs: &'a [W::Own],
    answers: &'a [W::Answers],
    columns: (&'a W::Store, Range<usize>),
}

impl<'a, W: Workload> Frame<'a, W> {
    #[inline]
    fn of(round: &'a Round<W>, number: usize) -> Self {
        let rows = number * round.count..(number + 1) * round.count;
        Self {
            dt: round.dt,
            inputs: &round.inputs[rows.clone()],
            own_inputs: &round.own_inputs[rows.clone()],
            answers: &round.answers[rows.clone()],
            columns: (&round.columns, rows),
        }
    }

    #[inline]
    fn inputs_of(&self, enemy: usize) -> impl Borrow<Inputs<W>> {
        W::joined(&self.own_inputs[enemy], &self.inputs[0])
    }
}

trait Horde<W: Workload> {
    /// Reads every input, in the form in which it takes them.
    fn read_inputs(round: &Round<W>);
    fn tick(&mut self, frame: &Frame<W>, tally: &mut Tally);
    fn send(&mut self, enemy: usize, event: Event<W>, frame: &Frame<W>, tally: &mut Tally);
    fn state_code(&self, enemy: usize) -> Option<u64>;
}

struct Timed<H>(H);

impl<W: Workload, H: Horde<W>> Contender<W> for Timed<H> {
    fn ticks(&mut self, round: &Round<W>) -> u64 {
        let mut tally = Tally::default();
        let mut events = &round.between[..];
        for number in 0..round.frames {
            let frame = Frame::of(round, number);
            self.0.tick(&frame, &mut tally);
            while let [(after, enemy, event), later @ ..] = events
                && *after == number
            {
                self.0.send(*enemy, *event, &frame, &mut tally);
                events = later;
            }
        }
        tally.sum
    }

    fn sends(&mut self, round: &Round<W>) -> u64 {
        let mut tally = Tally::default();
        let frame = Frame::of(round, round.frames - 1);
        for &(enemy, event) in &round.after {
            self.0.send(enemy, event, &frame, &mut tally);
        }
        tally.sum
    }

    fn look(&self, round: &Round<W>) -> Option<u64> {
        H::read_inputs(round);
        read_each(&round.answers);
        sum_of_states(0..round.count, |enemy| self.0.state_code(enemy))
    }
}

pub fn sum_of_states(
    mut enemies: Range<usize>,
    code: impl Fn(usize) -> Option<u64>,
) -> Option<u64> {
    enemies.try_fold(0_u64, |sum, enemy| {
        Some(sum.wrapping_add(code(enemy)?.wrapping_mul(enemy as u64 + 1)))
    })
}

pub fn read_each<T: Copy>(values: &[T]) {
    values.iter().for_each(|&value| _ = black_box(value));
}

/// A `Vec` of some library's machines, ticked in a loop.
pub fn one_by_one<W: Workload, E: Enemy<W>>(name: &'static str, count: usize) -> Entry<W> {
    let enemies = (0..count).map(|enemy| {
        let mut new = E::spawn(seed_of(enemy));
        age::<W>(seed_of(enemy), |dt, inputs, answers| {
            new.tick(dt, inputs, answers, &mut Tally::default())
        });
        new
    });
    (name, Box::new(Timed(OneByOne(enemies.collect()))))
}

/// The cost of reading the inputs, and then our three interfaces.
pub fn ours<W: Workload, const INLINE: bool>(count: usize) -> [Entry<W>; 5] {
    let machines = (0..count).map(aged::<W>);
    [
        ("read structs", Box::new(Timed(Reading::<false>))),
        ("read columns", Box::new(Timed(Reading::<true>))),
        one_by_one::<W, Generated<W, INLINE>>("tick", count),
        (
            "tick_all",
            Box::new(Timed(Slice::<W, INLINE>(machines.collect()))),
        ),
        crowd::<W, INLINE>("Crowd", count),
    ]
}

pub fn crowd<W: Workload, const INLINE: bool>(name: &'static str, count: usize) -> Entry<W> {
    let machines = (0..count).map(aged::<W>);
    (
        name,
        Box::new(Timed(Crowd::<W, INLINE>(machines.collect()))),
    )
}

struct OneByOne<E>(Vec<E>);

impl<W: Workload, E: Enemy<W>> Horde<W> for OneByOne<E> {
    fn read_inputs(round: &Round<W>) {
        read_each(&round.own_inputs);
    }

    #[inline]
    fn tick(&mut self, frame: &Frame<W>, tally: &mut Tally) {
        let anyone = frame.inputs[0];
        let sensed = frame.own_inputs.iter().zip(frame.answers);
        for (index, (enemy, (own, answers))) in self.0.iter_mut().zip(sensed).enumerate() {
            tally.enemy = index;
            enemy.tick(frame.dt, W::joined(own, &anyone).borrow(), answers, tally);
        }
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, frame: &Frame<W>, tally: &mut Tally) {
        tally.enemy = enemy;
        let inputs = frame.inputs_of(enemy);
        self.0[enemy].send(event, inputs.borrow(), &frame.answers[enemy], tally);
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
    fn tick(&mut self, dt: Dt, inputs: &Inputs<W>, answers: &W::Answers, tally: &mut Tally) {
        self.0.tick(dt.duration, inputs, answers, |action| {
            tally.act::<INLINE>(action)
        });
    }

    #[inline]
    fn send(
        &mut self,
        event: Event<W>,
        inputs: &Inputs<W>,
        answers: &W::Answers,
        tally: &mut Tally,
    ) {
        self.0
            .send(event, inputs, answers, |action| tally.act::<INLINE>(action));
    }

    fn state_code(&self) -> u64 {
        self.0.state_code()
    }
}

struct Slice<W, const INLINE: bool>(Vec<W>);

impl<W: Workload, const INLINE: bool> Horde<W> for Slice<W, INLINE> {
    fn read_inputs(round: &Round<W>) {
        read_each(&round.inputs);
    }

    #[inline]
    fn tick(&mut self, frame: &Frame<W>, tally: &mut Tally) {
        let act = |enemy, action| tally.act_for::<INLINE>(enemy, action);
        W::tick_all(
            &mut self.0,
            frame.dt.duration,
            frame.inputs,
            frame.answers,
            act,
        );
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, frame: &Frame<W>, tally: &mut Tally) {
        self.0[enemy].send(
            event,
            &frame.inputs[enemy],
            &frame.answers[enemy],
            |action| tally.act_for::<INLINE>(enemy, action),
        );
    }

    fn state_code(&self, enemy: usize) -> Option<u64> {
        Some(self.0[enemy].state_code())
    }
}

struct Crowd<W: Workload, const INLINE: bool>(W::Crowd);

impl<W: Workload, const INLINE: bool> Horde<W> for Crowd<W, INLINE> {
    fn read_inputs(round: &Round<W>) {
        black_box(W::read_columns(&round.columns, 0..round.inputs.len()));
    }

    #[inline]
    fn tick(&mut self, frame: &Frame<W>, tally: &mut Tally) {
        let act = |enemy, action| tally.act_for::<INLINE>(enemy, action);
        W::tick_crowd(
            &mut self.0,
            frame.dt.duration,
            frame.columns.clone(),
            frame.answers,
            act,
        );
    }

    #[inline]
    fn send(&mut self, enemy: usize, event: Event<W>, frame: &Frame<W>, tally: &mut Tally) {
        let act = |enemy, action| tally.act_for::<INLINE>(enemy, action);
        W::send_in_crowd(
            &mut self.0,
            (enemy, event),
            frame.inputs_of(enemy).borrow(),
            frame.answers,
            act,
        );
    }

    fn state_code(&self, enemy: usize) -> Option<u64> {
        Some(black_box(W::get(&self.0, enemy)).state_code())
    }
}

struct Reading<const COLUMNS: bool>;

impl<W: Workload, const COLUMNS: bool> Horde<W> for Reading<COLUMNS> {
    fn read_inputs(round: &Round<W>) {
        if COLUMNS {
            Crowd::<W, true>::read_inputs(round)
        } else {
            Slice::<W, true>::read_inputs(round)
        }
    }

    #[inline]
    fn tick(&mut self, frame: &Frame<W>, tally: &mut Tally) {
        tally.sum += u64::from(if COLUMNS {
            W::read_columns(frame.columns.0, frame.columns.1.clone())
        } else {
            W::read_structs(frame.inputs)
        });
    }

    #[inline]
    fn send(&mut self, _: usize, event: Event<W>, _: &Frame<W>, _: &mut Tally) {
        black_box(event);
    }

    fn state_code(&self, _: usize) -> Option<u64> {
        None
    }
}
