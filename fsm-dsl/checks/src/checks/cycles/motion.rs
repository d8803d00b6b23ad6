//! Where ticks that repeat can go on for ever.

use super::threshold::Threshold;
use crate::logic::{Budgeted, Dd, Logic, Source, Variable, VariableKind};
use crate::slice::closure;

/// Ticks with the inputs held, except that one may jitter. Sets of situations are conditions on
/// the inputs as well, and there the jittering variable has its key for the tick to come.
#[derive(Clone)]
pub struct Motion<'z> {
    pub logic: &'z Logic,
    /// Relates a situation and the tick's luck to the situations after it.
    pub ticks: Dd,
    /// The luck that a tick can have.
    pub possible: Dd,
    pub jitter: Option<Threshold>,
}

/// Whether the machine's own chance decides a variable.
pub fn is_luck(logic: &Logic, variable: Variable) -> bool {
    let is_drawn = |&unknown: &_| matches!(logic.source(unknown), Some(Source::Drawn(..)));
    variable.is(VariableKind::Arbitrary) || logic.unknowns(variable).iter().any(is_drawn)
}

impl Motion<'_> {
    /// The situations that no luck leads out of, and that follow from and lead to a tick of each of
    /// the `recurring` relations. They hold every cycle that makes such ticks.
    pub fn lasting(&self, mut situations: Dd, recurring: &[Dd]) -> Budgeted<Dd> {
        let logic = self.logic;
        loop {
            let earlier = situations;
            for &ticks in recurring {
                let after = logic.and(self.after(ticks, situations)?, situations)?;
                situations = closure(logic, after, &|newest| {
                    logic.and(self.after(self.ticks, newest)?, situations)
                })?;
                let before = logic.and(self.before(ticks, situations)?, situations)?;
                situations = self.leading_to(before, situations)?;
            }
            let stays = self.into(self.ticks, situations)?;
            let escapes = logic.without(logic.and(situations, self.possible)?, stays)?;
            situations = logic.without(situations, self.with_some_luck(escapes)?)?;
            if situations == earlier || situations == Dd::FALSE {
                return Ok(situations);
            }
        }
    }

    /// The goal, and whatever leads to it through these situations.
    pub fn leading_to(&self, goal: Dd, through: Dd) -> Budgeted<Dd> {
        closure(self.logic, goal, &|newest| {
            self.logic.and(self.before(self.ticks, newest)?, through)
        })
    }

    fn before(&self, ticks: Dd, situations: Dd) -> Budgeted<Dd> {
        self.with_some_luck(self.into(ticks, situations)?)
    }

    /// The situations and luck that lead to one of these.
    fn into(&self, ticks: Dd, situations: Dd) -> Budgeted<Dd> {
        crate::slice::leading_to(self.logic, ticks, self.on_the_other_side(situations)?)
    }

    fn after(&self, ticks: Dd, situations: Dd) -> Budgeted<Dd> {
        let logic = self.logic;
        let is_before = |variable: Variable| variable.is(VariableKind::Before);
        let after = self.with_some_luck(logic.and_exists(ticks, situations, &is_before)?)?;
        self.on_the_other_side(logic.shift(after, VariableKind::Before)?)
    }

    fn with_some_luck(&self, condition: Dd) -> Budgeted<Dd> {
        let logic = self.logic;
        logic.exists(condition, &|variable| is_luck(logic, variable))
    }

    fn on_the_other_side(&self, situations: Dd) -> Budgeted<Dd> {
        let (logic, Some(threshold)) = (self.logic, &self.jitter) else {
            return Ok(situations);
        };
        let [below, above] = threshold.on_each_side(logic, situations)?;
        let is_above = logic.at_least(threshold.variable, threshold.sides[1]);
        logic.and(
            logic.choose(is_above, below, above)?,
            threshold.is_on_a_side(logic)?,
        )
    }
}
