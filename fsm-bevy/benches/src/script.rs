//! Makes frames in which a given share of a horde changes state.

use std::time::Duration;

use fastrand::Rng;

use crate::grunt::{Action, Clip, Event, Grunt, Inputs, State};

/// Bevy's default fixed step.
pub const STEP: Duration = Duration::from_micros(15_625);
/// How often an enemy's inputs are drawn in search of the wanted effect.
const TRIES: usize = 6;
/// The odds of a blow, as a share of the regime's rate.
const BLOWS: f32 = 0.05;

pub const RESTING: Inputs = Inputs {
    sees: false,
    distance: 10.0,
};

#[derive(Clone, Copy)]
pub enum Regime {
    Calm,
    Churn,
}

impl Regime {
    pub const ALL: [Self; 2] = [Self::Calm, Self::Churn];

    pub fn name(self) -> &'static str {
        ["calm", "churn"][self as usize]
    }

    fn rate(self) -> f32 {
        [0.02, 0.25][self as usize]
    }
}

#[derive(Default)]
pub struct Frame {
    pub inputs: Vec<Inputs>,
    /// At most one for an enemy. They come before the tick.
    pub events: Vec<(usize, Event)>,
    /// The share of the horde that changes state.
    pub moved: f32,
}

pub fn clip_length(clip: Clip) -> Duration {
    STEP * if clip == Clip::Die { 64 } else { 16 }
}

/// A machine in its first state, as the peers are made.
pub fn started() -> Grunt {
    let mut grunt = Grunt::new();
    grunt.start(&RESTING, |_| {});
    grunt
}

pub struct Script {
    rate: f32,
    /// The odds that an enemy is urged to move, steered toward the rate.
    urge: f32,
    rng: Rng,
    actors: Vec<Actor>,
}

#[derive(Clone)]
struct Actor {
    grunt: Grunt,
    inputs: Inputs,
    /// The clip that will end, and how much is left of it.
    playing: Option<(Clip, Duration)>,
}

impl Script {
    pub fn new(regime: Regime, count: usize) -> Self {
        let mut rng = Rng::with_seed(7);
        let actor = |_| Actor {
            grunt: started(),
            inputs: draw_inputs(&mut rng),
            playing: None,
        };
        Self {
            rate: regime.rate(),
            urge: regime.rate(),
            actors: (0..count).map(actor).collect(),
            rng,
        }
    }

    pub fn frame(&mut self) -> Frame {
        let (mut frame, mut moves) = (Frame::default(), 0);
        for (enemy, actor) in self.actors.iter_mut().enumerate() {
            let before = actor.grunt.state();
            let event = actor.event(&mut self.rng, self.rate);
            let is_urged = self.rng.f32() < self.urge;
            for _ in 0..TRIES {
                if { actor.grunt }.tick(STEP, &actor.inputs, |_| {}) == is_urged {
                    break;
                }
                actor.inputs = draw_inputs(&mut self.rng);
            }
            actor.step(event);
            moves += usize::from(actor.grunt.state() != before);
            frame.inputs.push(actor.inputs);
            frame.events.extend(event.map(|event| (enemy, event)));
        }
        frame.moved = moves as f32 / self.actors.len() as f32;
        self.urge = (self.urge + 0.3 * (self.rate - frame.moved)).clamp(0.0, 1.0);
        frame
    }
}

impl Actor {
    fn event(&mut self, rng: &mut Rng, rate: f32) -> Option<Event> {
        if let Some((clip, left)) = &mut self.playing {
            *left -= STEP;
            if left.is_zero() {
                return Some(Event::AnimEnd(*clip));
            }
        }
        let is_struck = self.grunt.state() != State::Dead && rng.f32() < BLOWS * rate;
        is_struck.then(|| Event::Damaged { hp: rng.i32(0..8) })
    }

    fn step(&mut self, event: Option<Event>) {
        let mut act = |action| {
            if let Action::Play(clip) = action {
                self.playing = (!clip.is_looping()).then(|| (clip, clip_length(clip)));
            }
        };
        if let Some(event) = event {
            self.grunt.send(event, &self.inputs, &mut act);
        }
        self.grunt.tick(STEP, &self.inputs, act);
    }
}

fn draw_inputs(rng: &mut Rng) -> Inputs {
    Inputs {
        sees: rng.u8(..3) > 0,
        distance: 5.0 * rng.f32(),
    }
}
