//! A machine's state by names, which is how it passes from one version of its text to another.
//! Saves and reloads both go through here.

mod capture;
mod change;
pub(crate) mod names;
mod restore;
pub(crate) mod rules;

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

pub(crate) use capture::capture;
pub use change::{Change, Item};
pub(crate) use restore::restore;

/// One thing that a machine stores. The fields' names and order are the format of saves.
///
/// It is all text, so that no format rounds it, and so that a new kind needs no new format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Entry {
    /// The path of the state or region that it belongs to; empty for the machine itself.
    pub owner: String,
    pub kind: String,
    /// What tells it from the others of its owner and kind.
    pub id: Vec<String>,
    pub value: BTreeMap<String, String>,
}

/// The kinds of entry that the layout does not name.
pub(crate) mod kind {
    pub const ACTIVE: &str = "active";
    pub const HISTORY: &str = "history";
    pub const CLOCK: &str = "clock";
    pub const LATCH: &str = "latch";
    pub const VAR: &str = "var";
    pub const CHANCE: &str = "chance";
    pub const RULE: &str = "rule";
}

/// The keys of an entry's value. That of a var is its type.
pub(crate) mod field {
    /// Microseconds gone by on a clock.
    pub const ELAPSED: &str = "elapsed";
    /// Microseconds left of a wait or cooldown.
    pub const LEFT: &str = "left";
    pub const FIRED: &str = "fired";
    pub const ON: &str = "on";
    pub const STATE: &str = "state";

    pub const BOOL: &str = "bool";
    pub const INT: &str = "i32";
    pub const FLOAT: &str = "f32";
    pub const DURATION: &str = "duration";
    pub const VARIANT: &str = "variant";
    pub const HOST: &str = "host";

    pub fn of_timer(timer: &fsm_layout::Timer) -> &'static str {
        if timer.is_clock { ELAPSED } else { LEFT }
    }
}

impl Entry {
    /// One with no value yet. The name is empty if the owner has only one of the kind.
    pub fn named(owner: String, kind: &str, name: &str) -> Self {
        Self {
            owner,
            kind: kind.into(),
            id: Vec::from_iter((!name.is_empty()).then(|| name.into())),
            value: BTreeMap::new(),
        }
    }

    pub fn with(mut self, field: &str, value: impl ToString) -> Self {
        self.set(field, value);
        self
    }

    pub fn set(&mut self, field: &str, value: impl ToString) {
        self.value.insert(field.into(), value.to_string());
    }
}

/// Why a machine's state does not fit the machine as it is written now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// This state was active, and there is none of its name.
    StateGone(String),
    /// These two states were active, or hold states that were, and only one can be.
    Impossible(String, String),
    /// A var's value is not one that it can hold.
    Var {
        /// Its name.
        name: String,
        /// What is wrong with the value.
        reason: String,
    },
    /// This has a value that none of its kind can have, as after a slip in editing a save.
    Unreadable(Item),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StateGone(state) => {
                write!(formatter, "the active state `{state}` no longer exists")
            }
            Self::Impossible(first, second) => write!(
                formatter,
                "`{first}` and `{second}` cannot be active together"
            ),
            Self::Unreadable(item) => write!(formatter, "the value of {item} cannot be read"),
            Self::Var { name, reason } => write!(
                formatter,
                "the value of the var `{name}` cannot be kept: {reason}"
            ),
        }
    }
}

impl core::error::Error for Mismatch {}
