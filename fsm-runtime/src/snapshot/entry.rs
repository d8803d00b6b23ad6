//! The entries of a snapshot, and their words.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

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
    pub const SEQUENCE: &str = "sequence";
    /// Only messages have this kind.
    pub const STEP: &str = "step";
    /// The last value of a var that is not in use. It only makes a loaded machine equal to the saved.
    pub const LEFTOVER: &str = "leftover";
    /// The paths of states and regions that have one name.
    pub const NAMESAKES: &str = "namesakes";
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
    /// How far a sequence has come.
    pub const AT: &str = "at";
    pub const CLIP: &str = "clip";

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
