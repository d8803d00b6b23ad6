//! The Ghoul and the Shaman: a family that looks about only now and then, and asks for all it knows.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::{Answering, answered, driven};
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use monster::{Action, Clip, Event, Inputs};

fsm_runtime::fsm!(
    "../examples/enemies/ghoul.fsm",
    "../examples/enemies/shaman.fsm"
);
driven!(ghoul::Ghoul {} shares { player: Id } asks Answers);
driven!(shaman::Shaman {} shares { player: Id } asks Answers);
answered!(monster by Answers {
    alive(who: Id) -> bool,
    distance(to: Id) -> f32,
    sight(of: Id) -> bool,
    corpse() -> Id,
});

type Id = Option<u32>;

const PLAYER: Id = Some(0);
/// A monster whose stray blows start feuds.
const RIVAL: Id = Some(1);

#[derive(Clone, Copy)]
pub struct Answers {
    /// To whomever it asks about.
    distance: f32,
    is_in_sight: bool,
    is_alive: bool,
    /// Zero for none.
    corpse: u16,
}

impl Answers {
    #[inline]
    fn alive(&self, who: Id) -> bool {
        self.is_alive & who.is_some()
    }

    #[inline]
    fn distance(&self, _: Id) -> f32 {
        self.distance
    }

    #[inline]
    fn sight(&self, _: Id) -> bool {
        self.is_in_sight
    }

    #[inline]
    fn corpse(&self) -> Id {
        (self.corpse > 0).then_some(self.corpse.into())
    }
}

impl Answering for Answers {
    const RESTING: Self = Self {
        distance: 30.0,
        is_in_sight: false,
        is_alive: true,
        corpse: 0,
    };

    fn draw(rng: &mut Rng) -> Self {
        Self {
            distance: 16.0 * rng.f32() * rng.f32(),
            is_in_sight: rng.u8(..3) > 0,
            is_alive: rng.u8(..8) > 0,
            corpse: if rng.u8(..6) == 0 { rng.u16(2..) } else { 0 },
        }
    }
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Face { whom } => with_value(101, whom.unwrap_or(0)),
            Action::Howl => 1_009,
            Action::Claw { damage } => with_value(2_003, damage.cast_unsigned()),
            Action::Leap => 10_007,
            Action::Revive { whom } => with_value(20_011, whom.unwrap_or(0)),
            Action::Mark { whom } => with_value(100_003, whom.unwrap_or(0)),
            Action::Blast { damage } => with_value(200_003, damage.cast_unsigned()),
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

/// What the two workloads have in common.
macro_rules! monster_workload {
    ($peer:ident) => {
        const HAS_EVENTS: bool = true;
        const OLDEST: Duration = Duration::from_millis(400);
        const SPREADS_SLOWLY: bool = true;

        fn spawn(seed: u64) -> Self {
            Self::seeded(seed)
        }

        fn state_code(&self) -> u64 {
            with_value(self.state() as u64, self.target().unwrap_or(0))
        }

        fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
            vec![one_by_one::<_, by_hand::$peer<INLINE>>("match", count)]
        }

        fn dt(regime: Regime) -> Duration {
            if regime == Regime::Churn {
                10 * FRAME
            } else {
                FRAME
            }
        }

        fn resting(_: &mut Rng) -> Inputs {
            Inputs { player: PLAYER }
        }

        fn stir(_: &mut Inputs, _: &mut Rng) {}
    };
}

impl Workload for Ghoul {
    const NAME: &str = "ghoul";
    monster_workload!(Ghoul);

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        match self.state() {
            ghoul::State::Dead => (rng.f32() < rate).then_some(Event::Revived),
            _ => (rng.f32() < 0.1 * rate).then(|| wound(rng, 0)),
        }
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        Some(if rng.u8(..4) == 0 {
            Event::Revived
        } else {
            wound(rng, 0)
        })
    }
}

/// No blow is fatal, since nothing raises a Shaman.
impl Workload for Shaman {
    const NAME: &str = "shaman";
    monster_workload!(Shaman);

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        (rng.f32() < 0.1 * rate).then(|| wound(rng, 1))
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        Some(wound(rng, 1))
    }
}

fn wound(rng: &mut Rng, least_hp: i32) -> Event {
    Event::Hurt {
        hp: rng.i32(least_hp..10),
        by: if rng.u8(..4) == 0 { RIVAL } else { PLAYER },
    }
}
