//! The Soldier: schedules that wait for events, queries, and conditions that have to last.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::{Answering, answered, driven};
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use soldier::{Action, Clip, Event, Goal, Inputs, State};

fsm_runtime::fsm!("../examples/enemies/soldier.fsm");
driven!(soldier::Soldier { distance: f32 } asks Answers);
answered!(soldier by Answers { visible() -> bool, take_slot() -> bool });

#[derive(Clone, Copy)]
pub struct Answers {
    is_visible: bool,
    is_slot_free: bool,
}

impl Answers {
    #[inline]
    fn visible(&self) -> bool {
        self.is_visible
    }

    #[inline]
    fn take_slot(&self) -> bool {
        self.is_slot_free
    }
}

impl Answering for Answers {
    const RESTING: Self = Self {
        is_visible: false,
        is_slot_free: true,
    };

    fn draw(rng: &mut Rng) -> Self {
        Self {
            is_visible: rng.u8(..4) > 0,
            is_slot_free: rng.bool(),
        }
    }
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Go { to } => with_value(101, to as u32),
            Action::Halt => 1_009,
            Action::Shout => 2_003,
            Action::Shoot => 10_007,
            Action::ThrowGrenade => 20_011,
            Action::Kick => 100_003,
            Action::FreeSlot => 200_003,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Soldier {
    const NAME: &str = "soldier";
    const HAS_EVENTS: bool = true;
    const OLDEST: Duration = Duration::from_millis(300);
    const SPREADS_SLOWLY: bool = true;

    fn spawn(seed: u64) -> Self {
        Soldier::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        with_value(self.state() as u64, self.ammo().cast_unsigned())
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Soldier<INLINE>>("match", count)]
    }

    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Churn {
            14 * FRAME
        } else {
            2 * FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs { distance: 20.0 }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 14.0 * rng.f32();
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        if rng.f32() < 0.1 * rate {
            return Self::any_event(rng);
        }
        let awaited = match self.clip()? {
            Clip::Run => Event::Arrived,
            clip if !clip.is_looping() => Event::AnimEnd(clip),
            _ => return None,
        };
        (rng.f32() < 2.0 * rate).then_some(awaited)
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        let clips = [
            Clip::Signal,
            Clip::Throw,
            Clip::Reload,
            Clip::Melee,
            Clip::Hurt,
        ];
        // No blow is fatal, or the horde would soon be all dead.
        Some(match rng.u8(..10) {
            0 | 1 => Event::Hurt { hp: 1 },
            2 => Event::Alerted,
            3 => Event::Danger,
            4 => Event::Failed,
            5 | 6 => Event::Arrived,
            _ => Event::AnimEnd(clips[rng.usize(..clips.len())]),
        })
    }
}
