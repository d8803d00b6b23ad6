//! The Sentinel: a meter that rises and decays, conditions that have to last, and two regions.
//!
//! It was written after the compiler's tuning had ended, and nothing in it was adjusted for speed.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use sentinel::{Action, Clip, Duty, Event, Goal, Inputs, Line, Torch};

fsm_runtime::fsm!("src/sentinel/sentinel.fsm");
driven!(sentinel::Sentinel {
    exposure: f32,
    distance: f32,
    dark: bool,
});

/// `awake` is `None` for a guard who is unconscious.
fn state_code(awake: Option<(Torch, Duty)>, suspicion: f32) -> u64 {
    let states = awake.map_or(0, |(torch, duty)| 1 + torch as u64 + 4 * duty as u64);
    with_value(states, suspicion.to_bits())
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Go { to } => with_value(101, to as u32),
            Action::Say { line } => with_value(1_009, line as u32),
            Action::Ring => 10_007,
            Action::Swing => 20_011,
            Action::Light { on } => with_value(100_003, on.into()),
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Sentinel {
    const NAME: &str = "sentinel";
    const HAS_EVENTS: bool = true;
    const SPREADS_SLOWLY: bool = true;

    fn spawn(seed: u64) -> Self {
        Sentinel::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        state_code(self.torch().zip(self.duty()), self.suspicion())
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Sentinel<INLINE>>("match", count)]
    }

    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Churn {
            14 * FRAME
        } else {
            2 * FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            exposure: 0.0,
            distance: 20.0,
            dark: false,
        }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        *inputs = Inputs {
            exposure: if rng.bool() { rng.f32() } else { 0.0 },
            distance: 10.0 * rng.f32(),
            dark: rng.bool(),
        };
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        if rng.f32() < 0.2 * rate {
            return Self::any_event(rng);
        }
        let is_walking = matches!(self.clip()?, Clip::Walk | Clip::Creep) || self.in_run_to_bell();
        (is_walking && rng.f32() < rate).then_some(Event::Arrived)
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        // A knockout is long, so it is rare, or much of the horde would lie unconscious.
        Some(match rng.u8(..100) {
            0 => Event::Blackjacked,
            1..5 => Event::Alerted,
            5..15 => Event::Splashed,
            15..55 => Event::Arrived,
            _ => Event::Noise {
                loudness: 40.0 * rng.f32(),
            },
        })
    }
}
