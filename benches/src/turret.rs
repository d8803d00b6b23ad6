//! The reference Turret without its ray: a priority list and a cooldown.

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, Tally};
use crate::workload::{Dt, Enemy, Workload};
use turret::{Action, Clip, Inputs, State};

fsm_runtime::fsm! {
    machine Turret {
        input distance: f32

        latch in_range = distance < 7.0 until distance > 8.0
        cooldown reload = 1.5s

        action fire()

        when in_range && ready(reload) -> Shooting
        else -> Waiting

        state Waiting { loop idle }
        state Shooting {
            play aim
            after 0.4s { fire()  start(reload) }
        }
    }
}
driven!(turret::Turret { distance: f32 });

// The waits, in microseconds.
const AIM: u32 = 400_000;
const RELOAD: u32 = 1_500_000;

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Fire => 101,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Turret {
    const NAME: &str = "turret";

    fn spawn(_: u64) -> Self {
        Turret::new()
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![one_by_one::<_, ByHand<INLINE>>("match", count)]
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs { distance: 20.0 }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 15.0 * rng.f32();
    }
}

struct ByHand<const INLINE: bool> {
    state: State,
    in_range: bool,
    reload: u32,
    aim: u32,
}

impl<const INLINE: bool> Enemy<Turret> for ByHand<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            state: State::Waiting,
            in_range: false,
            reload: 0,
            aim: 0,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, &Inputs { distance }: &Inputs, _: &(), tally: &mut Tally) {
        self.in_range = (distance < 7.0) | (self.in_range & (distance <= 8.0));
        self.reload = self.reload.saturating_sub(dt.micros);
        match (self.state, self.in_range & (self.reload == 0)) {
            (State::Waiting, false) => {}
            (State::Waiting, true) => {
                (self.state, self.aim) = (State::Shooting, AIM);
                tally.act::<INLINE>(Action::Play(Clip::Aim));
            }
            (State::Shooting, false) => {
                self.state = State::Waiting;
                tally.act::<INLINE>(Action::Play(Clip::Idle));
            }
            (State::Shooting, true) if self.aim > dt.micros => self.aim -= dt.micros,
            (State::Shooting, true) => {
                self.reload = RELOAD - (dt.micros - self.aim);
                tally.act::<INLINE>(Action::Fire);
            }
        }
    }

    fn state_code(&self) -> u64 {
        self.state as u64
    }
}
