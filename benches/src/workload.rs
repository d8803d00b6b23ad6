//! What a workload provides: a machine, its world, and the same machine in the peers.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use fsm_runtime::{Columnar, Machine};

use crate::contender::Entry;
use crate::tally::{Coded, Tally};
use crate::world::Regime;

pub type Inputs<W> = <W as Machine>::Inputs;
pub type Event<W> = <W as Machine>::Event;

/// One frame at 60 Hz.
pub const FRAME: Duration = Duration::from_micros(16_667);

/// Implemented by the generated machine.
pub trait Workload: Stored + Machine<Action: Coded> {
    const NAME: &str;
    const HAS_EVENTS: bool = false;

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

/// One enemy in some library. `dt` is given both ways, so that no peer pays to convert it.
pub trait Enemy<W: Workload>: 'static {
    /// One that has entered its first state.
    fn spawn(seed: u64) -> Self;
    fn tick(&mut self, dt: Dt, inputs: &Inputs<W>, tally: &mut Tally);
    fn send(&mut self, _: Event<W>, _: &Inputs<W>, _: &mut Tally) {}
    fn state_code(&self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Dt {
    pub duration: Duration,
    pub micros: u32,
}

/// A machine's inputs as columns, which [`stored!`] implements.
pub trait Stored: Columnar + 'static {
    /// A `Vec` for each input.
    type Store;

    fn store_inputs(inputs: &[Self::Inputs]) -> Self::Store;
    fn columns(store: &Self::Store, rows: Range<usize>) -> Self::Columns<'_>;
    /// Looks at every value once.
    fn read_structs(inputs: &[Self::Inputs]) -> u32;
    fn read_columns(columns: Self::Columns<'_>) -> u32;
}

/// An input's value as bits, for the cost of merely reading it.
pub trait Bits: Copy {
    type Folded: Default + Into<u32> + std::ops::BitXor<Output = Self::Folded>;
    fn bits(self) -> Self::Folded;
}

impl Bits for bool {
    type Folded = u8;
    fn bits(self) -> u8 {
        self.into()
    }
}

impl Bits for i32 {
    type Folded = u32;
    fn bits(self) -> u32 {
        self.cast_unsigned()
    }
}

impl Bits for f32 {
    type Folded = u32;
    fn bits(self) -> u32 {
        self.to_bits()
    }
}

pub fn read<T: Bits>(column: &[T]) -> u32 {
    (column
        .iter()
        .fold(T::Folded::default(), |all, value| all ^ value.bits()))
    .into()
}

/// Implements [`Stored`] for a generated machine, given its module and inputs.
macro_rules! stored {
    ($module:ident::$machine:ident { $($input:ident: $ty:ty),+ $(,)? }) => {
        pub struct Store { $($input: Vec<$ty>),+ }

        impl $crate::workload::Stored for $machine {
            type Store = Store;

            fn store_inputs(inputs: &[Inputs]) -> Store {
                Store { $($input: inputs.iter().map(|each| each.$input).collect()),+ }
            }

            #[inline]
            fn columns(store: &Store, rows: std::ops::Range<usize>) -> $module::Columns<'_> {
                $module::Columns { $($input: &store.$input[rows.clone()]),+ }
            }

            #[inline]
            fn read_structs(inputs: &[Inputs]) -> u32 {
                inputs.iter().fold(0, |all, each| all $(^ $crate::workload::read(&[each.$input]))+)
            }

            #[inline]
            fn read_columns(columns: $module::Columns<'_>) -> u32 {
                0 $(^ $crate::workload::read(columns.$input))+
            }
        }
    };
}
pub(crate) use stored;

/// The code of a peer's state, whose variants are named like those of the parent module's `State`.
macro_rules! state_code {
    ($state:expr, $enum:ident: $($variant:ident)+) => {
        match $state {
            $($enum::$variant { .. } => super::State::$variant as u64,)+
        }
    };
}
pub(crate) use state_code;
