//! A large boss: 70 states in three regions, twelve inputs, thirteen cooldowns and two meters.

mod by_hand;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, with_value};
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use warlord::{Action, Behaviour, Blow, Clip, Event, Inputs, Phase, Shield};

fsm_runtime::fsm!("src/warlord/warlord.fsm");
driven!(warlord::Warlord {
    distance: f32,
    angle: f32,
    height: f32,
    health: f32,
    player_health: f32,
    minions: i32,
    sees: bool,
    near_wall: bool,
    player_attacking: bool,
    player_blocking: bool,
    player_healing: bool,
    player_aiming: bool,
});

/// Of a living boss. `behaviour` is a [`Behaviour`]'s number.
fn state_code(phase: Phase, shield: Shield, behaviour: u64, meters: [f32; 2]) -> u64 {
    let states = 1 + phase as u64 + 3 * (shield as u64 + 4 * behaviour);
    with_value(
        states,
        meters[0].to_bits() ^ meters[1].to_bits().rotate_left(16),
    )
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::BeginPhase { number } => with_value(101, number.cast_unsigned()),
            Action::Shield { up } => with_value(1_009, up.into()),
            Action::Sparks => 10_007,
            Action::Strike { blow, damage } => {
                with_value(100_003 + blow as u64, damage.cast_unsigned())
            }
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Warlord {
    const NAME: &str = "warlord";
    const HAS_EVENTS: bool = true;
    const SPREADS_SLOWLY: bool = true;

    fn spawn(seed: u64) -> Self {
        Warlord::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        match (self.phase(), self.shield(), self.behaviour()) {
            (Some(phase), Some(shield), Some(behaviour)) => state_code(
                phase,
                shield,
                behaviour as u64,
                [self.stamina(), self.strain()],
            ),
            _ => 0,
        }
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, by_hand::Warlord<INLINE>>("match", count)]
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
            angle: 0.0,
            height: 0.0,
            health: 1.0,
            player_health: 1.0,
            minions: 0,
            sees: false,
            near_wall: false,
            player_attacking: false,
            player_blocking: false,
            player_healing: false,
            player_aiming: false,
        }
    }

    /// One blow settles his phase for good, so that the horde is spread over all three.
    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        *inputs = Inputs {
            distance: 10.0 * rng.f32() * rng.f32().sqrt(),
            angle: 180.0 * (rng.f32() - rng.f32()),
            height: if rng.u8(..6) == 0 { 2.0 } else { 0.0 },
            health: if inputs.health < 1.0 {
                inputs.health
            } else {
                0.01 + 0.98 * rng.f32()
            },
            player_health: rng.f32(),
            minions: rng.i32(0..4),
            sees: rng.u8(..8) > 0,
            near_wall: rng.u8(..4) == 0,
            player_attacking: rng.u8(..4) == 0,
            player_blocking: rng.u8(..4) == 0,
            player_healing: rng.u8(..12) == 0,
            player_aiming: rng.u8(..6) == 0,
        };
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        (self.behaviour() != Some(Behaviour::Dormant) && rng.f32() < 0.2 * rate).then(|| blow(rng))
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        Some(blow(rng))
    }
}

fn blow(rng: &mut Rng) -> Event {
    match rng.u8(..4) {
        0 => Event::Parried,
        _ => Event::Hurt {
            force: 60.0 * rng.f32(),
        },
    }
}
