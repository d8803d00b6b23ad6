//! The ways through a step, which part at each branch and join again after it.

use crate::logic::{Budgeted, Dd, Logic};
use fsm_dsl_ir::sorted::Map;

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
    /// What the branches of the procedure in hand have added to the condition. Values are joined by
    /// this, since the whole condition is far larger.
    pub since_call: Dd,
    pub values: Vec<Held>,
    /// The most that any of these ways has drawn on luck.
    pub draws: u32,
}

/// Values that differ by path, worked out only when read. A temp that every region writes in turn
/// would otherwise come to depend on all of them.
#[derive(Default)]
pub struct Joins {
    joins: Vec<Join>,
    /// By join: its value, once that has been read.
    values: Images,
    /// The same for whether it is in each range that has been tested.
    tests: Map<(u64, u64), Images>,
}

#[derive(Clone, Copy)]
struct Join {
    condition: Dd,
    then: Held,
    otherwise: Held,
}

/// What one function of a value gives for each join, where that is known.
type Images = Vec<Option<Dd>>;

impl Joins {
    /// The values on each of these paths where its condition holds, or else on the last. No two hold.
    pub fn join(&mut self, logic: &Logic, paths: &[(Dd, Path)], last: Path) -> Budgeted<Vec<Held>> {
        let mut values = last.values.clone();
        for (condition, path) in paths {
            logic.spend(1 + values.len() / 16)?;
            for (index, value) in values.iter_mut().enumerate() {
                if path.values[index] != last.values[index] {
                    logic.spend(1)?;
                    self.joins.push(Join {
                        condition: *condition,
                        then: path.values[index],
                        otherwise: *value,
                    });
                    *value = Held::Joined(self.joins.len() as u32 - 1);
                }
            }
        }
        Ok(values)
    }

    pub fn read(&mut self, logic: &Logic, held: Held) -> Budgeted<Dd> {
        image(logic, &self.joins, &mut self.values, held, &Ok)
    }

    /// Replaces each leaf of a value with a diagram, before the paths are joined.
    pub fn map(&self, logic: &Logic, held: Held, replace: &dyn Fn(u64) -> Dd) -> Budgeted<Dd> {
        let replace = |value| logic.map(value, &mut |leaf| Ok(replace(leaf)));
        image(logic, &self.joins, &mut Images::new(), held, &replace)
    }

    /// Whether a value is in a range, given that for values that are not joined. Most moves make
    /// no difference to an `in`, so this is far cheaper than reading the value.
    pub fn test(
        &mut self,
        logic: &Logic,
        held: Held,
        range: (u64, u64),
        is_in_range: &dyn Fn(Dd) -> Budgeted<Dd>,
    ) -> Budgeted<Dd> {
        if let Held::Known(value) = held {
            return is_in_range(value);
        }
        let images = self.tests.get_or_default(range);
        image(logic, &self.joins, images, held, is_in_range)
    }
}

/// Applies a function to the values that were joined, and joins what it gives.
fn image(
    logic: &Logic,
    joins: &[Join],
    images: &mut Images,
    held: Held,
    function: &dyn Fn(Dd) -> Budgeted<Dd>,
) -> Budgeted<Dd> {
    let root = match held {
        Held::Known(value) => return function(value),
        Held::Joined(root) => root as usize,
    };
    if images.len() <= root {
        images.resize(root + 1, None);
    }
    // A stack of its own, since joins can be as deep as a state has rules.
    let mut pending = vec![root];
    loop {
        if let Some(image) = images[root] {
            return Ok(image);
        }
        let index = pending[pending.len() - 1];
        let join = joins[index];
        match (join.then, join.otherwise) {
            (Held::Joined(inner), _) if images[inner as usize].is_none() => {
                pending.push(inner as usize);
            }
            (_, Held::Joined(inner)) if images[inner as usize].is_none() => {
                pending.push(inner as usize);
            }
            (then, otherwise) => {
                logic.spend(1)?;
                let of = |side| match side {
                    Held::Known(value) => function(value),
                    Held::Joined(inner) => Ok(images[inner as usize].expect("it was just seen")),
                };
                images[index] = Some(logic.choose(join.condition, of(then)?, of(otherwise)?)?);
                pending.pop();
            }
        }
    }
}
