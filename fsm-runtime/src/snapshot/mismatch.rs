//! A snapshot that cannot be restored.

use alloc::string::String;
use core::fmt;

use super::Item;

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
