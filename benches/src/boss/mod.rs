//! The reference Boss: regions, chance and a cooldown. No peer library has regions.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::Coded;
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use boss::{Action, Behaviour, Clip, Inputs, Phase};

fsm_runtime::fsm!("../examples/enemies/boss.fsm");
driven!(boss::Boss {
    distance: f32,
    health: f32
});

/// `None` once it is dead.
fn state_code(states: Option<(Phase, Behaviour)>) -> u64 {
    states.map_or(0, |(phase, behaviour)| {
        1 + phase as u64 + 3 * behaviour as u64
    })
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::BeginPhase { number } => 100_003 * number as u64,
            Action::Slash => 101,
            Action::Leap => 1_009,
            Action::Volley => 10_007,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Boss {
    const NAME: &str = "boss";

    fn spawn(seed: u64) -> Self {
        Boss::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        state_code(self.phase().zip(self.behaviour()))
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Boss<INLINE>>("match", count)]
    }

    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Churn {
            25 * FRAME
        } else {
            2 * FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            distance: 20.0,
            health: 1.0,
        }
    }

    /// One blow settles its phase for good, so that the horde is spread over all three.
    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 8.0 * rng.f32();
        if inputs.health >= 1.0 {
            inputs.health = 0.01 + 0.98 * rng.f32();
        }
    }
}
