//! How the optional features look into a machine. Only generated code implements any of this.
//!
//! Values cross as words, so that the code behind the features is compiled once, and not once for
//! each machine. A word stands for a value of a host type as its position, from 1, in a list of such
//! values. Zero is the type's default.

pub use alloc::string::String;
pub use alloc::vec::Vec;
use core::any::Any;
use core::fmt::Debug;
use core::time::Duration;

pub use fsm_layout as layout;
use fsm_layout::Layout;

#[cfg(feature = "trace")]
pub use crate::trace::relay::{Asks, Relay, Relayed};
use crate::{Chance, Machine, Seeded, Timer, WideTimer, arith};

/// A [`Described`] machine that has no queries.
pub trait Reflect:
    Machine<Inputs: Interface<Event = Self::Event, Action = Self::Action>>
    + Described<Interface = <Self as Machine>::Inputs>
{
}

impl<M> Reflect for M
where
    M: Described<Interface = <M as Machine>::Inputs>,
    M: Machine<Inputs: Interface<Event = <M as Machine>::Event, Action = <M as Machine>::Action>>,
{
}

/// One machine, with queries or without, and not the enum of a family.
pub trait Single {
    /// A machine that has not started.
    fn single(seed: u64) -> Self;
}

impl<M: Seeded> Single for M {
    fn single(seed: u64) -> Self {
        Self::from_seed(seed)
    }
}

/// A machine, or the enum of a family, whose storage can be read and written.
pub trait Described: Copy + 'static {
    /// Its `Inputs`.
    type Interface: Interface;

    /// The machines that it can be.
    const KINDS: &'static [&'static Layout];

    /// Which of those it is.
    fn kind(&self) -> usize;

    /// A machine that has not started.
    fn fresh(kind: usize, seed: u64) -> Self;

    /// Its storage, as its [`Layout`] has it.
    fn words(&self, hosts: &mut Vec<HostOf<Self>>) -> Vec<u64>;

    /// Its own `is_done`.
    #[cfg(feature = "trace")]
    fn has_finished(&self) -> bool;

    /// Its own `active`.
    #[cfg(feature = "trace")]
    fn active_states(&self) -> Vec<&'static str>;

    /// The machine that has this storage, which must be valid.
    #[cfg(feature = "serde")]
    fn from_words(kind: usize, words: &[u64], hosts: &[HostOf<Self>]) -> Self;
}

/// The `Inputs` of a machine or a family, standing for its `Event` and `Action` too.
pub trait Interface: Copy + Debug + PartialEq {
    /// What the game sends.
    type Event: Copy + Debug + PartialEq;
    /// What the game is asked to do.
    type Action: Copy + Debug + PartialEq;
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
pub type HostOf<M> = <<M as Described>::Interface as Interface>::Host;

/// A machine's `Event`.
pub type EventOf<M> = <<M as Described>::Interface as Interface>::Event;

/// An enum with a variant for each host type.
pub trait Host: Copy + Debug + PartialEq + 'static {
    /// The default of the type that is written as `rust`, if the compiled text shows it to have one.
    fn default(rust: &str) -> Option<Self>;

    /// Whether it is one of those defaults.
    fn is_default(&self) -> bool;

    /// The value inside.
    fn value_mut(&mut self) -> &mut dyn Any;
}

/// A machine, compiled or not, whose values of host types an engine can edit, as to remap entities.
#[cfg(feature = "serde")]
pub trait Hosting {
    /// Gives `edit` each that its vars hold.
    fn edit_hosts(&mut self, edit: &mut dyn FnMut(&mut dyn Any));
}

#[cfg(feature = "serde")]
impl<M: Described> Hosting for M {
    fn edit_hosts(&mut self, edit: &mut dyn FnMut(&mut dyn Any)) {
        let mut hosts = Vec::new();
        let words = self.words(&mut hosts);
        hosts.iter_mut().for_each(|it| edit(it.value_mut()));
        *self = Self::from_words(self.kind(), &words, &hosts);
    }
}

/// For the machines that have no host type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoHost {}

impl Host for NoHost {
    fn default(_: &str) -> Option<Self> {
        None
    }

    fn is_default(&self) -> bool {
        false
    }

    fn value_mut(&mut self) -> &mut dyn Any {
        match *self {}
    }
}

/// Adds a value to the list, and gives its word.
pub fn keep<H>(hosts: &mut Vec<H>, value: H) -> u64 {
    hosts.push(value);
    hosts.len() as u64
}

/// The value that has this word, of the type that is written as `rust`.
pub fn kept<H: Host>(hosts: &[H], word: u64, rust: &str) -> H {
    match word.checked_sub(1) {
        Some(position) => hosts[position as usize],
        None => H::default(rust).expect("a text that needs any other default is refused"),
    }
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
