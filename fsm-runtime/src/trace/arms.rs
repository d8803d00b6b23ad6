//! The arms by which a move found its target.

use core::fmt;
use core::ops::Deref;

/// An arm of a choice, a `pick` or a `best`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Arm {
    /// As written, on one line and without its block.
    pub text: &'static str,
    /// Its file.
    pub file: &'static str,
    /// Its first line, from 1.
    pub line: usize,
}

/// The arms that a move took, outermost first, as a slice. Of more than four it has the last four,
/// so that it needs no allocation and is `Copy`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Arms {
    arms: [Arm; 4],
    count: usize,
}

impl Arms {
    pub(super) fn push(&mut self, arm: Arm) {
        if self.count == self.arms.len() {
            self.arms.rotate_left(1);
            self.count -= 1;
        }
        self.arms[self.count] = arm;
        self.count += 1;
    }
}

impl Deref for Arms {
    type Target = [Arm];

    fn deref(&self) -> &[Arm] {
        &self.arms[..self.count]
    }
}

impl fmt::Debug for Arms {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(formatter)
    }
}

/// As `` `3: Slash` at knight.fsm:6 ``, with `, then` between two.
impl fmt::Display for Arms {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, Arm { text, file, line }) in self.iter().enumerate() {
            let separator = if position == 0 { "" } else { ", then " };
            write!(formatter, "{separator}`{text}` at {file}:{line}")?;
        }
        Ok(())
    }
}
