//! Values that a person would write, chosen to satisfy a path through a diagram.
//!
//! This may fail where several unknowns meet. Nothing rests on it: what it finds is then run.

use std::ops::RangeInclusive;

use fsm_core::Chance;

use super::diagram::Budgeted;
use super::range::{key_of, value_at};
use super::term::{Logic, Meaning, Source, Term};
use super::variable::{Constraint, Variable};
use fsm_dsl_ir::model::{Type, Value};
use fsm_dsl_ir::sorted::Map;

/// The most changes made to satisfy comparisons of several unknowns.
const MAX_CHANGES: usize = 12;
/// What trying a value on a constraint costs, in steps of a diagram.
const TRIAL_WORK: usize = 6;
pub(super) const LADDER: [f64; 14] = [
    1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 100.0, 1e3, 1e6, 0.5, 0.1, 0.0, -1.0, -100.0,
];

/// A value for some of the unknowns.
pub type Valuation<'a> = &'a dyn Fn(Source) -> Option<Value>;

impl Logic {
    /// The key of a term's or an order's variable.
    pub fn key_given(&self, variable: Variable, valuation: Valuation) -> Option<u64> {
        let evaluate = |term| self.evaluate(term, &|unknown| valuation(self.source(unknown)?));
        match self.meaning(variable) {
            Meaning::Value(term) => evaluate(term).map(key_of),
            Meaning::Order(a, b) => {
                let order = evaluate(a)?.partial_cmp(&evaluate(b)?);
                Some(order.map_or(3, |order| (order as i64 + 1) as u64))
            }
            Meaning::Stored(_) | Meaning::Other => None,
        }
    }

    /// The changes to inputs, payloads and `dt` that satisfy the most constraints. What
    /// `is_tuning` is changed last.
    pub fn solve(
        &self,
        path: &[Constraint],
        current: Valuation,
        is_tuning: &dyn Fn(Source) -> bool,
        chance: &mut Chance,
    ) -> Budgeted<Vec<(Source, Value)>> {
        let is_free = |unknown: &Term| {
            let source = self.source(*unknown);
            matches!(
                source,
                Some(Source::Input(_) | Source::Answer(..) | Source::Payload(..) | Source::Dt)
            )
        };
        let mut changes = Changes::default();
        let mut allowed = Map::default();
        for constraint in path {
            if let Meaning::Value(term) = self.meaning(constraint.variable)
                && is_free(&term)
            {
                let (range, keys) = (self.range(term), &constraint.keys);
                let keys = range.low.max(*keys.start())..=range.high.min(*keys.end());
                if self.is_broken(constraint, &changes, current) {
                    changes.insert(term, plain_value(self.type_of(term), &keys));
                }
                allowed.insert(term, keys);
            }
        }
        for change in 0..MAX_CHANGES {
            let mut movable = Vec::new();
            for each in path {
                if self.is_broken(each, &changes, current) {
                    movable.append(&mut self.unknowns(each.variable));
                }
            }
            movable.retain(is_free);
            let is_measured = |unknown: &Term| !self.source(*unknown).is_some_and(is_tuning);
            let is_partial = change < MAX_CHANGES / 3
                && movable.iter().any(is_measured)
                && !movable.iter().all(is_measured);
            if is_partial {
                movable.retain(is_measured);
            }
            let Some(&moved) = movable.get(chance.between(0, movable.len() as u64) as usize) else {
                break;
            };
            let mut candidates = self.candidates(moved, path, &changes, current);
            let keys = allowed.get(&moved);
            candidates.retain(|&value| keys.is_none_or(|keys| keys.contains(&key_of(value))));
            let affected: Vec<_> = path
                .iter()
                .filter(|each| self.unknowns(each.variable).contains(&moved))
                .collect();
            self.spend(TRIAL_WORK * (path.len() + candidates.len() * affected.len()))?;
            let before = self
                .source(moved)
                .and_then(|source| self.changed(source, &changes, current));
            let mut best = (usize::MAX, before);
            for value in candidates {
                changes.insert(moved, value);
                let broken = affected
                    .iter()
                    .filter(|each| self.is_broken(each, &changes, current))
                    .count();
                if broken < best.0 {
                    best = (broken, Some(value));
                }
                if broken == 0 {
                    break;
                }
            }
            if let Some(value) = best.1 {
                changes.insert(moved, value);
            }
            if best.1 == before && !is_partial && movable.iter().all(|&other| other == moved) {
                break;
            }
        }
        Ok(changes
            .iter()
            .filter_map(|&(term, value)| Some((self.source(term)?, value)))
            .collect())
    }

    fn changed(&self, source: Source, changes: &Changes, current: Valuation) -> Option<Value> {
        let change = changes
            .iter()
            .find(|(term, _)| self.source(*term) == Some(source));
        change.map(|(_, value)| *value).or_else(|| current(source))
    }

    fn is_broken(&self, constraint: &Constraint, changes: &Changes, current: Valuation) -> bool {
        let valuation = |source| self.changed(source, changes, current);
        let key = self.key_given(constraint.variable, &valuation);
        key.is_some_and(|key| !constraint.keys.contains(&key))
    }

    /// Round numbers, and those near what the unknown is compared or combined with.
    fn candidates(
        &self,
        moved: Term,
        path: &[Constraint],
        changes: &Changes,
        current: Valuation,
    ) -> Vec<Value> {
        let value_of = |unknown| self.changed(self.source(unknown)?, changes, current);
        let mut landmarks = Vec::new();
        for Constraint { variable, keys } in path {
            let mut terms = self.unknowns(*variable);
            if !terms.contains(&moved) {
                continue;
            }
            match self.meaning(*variable) {
                Meaning::Order(a, b) => terms.extend([a, b]),
                Meaning::Value(term) => {
                    let range = self.range(term);
                    let ends = [*keys.start(), *keys.end()].into_iter();
                    let ends = ends.filter(|&key| range.low < key && key < range.high);
                    landmarks.extend(ends.map(|key| number(value_at(self.type_of(term), key))));
                }
                Meaning::Stored(_) | Meaning::Other => {}
            }
            let values = terms
                .iter()
                .filter_map(|&term| self.evaluate(term, &value_of));
            landmarks.extend(values.map(number));
        }
        let near = landmarks.into_iter().flat_map(|at| {
            [
                at + 1.0,
                at - 1.0,
                at,
                at + 0.5,
                at - 0.5,
                at * 2.0,
                at / 2.0,
                -at,
            ]
        });
        let numbers = LADDER.into_iter().chain(near).filter(|at| at.is_finite());
        let mut values = Vec::new();
        for value in numbers.map(|at| from_number(self.type_of(moved), at)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }
}

type Changes = Map<Term, Value>;

/// A duration counts in seconds.
fn number(value: Value) -> f64 {
    match value {
        Value::Int(value) => value.into(),
        Value::Float(value) => value.into(),
        Value::Duration(micros) => micros as f64 / 1e6,
        _ => key_of(value) as f64,
    }
}

pub fn from_number(ty: Type, number: f64) -> Value {
    match ty {
        Type::Int => Value::Int(number as i32),
        // Adding zero turns a negative zero into the plain one.
        Type::Float => Value::Float(number as f32 + 0.0),
        Type::Duration => Value::Duration((number * 1e6).round() as u64),
        Type::Host(_) => Value::Host(number as _),
        _ => ty.zero(),
    }
}

/// The value with one of these keys that is nearest to 1, among those with the fewest decimals.
pub fn plain_value(ty: Type, keys: &RangeInclusive<u64>) -> Value {
    let [low, high] = [keys.start(), keys.end()].map(|&key| number(value_at(ty, key)));
    let nearest = low.max(high.min(1.0));
    let rounded = [1.0, 2.0, 10.0, 100.0, 1e3, 1e4, 1e5]
        .into_iter()
        .flat_map(|scale: f64| {
            [
                (nearest * scale).ceil() / scale,
                (nearest * scale).floor() / scale,
            ]
        });
    let mut values = rounded.map(|at| from_number(ty, at));
    let plain = values.find(|&value| keys.contains(&key_of(value)));
    plain.unwrap_or(value_at(
        ty,
        if high < 1.0 {
            *keys.end()
        } else {
            *keys.start()
        },
    ))
}
