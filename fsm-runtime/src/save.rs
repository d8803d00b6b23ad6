//! Saves that go by name, and so outlive a patch.
//!
//! Every machine is `Serialize` and `Deserialize` as its [`Save`], if the host types of its vars
//! are. A format that drops the text of errors, as postcard does, still gives the cause when it
//! reads a [`Save`] and that goes to [`Saved::load`].

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use fsm_layout::Layout;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::support::HostText;
use crate::reflect::{HostOf, keep, kept};
pub use crate::snapshot::Mismatch;
use crate::snapshot::{Snapshot, capture, restore};

/// The version of the format that this crate writes and reads.
pub const VERSION: u32 = 1;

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
    fn load(save: &Save) -> Result<Self, Error>;
}

/// One machine's state, in a form that any serde format can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save(Contents);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Save", deny_unknown_fields)]
struct Contents {
    #[serde(deserialize_with = "read_version")]
    version: u32,
    machine: String,
    /// Host values are RON, which a reader can skip without knowing their type.
    state: Snapshot<String>,
    /// It has to be written even if it is `None`, so that a lost one counts as damage.
    #[serde(deserialize_with = "Option::deserialize")]
    checksum: Option<u32>,
}

/// Why a machine could not be saved or loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The save has this version of the format.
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

    fn load(save: &Save) -> Result<Self, Error> {
        let (kind, mut hosts) = (save.kind(M::KINDS)?, Vec::new());
        let new = M::fresh(kind, save.seed()).words(&mut hosts);
        let words = save.restore::<M>(M::KINDS[kind], new, &mut hosts)?;
        Ok(M::from_words(kind, &words, &hosts))
    }
}

impl Save {
    /// The name of the machine that it is of.
    #[must_use]
    pub fn machine(&self) -> &str {
        &self.0.machine
    }

    pub(crate) fn new<M: HostText>(
        layout: &Layout,
        words: &[u64],
        hosts: &[HostOf<M>],
    ) -> Result<Self, Error> {
        let state = capture(layout, words, &|_, word| M::write_host(kept(hosts, word)));
        Ok(Self::sealed(layout, state?))
    }

    fn sealed(layout: &Layout, state: Snapshot<String>) -> Self {
        let mut save = Self(Contents {
            version: VERSION,
            machine: layout.name.to_string(),
            state,
            checksum: None,
        });
        save.0.checksum = save.computed_checksum();
        save
    }

    /// Checks that it is whole, and finds which of these machines it is of.
    pub(crate) fn kind(&self, kinds: &[&Layout]) -> Result<usize, Error> {
        if self.0.version != VERSION {
            return Err(Error::Version(self.0.version));
        }
        if self.0.checksum != self.computed_checksum() {
            return Err(Error::Damaged);
        }
        let kind = kinds.iter().position(|kind| kind.name == self.0.machine);
        kind.ok_or_else(|| Error::OtherMachine(self.0.machine.clone()))
    }

    /// For a machine that has taken to chance since: enemies that differ then draw differently.
    pub(crate) fn seed(&self) -> u64 {
        self.0.checksum.unwrap_or(0).into()
    }

    /// Lays it over the words of a new machine.
    pub(crate) fn restore<M: HostText>(
        &self,
        layout: &Layout,
        new: Vec<u64>,
        hosts: &mut Vec<HostOf<M>>,
    ) -> Result<Vec<u64>, Error> {
        let mut read = |rust, text: &String| Ok(keep(hosts, M::read_host(rust, text)?));
        Ok(restore(layout, &self.0.state, new, &mut read)?)
    }

    /// postcard's encoding is fixed by its specification, whichever format holds the save.
    fn computed_checksum(&self) -> Option<u32> {
        let bytes = postcard::to_allocvec(&(&self.0.machine, &self.0.state)).ok()?;
        Some(crc32fast::hash(&bytes))
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// A person who edits a save as text takes its checksum out. In bytes, only damage does.
impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_text = deserializer.is_human_readable();
        let mut save = Self(Contents::deserialize(deserializer)?);
        if is_text && save.0.checksum.is_none() {
            save.0.checksum = save.computed_checksum();
        }
        Ok(save)
    }
}

/// Stops before the fields of another version can cause a less telling error.
fn read_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let keeps_messages = deserializer.is_human_readable();
    match u32::deserialize(deserializer)? {
        other if other != VERSION && keeps_messages => {
            Err(serde::de::Error::custom(Error::Version(other)))
        }
        version => Ok(version),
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
                "the save has format version {other}, and only {VERSION} can be read"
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
    use crate::reflect::{HostOf, Reflect};

    /// A machine whose vars' host types can be saved.
    pub trait HostText: Reflect {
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
