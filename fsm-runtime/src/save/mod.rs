//! Saves that go by name, and so outlive a patch.
//!
//! Every machine is `Serialize` and `Deserialize` as its [`Save`], if the host types of its vars
//! are. A format that drops the text of errors, as postcard does, still gives the cause when it
//! reads a [`Save`] and that goes to [`Saved::load`].

mod container;
#[cfg(feature = "crowd")]
mod crowd;
mod format_1;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::{AtomicU32, Ordering};

use fsm_layout::{Layout, Renamed};

use self::container::Contents;
use self::support::HostText;
use crate::reflect::{HostOf, keep, kept};
pub use crate::snapshot::{Change, Item, Mismatch};
use crate::snapshot::{capture, restore};

/// The version of the format that this crate writes. It reads the earlier ones too.
pub const VERSION: u32 = 2;

/// A machine that can be saved. Loading runs no actions.
pub trait Saved: Sized {
    /// Its state by names.
    ///
    /// # Errors
    /// If a value of a host type refuses to be serialized.
    fn save(&self) -> Result<Save, Error>;

    /// The machine in that state. Whatever the save lacks is at its initial value.
    ///
    /// # Errors
    /// If the save is damaged, is another machine's, or does not fit this one.
    fn load(save: &Save) -> Result<Self, Error> {
        Ok(Self::load_reporting(save)?.0)
    }

    /// [`load`](Self::load), with what a patch has made it drop, reset or convert.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    fn load_reporting(save: &Save) -> Result<(Self, Vec<Change>), Error> {
        Self::load_seeded(save, save.next_seed())
    }

    /// [`load_reporting`](Self::load_reporting), with the seed to use if the save is from before
    /// the machine drew on chance.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    fn load_seeded(save: &Save, seed: u64) -> Result<(Self, Vec<Change>), Error>;
}

/// One machine's state, in a form that any serde format can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    machine: String,
    contents: Contents,
    checksum: Option<u32>,
}

/// Why a machine could not be saved or loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The save has this version of the format, which this crate does not know.
    Version(u32),
    /// The save does not match its checksum.
    Damaged,
    /// The save is of the machine of this name.
    OtherMachine(String),
    /// The save does not fit the machine as it is written now.
    Mismatch(Mismatch),
}

impl<M: HostText> Saved for M {
    fn save(&self) -> Result<Save, Error> {
        let mut hosts = Vec::new();
        let words = self.words(&mut hosts);
        Save::new::<M>(M::KINDS[self.kind()], &words, &hosts)
    }

    fn load_seeded(save: &Save, seed: u64) -> Result<(Self, Vec<Change>), Error> {
        let (kind, mut hosts) = (save.kind(M::KINDS)?, Vec::new());
        let new = M::fresh(kind, seed).words(&mut hosts);
        let (words, changes) = save.restore::<M>(M::KINDS[kind], new, &mut hosts)?;
        Ok((M::from_words(kind, &words, &hosts), changes))
    }
}

impl Save {
    /// The name of the machine that it is of.
    #[must_use]
    pub fn machine(&self) -> &str {
        &self.machine
    }

    pub(crate) fn new<M: HostText>(
        layout: &Layout,
        words: &[u64],
        hosts: &[HostOf<M>],
    ) -> Result<Self, Error> {
        let entries = capture(layout, words, &|rust, word| {
            M::write_host(kept(hosts, word, rust))
        })?;
        let mut save = Self {
            machine: layout.name.to_string(),
            contents: Contents::Format2(entries),
            checksum: None,
        };
        save.checksum = save.computed_checksum();
        Ok(save)
    }

    /// Checks that it is whole, and finds which of these machines it is of.
    pub(crate) fn kind(&self, kinds: &[&Layout]) -> Result<usize, Error> {
        if let Contents::Unknown(version) = self.contents {
            return Err(Error::Version(version));
        }
        if self.checksum != self.computed_checksum() {
            return Err(Error::Damaged);
        }
        let was_so_called = |kind: &&Layout| {
            let mut former = kind.former_names.iter();
            former
                .any(|(renamed, name)| matches!(renamed, Renamed::Node(0)) && *name == self.machine)
        };
        (kinds.iter().position(|kind| kind.name == self.machine))
            .or_else(|| kinds.iter().position(was_so_called))
            .ok_or_else(|| Error::OtherMachine(self.machine.clone()))
    }

    /// A seed that no other load has had. Idle enemies have equal saves, so the save alone would
    /// give them all one seed.
    pub(crate) fn next_seed(&self) -> u64 {
        static LOADS: AtomicU32 = AtomicU32::new(0);
        #[cfg(target_has_atomic = "32")]
        let count = LOADS.fetch_add(1, Ordering::Relaxed);
        #[cfg(not(target_has_atomic = "32"))]
        let count = LOADS.load(Ordering::Relaxed);
        #[cfg(not(target_has_atomic = "32"))]
        LOADS.store(count.wrapping_add(1), Ordering::Relaxed);
        u64::from(self.checksum.unwrap_or(0)) << 32 | u64::from(count)
    }

    /// Lays it over the words of a new machine.
    pub(crate) fn restore<M: HostText>(
        &self,
        layout: &Layout,
        new: Vec<u64>,
        hosts: &mut Vec<HostOf<M>>,
    ) -> Result<(Vec<u64>, Vec<Change>), Error> {
        let entries = match &self.contents {
            Contents::Format1(state) => &state.migrate(layout)?,
            Contents::Format2(entries) => entries,
            Contents::Unknown(version) => return Err(Error::Version(*version)),
        };
        let mut read = |rust, text: &str| Ok(keep(hosts, M::read_host(rust, text)?));
        Ok(restore(layout, entries, new, &mut read)?)
    }

    /// postcard's encoding is fixed by its specification, whichever format holds the save.
    fn computed_checksum(&self) -> Option<u32> {
        let bytes = postcard::to_allocvec(&(&self.machine, &self.contents)).ok()?;
        Some(crc32fast::hash(&bytes))
    }
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch(mismatch)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(other) => write!(
                formatter,
                "the save has format version {other}, and only 1 to {VERSION} can be read"
            ),
            Self::Damaged => formatter.write_str("the save is damaged: its checksum is wrong"),
            Self::OtherMachine(name) => {
                write!(formatter, "the save is of another machine, `{name}`")
            }
            Self::Mismatch(mismatch) => mismatch.fmt(formatter),
        }
    }
}

impl core::error::Error for Error {}

/// What generated code calls.
#[doc(hidden)]
pub mod support {
    use alloc::format;
    use alloc::string::{String, ToString};

    pub use serde::de::DeserializeOwned;
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Save, Saved};
    use crate::reflect::{Described, HostOf};

    /// A machine whose vars' host types can be saved.
    pub trait HostText: Described {
        fn write_host(_value: HostOf<Self>) -> Result<String, String> {
            Err(unknown())
        }

        fn read_host(_rust: &str, _text: &str) -> Result<HostOf<Self>, String> {
            Err(unknown())
        }
    }

    /// Only a reloaded machine can have such a var.
    pub fn unknown() -> String {
        "no var of its type was compiled into this machine".into()
    }

    pub fn serialize<S: Serializer>(
        machine: &impl Saved,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        (machine.save().map_err(serde::ser::Error::custom)?).serialize(serializer)
    }

    pub fn deserialize<'de, M: Saved, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<M, D::Error> {
        M::load(&Save::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }

    pub fn to_text(value: &impl Serialize) -> Result<String, String> {
        ron::to_string(value).map_err(|error| error.to_string())
    }

    pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, String> {
        ron::from_str(text).map_err(|error| format!("in {text:?}, {}", error.code))
    }
}
