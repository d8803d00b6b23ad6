//! The ways through a step, which part at each branch and join again after it.

use crate::logic::{Budgeted, Dd, Logic};

/// A slot's or temp's value on a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Known(Dd),
    /// An entry of [`Joins`].
    Joined(u32),
}

/// Some of the ways through a step. Its values mean nothing where its condition is false.
#[derive(Clone)]
pub struct Path {
    pub condition: Dd,
    pub values: Vec<Held>,
    /// The most that any of these ways has drawn on luck.
    pub draws: u32,
}

/// Values that differ by path, worked out only when read. A temp that every region writes in turn
/// would otherwise come to depend on all of them.
#[derive(Default)]
pub struct Joins(Vec<Join>);

#[derive(Clone, Copy)]
enum Join {
    Pending(Dd, Held, Held),
    Done(Dd),
}

impl Joins {
    /// The values on each of these paths, no two of which can both be taken.
    pub fn join(&mut self, logic: &Logic, paths: &[Path], last: Path) -> Budgeted<Vec<Held>> {
        let mut values = last.values.clone();
        for path in paths {
            logic.spend(1 + values.len() / 16)?;
            for (index, value) in values.iter_mut().enumerate() {
                if path.values[index] != last.values[index] {
                    logic.spend(1)?;
                    self.0
                        .push(Join::Pending(path.condition, path.values[index], *value));
                    *value = Held::Joined(self.0.len() as u32 - 1);
                }
            }
        }
        Ok(values)
    }

    pub fn read(&mut self, logic: &Logic, held: Held) -> Budgeted<Dd> {
        // A stack of its own, since joins can be as deep as a state has rules.
        let mut pending = Vec::new();
        let mut wanted = held;
        loop {
            match self.known(wanted) {
                Ok(value) => match pending.pop() {
                    Some(outer) => wanted = outer,
                    None => return Ok(value),
                },
                Err((index, condition, then, otherwise)) => {
                    match (self.known(then), self.known(otherwise)) {
                        (Ok(then), Ok(otherwise)) => {
                            self.0[index] = Join::Done(logic.choose(condition, then, otherwise)?);
                        }
                        (first, _) => {
                            pending.push(wanted);
                            wanted = if first.is_ok() { otherwise } else { then };
                        }
                    }
                }
            }
        }
    }

    fn known(&self, held: Held) -> Result<Dd, (usize, Dd, Held, Held)> {
        match held {
            Held::Known(value) => Ok(value),
            Held::Joined(index) => match self.0[index as usize] {
                Join::Done(value) => Ok(value),
                Join::Pending(condition, then, otherwise) => {
                    Err((index as usize, condition, then, otherwise))
                }
            },
        }
    }
}
