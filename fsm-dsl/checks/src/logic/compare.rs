//! Comparisons of terms, as conditions.
//!
//! Arithmetic on one unknown is solved for it, so `abs(angle) < 30` is exactly two cuts on
//! `angle`. Arithmetic on several gets a variable of its own, and so does the order of two terms.

use super::diagram::{Budgeted, Dd};
use super::range::{NAN_KEY, Range, key_of, keys_equal_to, value_at};
use super::term::{Logic, Meaning, Shape, Term};
use fsm_dsl_ir::model::{Comparison, Type, Value};

/// How many ranges of an unknown are tried before its term is treated as one of several.
const MAX_SPLITS: usize = 300;

impl Logic {
    pub fn compare(&self, a: Term, comparison: Comparison, b: Term) -> Budgeted<Dd> {
        if comparison == Comparison::NotEqual {
            return self.not(self.compare(a, Comparison::Equal, b)?);
        }
        // Whether it holds when `a` is less than, equal to and greater than `b`.
        let holds = [0, 1, 2].map(|order| comparison.holds(order, 1));
        let [less, equal, greater] = holds;
        match (self.value(a), self.value(b)) {
            (Some(a), Some(b)) => Ok(Dd::of(comparison.holds(a, b))),
            (None, Some(b)) => self.compare_with_constant(a, holds, b),
            (Some(a), None) => self.compare_with_constant(b, [greater, equal, less], a),
            _ if a == b && equal => self.not(self.is_nan(a)?),
            _ if a == b => Ok(Dd::FALSE),
            _ => {
                let order = self.number(Meaning::Order(a.min(b), a.max(b)));
                let holds = if a < b { holds } else { [greater, equal, less] };
                self.between(holds, |step| Ok(self.at_least(order, step as u64)))
            }
        }
    }

    fn compare_with_constant(&self, term: Term, holds: [bool; 3], constant: Value) -> Budgeted<Dd> {
        if Range::of(constant).has_nan {
            return Ok(Dd::FALSE);
        }
        let mut compared = self.compared.borrow_mut();
        compared.get_or_default(term).push(key_of(constant));
        drop(compared);
        let (first, last) = keys_equal_to(constant);
        self.between(holds, |step| match (step, last.checked_add(1)) {
            (0, _) => Ok(Dd::TRUE),
            (1, _) => self.reaches(term, first),
            (2, Some(beyond)) => self.reaches(term, beyond),
            (2, None) => Ok(Dd::FALSE),
            _ => self.is_nan(term),
        })
    }

    /// The run of less, equal and greater that holds, from whether each of them is reached.
    fn between(&self, holds: [bool; 3], reaches: impl Fn(usize) -> Budgeted<Dd>) -> Budgeted<Dd> {
        let first = holds.iter().position(|&holds| holds).unwrap_or(0);
        let last = holds.iter().rposition(|&holds| holds).unwrap_or(0);
        self.without(reaches(first)?, reaches(last + 1)?)
    }

    fn is_nan(&self, term: Term) -> Budgeted<Dd> {
        match self.type_of(term) {
            Type::Float => self.reaches(term, NAN_KEY),
            _ => Ok(Dd::FALSE),
        }
    }

    /// Whether the key of a term's value is at least `key`.
    pub fn reaches(&self, term: Term, key: u64) -> Budgeted<Dd> {
        if let Some(value) = self.value(term) {
            return Ok(Dd::of(key_of(value) >= key));
        }
        let info = self.info(term);
        if let Some(truth) = info.range.is_within(key, u64::MAX) {
            return Ok(Dd::of(truth));
        }
        // No value lies between the highest number and NaN.
        let key = if key > info.range.high { NAN_KEY } else { key };
        if let Some(&known) = self.thresholds.borrow().get(&(term, key)) {
            return Ok(known);
        }
        let solved = match info.unknowns[..] {
            [unknown] if unknown != term => self.solve_for(unknown, term, key)?,
            _ => None,
        };
        let reaches =
            solved.unwrap_or_else(|| self.at_least(self.number(Meaning::Value(term)), key));
        self.thresholds.borrow_mut().insert((term, key), reaches);
        Ok(reaches)
    }

    /// Halves the unknown's range until the term is on one side of the key in each part.
    fn solve_for(&self, unknown: Term, term: Term, key: u64) -> Budgeted<Option<Dd>> {
        let whole = self.range(unknown);
        if whole.has_nan || self.unsolved.borrow().contains(&term) {
            return Ok(None);
        }
        let (mut pending, mut starts) = (vec![whole], Vec::<(u64, bool)>::new());
        for _ in 0..MAX_SPLITS {
            let Some(part) = pending.pop() else {
                return starts
                    .into_iter()
                    .try_fold(Dd::FALSE, |below, (start, truth)| {
                        self.choose(self.reaches(unknown, start)?, Dd::of(truth), below)
                    })
                    .map(Some);
            };
            self.spend(4)?;
            let truth = if part.is_point() {
                let value = value_at(self.type_of(unknown), part.low);
                let result = self.evaluate(term, &|_| Some(value));
                result.map(|result| key_of(result) >= key)
            } else {
                self.range_given(term, &|_| part).is_within(key, u64::MAX)
            };
            match truth {
                Some(truth) if starts.last().is_some_and(|last| last.1 == truth) => {}
                Some(truth) => starts.push((part.low, truth)),
                None => {
                    let middle = part.low.midpoint(part.high);
                    pending.extend([
                        Range::new(middle + 1, part.high),
                        Range::new(part.low, middle),
                    ]);
                }
            }
        }
        self.unsolved.borrow_mut().insert(term);
        Ok(None)
    }

    /// The value of a term, if each of its unknowns is given one.
    pub fn evaluate(&self, term: Term, value_of: &dyn Fn(Term) -> Option<Value>) -> Option<Value> {
        match &self.info(term).shape {
            Shape::Constant(..) => self.value(term),
            Shape::Unknown(_) => value_of(term),
            Shape::Apply(op, operands) => {
                let mut values = [Value::Bool(false); 3];
                for at in 0..operands.len() {
                    values[at] = self.evaluate(operands[at], value_of)?;
                }
                Some(op.apply(&values[..operands.len()]))
            }
        }
    }
}
