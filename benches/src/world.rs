//! Makes inputs and events under which a given share of a horde changes state in each tick.

use std::time::Duration;

use fastrand::Rng;

use crate::driven::Answering;
use crate::workload::{Dt, Event, Inputs, Workload};

/// A larger horde repeats these enemies: far more than a branch predictor can remember.
const MOST_DISTINCT: usize = 100_000;
/// A round has at least this many steps, so that reading the clock costs little beside them.
const LEAST_STEPS: usize = 1_000;
/// The share of a quiet horde that is as lively as a calm one.
const AWAKE_WHEN_QUIET: f32 = 0.02;
/// How often an enemy's inputs are drawn in search of the wanted effect.
const TRIES: usize = 6;
/// How many of the first rounds are long and lively, if a workload [spreads slowly](Workload::SPREADS_SLOWLY).
const HASTY_ROUNDS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Regime {
    /// Nearly all are in one state.
    Quiet,
    Calm,
    Churn,
    /// As `Calm`, but every enemy gets an event, and the events are timed.
    Send,
}

impl Regime {
    pub const ALL: [Regime; 4] = [Self::Quiet, Self::Calm, Self::Churn, Self::Send];

    pub fn name(self) -> &'static str {
        ["quiet", "calm", "churn", "send"][self as usize]
    }

    fn rate(self) -> f32 {
        if self == Self::Churn { 0.25 } else { 0.02 }
    }
}

/// What every contender is given in turn: one frame, or many for a small horde.
pub struct Round<W: Workload> {
    pub dt: Dt,
    pub count: usize,
    pub frames: usize,
    /// Frame after frame, the inputs of every enemy.
    pub inputs: Vec<Inputs<W>>,
    /// The same without those that the horde shares.
    pub own_inputs: Vec<W::Own>,
    pub columns: W::Store,
    pub answers: Vec<W::Answers>,
    /// The events between frames, each after the frame whose number it has.
    pub between: Vec<(usize, usize, Event<W>)>,
    /// The events after the last frame.
    pub after: Vec<(usize, Event<W>)>,
    /// The share of ticks that moved.
    pub moved: f32,
}

pub struct World<W: Workload> {
    regime: Regime,
    count: usize,
    dt: Duration,
    rng: Rng,
    enemies: Vec<Actor<W>>,
    /// The odds that an enemy is urged to move, steered toward the regime's rate.
    urge: f32,
    hasty_rounds: usize,
}

struct Actor<W: Workload> {
    machine: W,
    inputs: Inputs<W>,
    answers: W::Answers,
    is_awake: bool,
}

pub fn seed_of(enemy: usize) -> u64 {
    (enemy % MOST_DISTINCT) as u64
}

/// A machine in its first state, as the peers are made.
pub fn started<W: Workload>(seed: u64) -> W {
    let mut machine = W::spawn(seed);
    machine.start(&W::resting(&mut Rng::with_seed(seed)), &Answering::RESTING);
    machine
}

/// Has `tick` bring a new enemy to its [age](Workload::OLDEST), in two ticks so that neither is a stall.
pub fn age<W: Workload>(seed: u64, mut tick: impl FnMut(Dt, &Inputs<W>, &W::Answers)) {
    if !W::OLDEST.is_zero() {
        let mut rng = Rng::with_seed(seed);
        let half = Duration::from_micros(rng.u64(..W::OLDEST.as_micros() as u64 / 2));
        let inputs = W::resting(&mut rng);
        (0..2).for_each(|_| tick(half.into(), &inputs, &Answering::RESTING));
    }
}

/// A machine as the first round finds it.
pub fn aged<W: Workload>(enemy: usize) -> W {
    let mut machine = started::<W>(seed_of(enemy));
    age::<W>(seed_of(enemy), |dt, inputs, answers| {
        machine.tick(dt.duration, inputs, answers, |_| {});
    });
    machine
}

impl<W: Workload> World<W> {
    pub fn new(regime: Regime, count: usize, dt: Duration) -> Self {
        let mut rng = Rng::with_seed(7);
        let actor = |enemy| Actor {
            machine: aged(enemy),
            inputs: W::resting(&mut rng),
            answers: Answering::RESTING,
            is_awake: regime != Regime::Quiet || (enemy > 0 && rng.f32() < AWAKE_WHEN_QUIET),
        };
        Self {
            regime,
            count,
            dt,
            enemies: (0..count.min(MOST_DISTINCT)).map(actor).collect(),
            rng,
            urge: regime.rate(),
            hasty_rounds: if W::SPREADS_SLOWLY { HASTY_ROUNDS } else { 0 },
        }
    }

    pub fn round(&mut self) -> Round<W> {
        let is_hasty = self.hasty_rounds > 0;
        self.hasty_rounds -= usize::from(is_hasty);
        let (dt, urge) = if is_hasty {
            (
                Duration::from_micros(self.rng.u64(100_000..250_000)).into(),
                Regime::Churn.rate(),
            )
        } else {
            (self.dt.into(), self.urge)
        };
        let is_timing_sends = self.regime == Regime::Send;
        let passes = LEAST_STEPS.div_ceil(self.count);
        let (frames, sends) = if is_timing_sends {
            (1, passes)
        } else {
            (passes, 1)
        };
        let (mut inputs, mut between, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let (mut answers, mut moves) = (Vec::new(), 0);
        for frame in 0..frames {
            between.extend(
                after
                    .drain(..)
                    .map(|(enemy, event)| (frame - 1, enemy, event)),
            );
            moves += self.tick(dt, urge);
            let sensed = self.enemies.iter().map(|actor| actor.inputs);
            inputs.extend(sensed.cycle().take(self.count));
            let told = self.enemies.iter().map(|actor| actor.answers);
            answers.extend(told.cycle().take(self.count));
            (0..sends).for_each(|_| self.send(&mut after));
        }
        let awake = self.enemies.iter().filter(|actor| actor.is_awake).count();
        let rate = moves as f32 / (frames * awake.max(1)) as f32;
        if !is_hasty {
            self.steer(rate);
        }
        Round {
            dt,
            count: self.count,
            frames,
            own_inputs: inputs.iter().map(W::own).collect(),
            columns: W::store_inputs(&inputs),
            inputs,
            answers,
            between,
            after,
            moved: moves as f32 / (frames * self.enemies.len()) as f32,
        }
    }

    fn steer(&mut self, rate: f32) {
        let wanted = self.regime.rate();
        // An enemy that can seldom move needs a strong urge, and so larger corrections.
        let gain = 0.3 * (self.urge / wanted).max(1.0);
        self.urge = (self.urge + gain * (wanted - rate)).clamp(0.0, 1.0);
    }

    /// Gives how many moved.
    fn tick(&mut self, dt: Dt, urge: f32) -> usize {
        let mut moves = 0;
        for Actor {
            machine,
            inputs,
            answers,
            is_awake,
        } in &mut self.enemies
        {
            let is_urged = self.rng.f32() < urge;
            for _ in 0..if *is_awake { TRIES } else { 0 } {
                if { *machine }.tick(dt.duration, inputs, answers, |_| {}) == is_urged {
                    break;
                }
                W::stir(inputs, &mut self.rng);
                *answers = Answering::draw(&mut self.rng);
            }
            moves += usize::from(machine.tick(dt.duration, inputs, answers, |_| {}));
        }
        moves
    }

    fn send(&mut self, events: &mut Vec<(usize, Event<W>)>) {
        let mut sent = Vec::new();
        for (enemy, actor) in self.enemies.iter_mut().enumerate() {
            let event = match self.regime {
                Regime::Send => W::any_event(&mut self.rng),
                regime if actor.is_awake => actor.machine.event(&mut self.rng, regime.rate()),
                _ => None,
            };
            if let Some(event) = event {
                actor
                    .machine
                    .send(event, &actor.inputs, &actor.answers, |_| {});
                sent.push((enemy, event));
            }
        }
        for first in (0..self.count).step_by(MOST_DISTINCT) {
            let repeated = sent.iter().map(|&(enemy, event)| (first + enemy, event));
            events.extend(repeated.filter(|&(enemy, _)| enemy < self.count));
        }
    }
}
