//! The Stalker: three queries, a pick among attacks with cooldowns, and waits that run side by side.
//!
//! It was written after the compiler's tuning had ended, and nothing in it was adjusted for speed.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::{Answering, answered, driven};
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use stalker::{Action, Blow, Clip, Event, Goal, Inputs, State};

fsm_runtime::fsm!("src/stalker/stalker.fsm");
driven!(stalker::Stalker { distance: f32, health: f32, watched: bool } asks Answers);
answered!(stalker by Answers { sees_prey() -> bool, has_room() -> bool, claim_slot() -> bool });

#[derive(Clone, Copy)]
pub struct Answers {
    is_prey_visible: bool,
    is_way_clear: bool,
    is_slot_free: bool,
}

impl Answers {
    #[inline]
    fn sees_prey(&self) -> bool {
        self.is_prey_visible
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.is_way_clear
    }

    #[inline]
    fn claim_slot(&self) -> bool {
        self.is_slot_free
    }
}

impl Answering for Answers {
    const RESTING: Self = Self {
        is_prey_visible: false,
        is_way_clear: true,
        is_slot_free: true,
    };

    fn draw(rng: &mut Rng) -> Self {
        Self {
            is_prey_visible: rng.u8(..4) > 0,
            is_way_clear: rng.u8(..4) > 0,
            is_slot_free: rng.bool(),
        }
    }
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Go { to } => with_value(101, to as u32),
            Action::CallPack => 1_009,
            Action::Leap => 2_003,
            Action::Strike { blow } => with_value(10_007, blow as u32),
            Action::FreeSlot => 100_003,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Stalker {
    const NAME: &str = "stalker";
    const HAS_EVENTS: bool = true;
    const OLDEST: Duration = Duration::from_millis(500);
    const SPREADS_SLOWLY: bool = true;

    fn spawn(seed: u64) -> Self {
        Stalker::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        with_value(self.state() as u64, self.wounded().into())
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Stalker<INLINE>>("match", count)]
    }

    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Churn {
            7 * FRAME
        } else {
            FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            distance: 30.0,
            health: 1.0,
            watched: false,
        }
    }

    /// Health changes seldom, or fleeing would be most of what the pack does.
    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 20.0 * rng.f32() * rng.f32().sqrt();
        inputs.watched = rng.bool();
        if rng.u8(..16) == 0 {
            inputs.health = 0.15 + 0.85 * rng.f32();
        }
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        if rng.f32() < 0.1 * rate {
            return Self::any_event(rng);
        }
        let is_travelling = matches!(self.state(), State::Roam | State::Track | State::Flee);
        (is_travelling && rng.f32() < 0.5 * rate).then_some(Event::Arrived)
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        // No blow is fatal, or the horde would soon be all dead.
        Some(match rng.u8(..8) {
            0 => Event::Hurt { fatal: false },
            1 => Event::Blocked,
            2..5 => Event::Called,
            _ => Event::Arrived,
        })
    }
}
