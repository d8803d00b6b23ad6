//! What a load or a reload could not carry over as it was.

use alloc::string::String;
use core::fmt;

use super::kind;

/// Something that a load or a reload could not carry over as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The machine no longer has this, so its value is gone.
    Dropped(Item),
    /// There was no value for this, so it is as in a machine that has just begun.
    Reset(Item),
    /// Its value was made to fit: widened, cut short, or worked out from another.
    Converted(Item),
}

/// One thing that a machine stores.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// The path of its state or region, such as `Watch.Aim`; empty for the machine itself.
    pub owner: String,
    /// Such as `var`, `latch`, `cooldown`, `rule`, `sequence`, `step`, `streak`, `history` or `chance`.
    pub kind: String,
    /// Its name, or the text of a rule, step or arm; empty if its owner has only one of its kind.
    pub name: String,
}

impl fmt::Display for Item {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { owner, kind, name } = self;
        if kind == kind::ACTIVE {
            return write!(formatter, "the state `{owner}`");
        }
        write!(formatter, "the {kind}")?;
        if !name.is_empty() {
            write!(formatter, " `{name}`")?;
        }
        if !owner.is_empty() {
            write!(formatter, " of `{owner}`")?;
        }
        Ok(())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dropped(item) => write!(formatter, "dropped {item}"),
            Self::Reset(item) => write!(formatter, "reset {item}"),
            Self::Converted(item) => write!(formatter, "converted {item}"),
        }
    }
}
