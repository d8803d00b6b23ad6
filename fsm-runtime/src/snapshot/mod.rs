//! A machine's state by names, which is how it passes from one version of its text to another.
//! Saves and reloads both go through here.

mod capture;
mod keys;
mod restore;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use capture::capture;
pub(crate) use restore::restore;

/// `H` stands for a value of a host type. The fields' names and order are the format of saves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Snapshot<H> {
    /// The active states; `None` before the start.
    pub active: Option<Vec<String>>,
    /// The innermost state that `resume` would enter in each state or region.
    pub history: BTreeMap<String, String>,
    /// Microseconds: gone by on a clock, left of a wait or cooldown.
    pub timers: BTreeMap<String, u64>,
    /// Whether each `after` that need not leave its state has fired in this visit.
    pub fired: BTreeMap<String, bool>,
    /// The latches that are on.
    pub latched: BTreeSet<String>,
    pub vars: BTreeMap<String, Value<H>>,
    pub chance: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Value<H> {
    Bool(bool),
    Int(i32),
    /// As text, since JSON has no NaN and its readers round.
    Float(String),
    Duration(u64),
    Variant(String),
    Host(H),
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
            Self::Var { name, reason } => write!(
                formatter,
                "the value of the var `{name}` cannot be kept: {reason}"
            ),
        }
    }
}

impl core::error::Error for Mismatch {}
