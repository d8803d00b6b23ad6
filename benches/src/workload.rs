//! What a workload provides: a machine, its world, and the same machine in the peers.

use std::time::Duration;

use fastrand::Rng;

use crate::contender::Entry;
use crate::driven::Driven;
use crate::sharing::Sharing;
use crate::tally::Tally;
use crate::world::Regime;

pub type Inputs<W> = <W as Driven>::Inputs;
pub type Event<W> = <W as Driven>::Event;

/// One frame at 60 Hz.
pub const FRAME: Duration = Duration::from_micros(16_667);

/// Implemented by the generated machine.
pub trait Workload: Driven + Sharing<Inputs<Self>> {
    const NAME: &str;
    const HAS_EVENTS: bool = false;
    /// Enemies begin at any age up to this, or those that look about at intervals would all look at once.
    const OLDEST: Duration = Duration::ZERO;
    /// Whether its waits are so long that the warm-up needs long ticks to spread a horde over its states.
    const SPREADS_SLOWLY: bool = false;

    fn spawn(seed: u64) -> Self;
    /// The same number for the same state in every contender.
    fn state_code(&self) -> u64;
    /// The peers that can express it, the hand-written `match` first.
    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>>;

    /// Where waits would not allow the regime's rate of change at 60 Hz, ticks are longer.
    fn dt(_: Regime) -> Duration {
        FRAME
    }
    /// Inputs under which a new enemy settles and stays.
    fn resting(rng: &mut Rng) -> Inputs<Self>;
    /// Draws anew the inputs that vary.
    fn stir(inputs: &mut Inputs<Self>, rng: &mut Rng);
    /// An event for this enemy, where `rate` is the share that changes state in a tick.
    fn event(&self, _: &mut Rng, _rate: f32) -> Option<Event<Self>> {
        None
    }
    /// An event for any enemy.
    fn any_event(_: &mut Rng) -> Option<Event<Self>> {
        None
    }
}

/// One enemy in some library. `dt` is given in every unit, so that no peer pays to convert it.
pub trait Enemy<W: Workload>: 'static {
    /// One that has entered its first state.
    fn spawn(seed: u64) -> Self;
    fn tick(&mut self, dt: Dt, inputs: &Inputs<W>, answers: &W::Answers, tally: &mut Tally);
    fn send(&mut self, _: Event<W>, _: &Inputs<W>, _: &W::Answers, _: &mut Tally) {}
    fn state_code(&self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Dt {
    pub duration: Duration,
    pub micros: u32,
    pub secs: f32,
}

impl From<Duration> for Dt {
    fn from(duration: Duration) -> Self {
        let micros = u32::try_from(duration.as_micros()).expect("a tick is short");
        Self {
            duration,
            micros,
            secs: (f64::from(micros) / 1e6) as f32,
        }
    }
}

/// The code of a peer's state, whose variants are named like those of the parent module's `State`.
macro_rules! state_code {
    ($state:expr, $enum:ident: $($variant:ident)+) => {
        match $state {
            $($enum::$variant { .. } => super::State::$variant as u64,)+
        }
    };
}
pub(crate) use state_code;
