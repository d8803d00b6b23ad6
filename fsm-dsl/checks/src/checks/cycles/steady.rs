//! Vars that keep one value all the way round any cycle, though ticks assign them.

use super::zero_time::ZeroTime;
use crate::logic::{Budgeted, Dd, Drift, Logic, Range, Source, Term, Variable, value_at};
use crate::step::Step;

#[derive(Clone)]
pub struct SteadyVar {
    pub slot: usize,
    why: Why,
    /// The ticks that are sure to change it, or that copy into it.
    assigning: Dd,
}

#[derive(Clone, Copy, PartialEq)]
enum Why {
    /// It goes this way at most, so it has come to rest or to the end of its type.
    OneWay(Drift),
    /// It only ever gets this term of the held inputs, so it has that already.
    CopyOf(Term),
}

impl SteadyVar {
    /// `on_cycles` cuts a diagram down to the ticks in question.
    pub fn find(
        zero_time: &ZeroTime,
        slot: usize,
        on_cycles: &mut dyn FnMut(Dd) -> Budgeted<Dd>,
    ) -> Budgeted<Option<Self>> {
        let (step, logic) = (zero_time.step, zero_time.step.logic);
        let direction_of = |drift| -> Budgeted<Drift> {
            let drifts = logic.leaves(drift)?.into_iter().map(Drift);
            Ok(drifts.fold(Drift::NONE, Drift::or).direction())
        };
        let drift = on_cycles(zero_time.drift(slot)?)?;
        let direction = direction_of(drift)?;
        if direction != Drift::EITHER {
            return Ok(Some(Self {
                slot,
                why: Why::OneWay(direction),
                assigning: logic.map(drift, &mut |it| Ok(Dd::of(Drift(it).is_strict())))?,
            }));
        }
        let value = step.value_after(slot)?;
        let mut terms = logic.leaves(on_cycles(value)?)?.into_iter().map(Term);
        let Some(copied) = terms.find(|&term| logic.is_term_of_inputs(term)) else {
            return Ok(None);
        };
        let assigning = logic.map(value, &mut |term| Ok(Dd::of(term == copied.0)))?;
        let otherwise =
            logic.choose(assigning, logic.leaf(Drift::NONE.0), zero_time.drift(slot)?)?;
        if direction_of(on_cycles(otherwise)?)? != Drift::NONE {
            return Ok(None);
        }
        Ok(Some(Self {
            slot,
            why: Why::CopyOf(copied),
            assigning: on_cycles(assigning)?,
        }))
    }

    /// Whether a tick may change it, unless that is one of a cycle.
    pub fn may_change(&self) -> bool {
        self.why != Why::OneWay(Drift::NONE)
    }

    pub fn goes_one_way(&self) -> bool {
        matches!(self.why, Why::OneWay(_))
    }

    /// Whether a variable tests it against the input that it copies, and so cannot jitter.
    pub fn pins(&self, step: &Step, variable: Variable) -> bool {
        let (logic, bands) = (step.logic, &step.storage.stored[self.slot].leaves);
        let (Why::CopyOf(copied), unknowns) = (self.why, logic.unknowns(variable)) else {
            return false;
        };
        unknowns.contains(&copied) && unknowns.iter().any(|it| bands.contains(&it.0))
    }

    /// What follows for these variables in a tick that assigns it.
    pub fn consequence(&self, step: &Step, tested: &[Variable]) -> Budgeted<Dd> {
        let (logic, stored) = (step.logic, &step.storage.stored[self.slot]);
        let bands = Vec::from_iter(stored.leaves.iter().copied().map(Term));
        let mut follows = Dd::TRUE;
        match self.why {
            _ if self.assigning == Dd::FALSE => {}
            Why::OneWay(direction) => {
                let end_of = |range: Range| match direction {
                    Drift::UP => range.high,
                    _ => range.low,
                };
                let end = end_of(Range::anything(logic.type_of(bands[0])));
                let Some(last) = bands.iter().position(|&it| end_of(logic.range(it)) == end) else {
                    return logic.not(self.assigning);
                };
                follows = stored.digits.is(logic, last as u64)?;
                for &variable in tested {
                    if let Some(key) = key_when_outgrown(logic, variable, bands[last], end) {
                        let is_there = logic.within(variable, key, key.saturating_add(1))?;
                        follows = logic.and(follows, is_there)?;
                    }
                }
            }
            Why::CopyOf(copied) => {
                for &variable in tested {
                    let unknowns = logic.unknowns(variable);
                    if let Some(at) = bands.iter().position(|band| unknowns.contains(band)) {
                        let is_there = stored.digits.is(logic, at as u64)?;
                        let known = logic.given_copy(variable, bands[at], copied)?;
                        follows = logic.and(follows, logic.implies(is_there, known)?)?;
                    }
                }
            }
        }
        logic.implies(self.assigning, follows)
    }
}

/// The key of a variable that tests a band, once a var in it is beyond all that it is compared with.
fn key_when_outgrown(logic: &Logic, variable: Variable, band: Term, end: u64) -> Option<u64> {
    let unknowns = logic.unknowns(variable);
    let value_of = |source: Source| {
        let &unknown = (unknowns.iter()).find(|&&it| logic.source(it) == Some(source))?;
        Some(match unknown == band {
            true => value_at(logic.type_of(band), end),
            false => logic.type_of(unknown).zero(),
        })
    };
    (unknowns.contains(&band)).then(|| logic.key_given(variable, &value_of))?
}
