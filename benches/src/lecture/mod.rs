//! The lecture graph, as the reference Grunt has it: a latch, a repeating timer and clips.

mod by_hand;
mod with_rust_fsm;
mod with_smlang;
mod with_statig;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::Coded;
use crate::workload::Workload;
use grunt::{Action, Clip, Event, Inputs, State};

fsm_runtime::fsm!("../examples/enemies/grunt.fsm");
driven!(grunt::Grunt {
    sees: bool,
    distance: f32
});

/// Microseconds between shots.
const RELOAD: u32 = 500_000;

/// The latch, in the form without branches, which is the faster by far.
#[inline]
fn is_close(was_close: bool, distance: f32) -> bool {
    (distance < 2.0) | (was_close & (distance <= 2.5))
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Shoot => 101,
            Action::Revive => 1_009,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Grunt {
    const NAME: &str = "lecture";
    const HAS_EVENTS: bool = true;

    fn spawn(_: u64) -> Self {
        Grunt::new()
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![
            one_by_one::<_, by_hand::Grunt<INLINE>>("match", count),
            one_by_one::<_, with_statig::Machine<INLINE>>("statig", count),
            one_by_one::<_, with_smlang::Machine<INLINE>>("smlang", count),
            one_by_one::<_, with_rust_fsm::Grunt<INLINE>>("rust-fsm", count),
        ]
    }

    fn resting(rng: &mut Rng) -> Inputs {
        Inputs {
            sees: false,
            distance: 10.0 + rng.f32(),
        }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.sees = rng.u8(..3) > 0;
        inputs.distance = 5.0 * rng.f32();
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        match self.state() {
            State::Hit => (rng.f32() < 2.0 * rate).then_some(Event::AnimEnd(Clip::Hurt)),
            State::Dead => (rng.f32() < rate).then_some(Event::AnimEnd(Clip::Die)),
            _ => (rng.f32() < 0.1 * rate).then(|| damage(rng)),
        }
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        Some(match rng.u8(..4) {
            0 => Event::AnimEnd(Clip::Hurt),
            1 => Event::AnimEnd(Clip::Die),
            _ => damage(rng),
        })
    }
}

fn damage(rng: &mut Rng) -> Event {
    Event::Damaged { hp: rng.i32(0..5) }
}
