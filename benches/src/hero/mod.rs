//! The Hero: polled rules over short cooldowns, which events start.

mod by_hand;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, with_value};
use crate::workload::Workload;
use hero::{Action, Clip, Event, Inputs, State};

fsm_runtime::fsm!("../examples/enemies/hero.fsm");
driven!(hero::Hero {
    grounded: bool,
    rising: bool
});

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Jump { power } => power.to_bits().into(),
            Action::CutJumpShort => 101,
            Action::Dash => 1_009,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Hero {
    const NAME: &str = "hero";
    const HAS_EVENTS: bool = true;

    fn spawn(_: u64) -> Self {
        Hero::new()
    }

    fn state_code(&self) -> u64 {
        with_value(self.state() as u64, self.has_dash().into())
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Hero<INLINE>>("match", count)]
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            grounded: true,
            rising: false,
        }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.grounded = rng.bool();
        inputs.rising = !inputs.grounded && rng.bool();
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        Self::any_event(rng).filter(|_| rng.f32() < 0.5 * rate)
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        Some(match rng.u8(..9) {
            0 => Event::PressDash,
            1..5 => Event::PressJump,
            _ => Event::ReleaseJump,
        })
    }
}
