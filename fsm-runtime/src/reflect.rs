//! How the optional features look into a machine. Only generated code implements any of this.
//!
//! Values cross as words, so that the code behind the features is compiled once, and not once for
//! each machine. A word stands for a value of a host type as its position in a list of such values.

pub use alloc::string::String;
pub use alloc::vec::Vec;
use core::fmt::Debug;
use core::time::Duration;

pub use fsm_layout as layout;
use fsm_layout::Layout;

use crate::{Chance, Machine, Timer, WideTimer, arith};

/// A machine, or the enum of a family, whose storage can be read and written.
pub trait Reflect:
    Machine<Inputs: Interface<Event = Self::Event, Action = Self::Action>> + Copy + 'static
{
    /// The machines that it can be.
    const KINDS: &'static [&'static Layout];

    /// Which of those it is.
    fn kind(&self) -> usize;

    /// A machine that has not started.
    fn fresh(kind: usize, seed: u64) -> Self;

    /// Its storage, as its [`Layout`] has it.
    fn words(&self, hosts: &mut Vec<HostOf<Self>>) -> Vec<u64>;

    /// The machine that has this storage, which must be valid.
    #[cfg(feature = "serde")]
    fn from_words(kind: usize, words: &[u64], hosts: &[HostOf<Self>]) -> Self;
}

/// The `Inputs` of a machine or a family, standing for its `Event` and `Action` too.
pub trait Interface {
    /// What the game sends.
    type Event;
    /// What the game is asked to do.
    type Action;
    /// A value of any of the host types.
    type Host: Host;

    /// The names and types.
    #[cfg(feature = "trace")]
    const PORTS: &'static layout::Ports;

    /// The text that it was compiled from.
    #[cfg(feature = "live")]
    const ORIGIN: &'static Origin;

    /// Each input.
    #[cfg(feature = "trace")]
    fn words(&self, hosts: &mut Vec<Self::Host>) -> impl AsRef<[u64]> + use<Self>;

    /// The position of an event, and its payload. `AnimEnd` comes after the last.
    #[cfg(feature = "trace")]
    fn event(event: Self::Event, hosts: &mut Vec<Self::Host>) -> (usize, Vec<u64>);

    /// The action at a position, with this payload. `Play` comes after the last.
    #[cfg(feature = "live")]
    fn action(position: usize, words: &[u64], hosts: &[Self::Host]) -> Option<Self::Action>;
}

/// A value of any host type of a machine.
pub type HostOf<M> = <<M as Machine>::Inputs as Interface>::Host;

/// An enum with a variant for each host type.
pub trait Host: Copy + Debug + 'static {
    /// The default of the type that is written as `rust`, if a compiled var has that type.
    fn default(rust: &str) -> Option<Self>;
}

/// For the machines that have no host type.
#[derive(Clone, Copy, Debug)]
pub enum NoHost {}

impl Host for NoHost {
    fn default(_: &str) -> Option<Self> {
        None
    }
}

/// Adds a value to the list, and gives its word.
pub fn keep<H>(hosts: &mut Vec<H>, value: H) -> u64 {
    hosts.push(value);
    hosts.len() as u64 - 1
}

/// The value that [`keep`] gave this word for.
pub fn kept<H: Copy>(hosts: &[H], word: u64) -> H {
    hosts[word as usize]
}

/// What `fsm!` read for a machine or a family.
#[cfg(feature = "live")]
#[derive(Debug)]
pub struct Origin {
    /// The folder that the paths start from, unless the build was told to hide it.
    pub folder: Option<&'static str>,
    /// Each path with its text.
    pub files: &'static [(&'static str, &'static str)],
    /// Each tidy path that leads to one of those. Symbolic links give a file several.
    pub spellings: &'static [(&'static str, usize)],
    /// The path that stands for text written inside `fsm!`.
    pub inline: Option<&'static str>,
    /// The default of each input, as the language writes it.
    pub defaults: &'static [Option<&'static str>],
}

/// A value that fits in a word.
pub trait Word: Copy {
    /// Its word.
    fn word(self) -> u64;
    /// The value that has this word.
    fn from_word(word: u64) -> Self;
}

/// An enum whose word is the position of its variant.
pub trait Listed: Copy + PartialEq + 'static {
    /// The variants.
    const ALL: &'static [Self];
}

impl<T: Listed> Word for T {
    fn word(self) -> u64 {
        T::ALL.iter().take_while(|it| **it != self).count() as u64
    }

    fn from_word(word: u64) -> Self {
        T::ALL[word as usize]
    }
}

macro_rules! words {
    ($($ty:ty: $value:ident => $to:expr, $word:ident => $from:expr;)+) => {$(
        impl Word for $ty {
            #[inline]
            fn word(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline]
            fn from_word($word: u64) -> Self {
                $from
            }
        }
    )+};
}

words! {
    bool: value => value.into(), word => word != 0;
    i32: value => value.cast_unsigned().into(), word => word as i32;
    f32: value => value.to_bits().into(), word => f32::from_bits(word as u32);
    u64: value => value, word => word;
    Duration: value => arith::micros(value), word => Duration::from_micros(word);
    Timer: timer => timer.left(), word => Timer::armed(word);
    WideTimer: timer => timer.left(), word => WideTimer::armed(word);
    Chance: chance => chance.state(), word => Chance::from_state(word);
}
