//! The Brawler: timers, choices, a var, and ranges that the horde shares.
//!
//! rust-fsm has no guards and no data, so it would hold next to none of this, and sits out.

mod by_hand;
mod with_smlang;
mod with_statig;

use std::time::Duration;

use fastrand::Rng;

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::Coded;
use crate::workload::{FRAME, Workload};
use crate::world::Regime;
use brawler::{Action, Clip, Event, Inputs, State};

fsm_runtime::fsm!("src/brawler/brawler.fsm");
driven!(brawler::Brawler {
    distance: f32,
    at_edge: bool,
} shares {
    min_range: f32,
    max_range: f32,
    stun_resistance: i32,
    charge_range: f32,
});

/// The distance of a melee attack.
const REACH: f32 = 1.5;
// The waits, in microseconds.
const IDLE: u32 = 1_000_000;
const SEARCH: u32 = 3_000_000;
const GLANCE: u32 = 800_000;
const WIND_UP: u32 = 300_000;
const STUN: u32 = 2_000_000;
const CHARGE: u32 = 800_000;

/// The latch, in the form without branches.
#[inline]
fn is_detected(was_detected: bool, inputs: &Inputs) -> bool {
    (inputs.distance < inputs.max_range)
        | (was_detected & (inputs.distance <= inputs.max_range + 1.0))
}

/// Lets `dt` pass, and says whether the wait is over.
#[inline]
fn runs_out(left: &mut u32, dt: u32) -> bool {
    *left = left.saturating_sub(dt);
    *left == 0
}

/// Lets `dt` pass. Once the wait is over, gives how long ago it ended.
#[inline]
fn overrun(left: &mut u32, dt: u32) -> Option<u32> {
    let late = dt.checked_sub(*left);
    *left = left.wrapping_sub(dt);
    late
}

/// Counts a hit, and says whether it stuns.
#[inline]
fn stuns(hits: &mut i32, inputs: &Inputs) -> bool {
    *hits += 1;
    let stuns = *hits >= inputs.stun_resistance;
    if stuns {
        *hits = 0;
    }
    stuns
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Action::Turn => 101,
            Action::Strike => 1_009,
            Action::Play(clip) => clip as u64 + 1,
        }
    }
}

impl Workload for Brawler {
    const NAME: &str = "brawler";
    const HAS_EVENTS: bool = true;

    fn spawn(_: u64) -> Self {
        Brawler::new()
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![
            one_by_one::<_, by_hand::Brawler<INLINE>>("match", count),
            one_by_one::<_, with_statig::Machine<INLINE>>("statig", count),
            one_by_one::<_, with_smlang::Machine<INLINE>>("smlang", count),
        ]
    }

    fn dt(regime: Regime) -> Duration {
        if regime == Regime::Churn {
            10 * FRAME
        } else {
            FRAME
        }
    }

    fn resting(_: &mut Rng) -> Inputs {
        Inputs {
            distance: 20.0,
            at_edge: false,
            min_range: 4.0,
            max_range: 8.0,
            stun_resistance: 3,
            charge_range: 6.0,
        }
    }

    fn stir(inputs: &mut Inputs, rng: &mut Rng) {
        inputs.distance = 16.0 * rng.f32();
        inputs.at_edge = rng.u8(..4) == 0;
    }

    fn event(&self, rng: &mut Rng, rate: f32) -> Option<Event> {
        match self.state() {
            State::MeleeAttack => (rng.f32() < 1.5 * rate).then_some(Event::AnimEnd(Clip::Melee)),
            _ => (rng.f32() < 0.1 * rate).then_some(Event::Damaged { hp: 1 }),
        }
    }

    fn any_event(rng: &mut Rng) -> Option<Event> {
        // No blow is fatal, or the horde would soon be all dead.
        Some(if rng.bool() {
            Event::Damaged { hp: 1 }
        } else {
            Event::AnimEnd(Clip::Melee)
        })
    }
}
