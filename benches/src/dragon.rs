//! The reference Dragon: two latches, and `update` blocks.

use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::Chance;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::periodic::falls_due;
use crate::tally::{Coded, Tally};
use crate::workload::{Dt, Enemy, FRAME, Workload};
use crate::world::Regime;
use dragon::{Action, Clip, Inputs, State};

fsm_runtime::fsm!("../examples/enemies/dragon.fsm");
driven!(dragon::Dragon {
    distance: f32,
    angle: f32,
    has_path: bool
});

/// Microseconds between breaths of fire.
const BREATH: u32 = 100_000;

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::HeadForNearestWaypoint => 101,
            Action::HeadForNextWaypoint => 1_009,
            Action::FollowPlayer { gap } => gap.to_bits().into(),
            Action::TurnToPlayer { degrees } => degrees.to_bits().into(),
            Action::BreatheFire => 10_007,
            Action::DropShield => 100_003,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Dragon {
    const NAME: &str = "dragon";

    fn spawn(seed: u64) -> Self {
        Dragon::seeded(seed)
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, ByHand<INLINE>>("match", count)]
    }

    /// A quiet horde is at rest only once its first waits, of up to 3 s, have ended in the warm-up.
    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Quiet {
            3 * FRAME
        } else {
            FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            distance: 20.0,
            angle: 0.0,
            has_path: true,
        }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 14.0 * rng.f32();
        inputs.angle = 180.0 * rng.f32() - 90.0;
        inputs.has_path = rng.u8(..8) > 0;
    }
}

struct ByHand<const INLINE: bool> {
    state: State,
    sees: bool,
    can_attack: bool,
    wait: u32,
}

impl<const INLINE: bool> ByHand<INLINE> {
    #[inline]
    fn go(&mut self, state: State, clip: Clip, tally: &mut Tally) {
        self.state = state;
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn walk(&mut self, tally: &mut Tally) {
        tally.act::<INLINE>(Action::HeadForNearestWaypoint);
        self.go(State::Walk, Clip::Walk, tally);
    }
}

impl<const INLINE: bool> Enemy<Dragon> for ByHand<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            state: State::Idle,
            sees: false,
            can_attack: false,
            wait: Chance::seeded(seed).between(1_000_000, 3_000_000) as u32,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        let (distance, angle) = (inputs.distance, inputs.angle.abs());
        let is_kept = self.sees & (distance <= 10.0) & (angle <= 80.0);
        self.sees = ((distance < 7.0) & (angle < 35.0)) | is_kept;
        self.can_attack = (distance < 3.0) | (self.can_attack & (distance <= 4.0));
        match self.state {
            State::Idle | State::Walk if self.sees => self.go(State::Pursue, Clip::Run, tally),
            State::Idle if self.wait <= dt.micros => self.walk(tally),
            State::Idle => self.wait -= dt.micros,
            State::Pursue if inputs.has_path && self.can_attack => {
                self.wait = BREATH;
                self.go(State::Attack, Clip::Breathe, tally);
            }
            State::Pursue if inputs.has_path && !self.sees => self.walk(tally),
            State::Attack => {
                if falls_due(&mut self.wait, dt.micros, BREATH) {
                    tally.act::<INLINE>(Action::BreatheFire);
                }
                if !self.can_attack {
                    self.walk(tally);
                }
            }
            State::Walk | State::Pursue | State::Die => {}
        }
        match self.state {
            State::Pursue => tally.act::<INLINE>(Action::FollowPlayer { gap: 1.5 }),
            State::Attack => {
                let degrees = 90.0 * dt.secs;
                tally.act::<INLINE>(Action::TurnToPlayer { degrees });
            }
            State::Idle | State::Walk | State::Die => {}
        }
    }

    fn state_code(&self) -> u64 {
        self.state as u64
    }
}
