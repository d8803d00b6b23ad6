//! What the nodes of a diagram test.

use std::ops::RangeInclusive;

/// What kind of thing a [`Variable`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// Storage before the step.
    Before,
    /// Storage after it.
    After,
    /// Which step is taken.
    Step,
    /// What chance draws, or how far a timer gets.
    Arbitrary,
    /// A term's value, or the order of two terms.
    Number,
}

/// A position, an index and a kind, packed so that variables sort in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub(super) u64);

impl Variable {
    pub(super) fn new(position: u32, index: usize, kind: VariableKind) -> Self {
        Self((position as u64) << 32 | (index as u64) << 3 | kind as u64)
    }

    pub fn index(self) -> usize {
        self.0 as u32 as usize >> 3
    }

    pub fn is(self, kind: VariableKind) -> bool {
        self.0 & 7 == kind as u64
    }

    /// The same storage as another kind. No other variable sorts between the two.
    pub fn with_kind(self, kind: VariableKind) -> Self {
        Self(self.0 & !7 | kind as u64)
    }
}

/// A variable, and the keys that it may have.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub variable: Variable,
    pub keys: RangeInclusive<u64>,
}
