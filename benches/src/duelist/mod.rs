//! The Duelist: one swing tuned five ways, picks that remember, and a pause.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use duelist::{Action, Clip, Event, Inputs, State, Stroke};

fsm_runtime::fsm!("../examples/enemies/duelist.fsm");
driven!(duelist::Duelist { distance: f32 });

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Strike { stroke, damage } => {
                with_value(101 + stroke as u64, damage.cast_unsigned())
            }
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Duelist {
    const NAME: &str = "duelist";
    const HAS_EVENTS: bool = true;
    const SPREADS_SLOWLY: bool = true;

    fn spawn(seed: u64) -> Self {
        Duelist::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Duelist<INLINE>>("match", count)]
    }

    fn dt(regime: Regime) -> Duration {
        match regime {
            Regime::Churn => 14 * FRAME,
            // With an event for each tick, shorter ones would leave her always frozen.
            Regime::Send => 7 * FRAME,
            Regime::Quiet | Regime::Calm => 2 * FRAME,
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs { distance: 20.0 }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 6.0 * rng.f32();
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        Self::any_event(rng).filter(|_| rng.f32() < 0.3 * rate)
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        // No blow is fatal, or the horde would soon be all dead.
        Some(match rng.u8(..4) {
            0 => Event::Hurt { hp: 1 },
            1 => Event::Parried,
            _ => Event::Connected,
        })
    }
}
