//! Hordes of one enemy that take the same ticks in different ways.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::median;

pub const COUNT: usize = 10_000;
pub const FRAME: Duration = Duration::from_micros(16_667);
pub const WARM_UP_ROUNDS: usize = 200;
pub const ROUNDS: usize = 300;

/// Takes a round, given each enemy's distance. Gives the milliseconds of its ticks, and how many
/// moves and actions they made.
pub type Horde = Box<dyn FnMut(usize, &[f32]) -> (f64, [usize; 2])>;

/// How a game feeds one kind of machine.
pub struct Game<Inputs, Event, Action> {
    pub inputs: fn(f32) -> Inputs,
    /// The event that ends the clip, for an action that plays one.
    pub end: fn(Action) -> Option<Event>,
}

/// One enemy's place in the list of a round's actions.
pub struct Turn<'a, Action>(&'a mut Vec<(usize, Action)>, usize);

impl<Action> Turn<'_, Action> {
    pub fn push(&mut self, action: Action) {
        self.0.push((self.1, action));
    }
}

pub fn horde<M: 'static, Inputs: 'static, Event: Copy + 'static, Action: 'static>(
    spawn: fn(u64) -> M,
    game: Game<Inputs, Event, Action>,
    send: fn(&mut M, Event, &Inputs, &mut Turn<Action>) -> bool,
    tick: impl Fn(&mut M, &Inputs, &mut Turn<Action>) -> bool + 'static,
) -> Horde {
    horde_of_slices(spawn, game, send, move |machines, inputs, actions| {
        let mut moves = 0;
        for (index, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
            moves += usize::from(tick(machine, inputs, &mut Turn(actions.0, index)));
        }
        moves
    })
}

/// The list of a round's actions.
pub struct Turns<'a, Action>(&'a mut Vec<(usize, Action)>);

impl<Action> Turns<'_, Action> {
    pub fn push(&mut self, index: usize, action: Action) {
        self.0.push((index, action));
    }
}

/// `tick_all` gives the number of moves, if it knows it.
pub fn horde_of_slices<M: 'static, Inputs: 'static, Event: Copy + 'static, Action: 'static>(
    spawn: fn(u64) -> M,
    game: Game<Inputs, Event, Action>,
    send: fn(&mut M, Event, &Inputs, &mut Turn<Action>) -> bool,
    tick_all: impl Fn(&mut [M], &[Inputs], &mut Turns<Action>) -> usize + 'static,
) -> Horde {
    let mut machines: Vec<M> = (0..COUNT as u64).map(spawn).collect();
    let (mut actions, mut ends) = (Vec::new(), vec![None; COUNT]);
    Box::new(move |round, distances| {
        let inputs: Vec<_> = distances.iter().copied().map(game.inputs).collect();
        // A clip lasts up to half a second.
        for index in (round % 30..COUNT).step_by(30) {
            if let Some(end) = ends[index].take() {
                send(
                    &mut machines[index],
                    end,
                    &inputs[index],
                    &mut Turn(&mut actions, index),
                );
            }
        }

        let start = Instant::now();
        let moves = tick_all(&mut machines, black_box(&inputs), &mut Turns(&mut actions));
        let result = (start.elapsed().as_secs_f64() * 1e3, [moves, actions.len()]);

        for (index, action) in actions.drain(..) {
            ends[index] = (game.end)(action).or(ends[index]);
        }
        result
    })
}

/// The share of ticks that moved, and each horde's median milliseconds for a round.
pub fn measure<const N: usize>(mut hordes: [Horde; N]) -> Result<(f64, [f64; N]), String> {
    // Each enemy's player walks up to it and away again, at a pace of their own.
    let mut rng = fastrand::Rng::with_seed(1);
    let walks: Vec<_> = (0..COUNT)
        .map(|_| (rng.f32() * 30.0, 0.05 + rng.f32() * 0.1))
        .collect();
    let (mut samples, mut moves) = ([const { Vec::new() }; N], 0);
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        let distance =
            |(start, pace): &(f32, f32)| ((start + pace * round as f32) % 30.0 - 15.0).abs();
        let distances: Vec<_> = walks.iter().map(distance).collect();
        let mut counts = [[0; 2]; N];
        for index in (0..N).map(|turn| (turn + round) % N) {
            let time;
            (time, counts[index]) = hordes[index](round, &distances);
            samples[index].extend((round >= WARM_UP_ROUNDS).then_some(time));
        }
        if counts != [counts[0]; N] {
            return Err(format!("the hordes disagree in round {round}: {counts:?}"));
        }
        moves += counts[0][0] * usize::from(round >= WARM_UP_ROUNDS);
    }
    Ok((moves as f64 / (COUNT * ROUNDS) as f64, samples.map(median)))
}
