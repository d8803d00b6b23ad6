//! What an assignment does to a var: which way it moves it, and what a copy makes of its tests.

use super::diagram::{Budgeted, Dd};
use super::range::{Range, key_of};
use super::term::{Logic, Meaning, Shape, Source, Term};
use super::variable::Variable;
use fsm_dsl_ir::model::{Op, Value};

/// How a new value compares with the old one. It is a set of bits, so that it can be a leaf.
#[derive(Clone, Copy, PartialEq)]
pub struct Drift(pub u64);

impl Drift {
    pub const NONE: Self = Self(0);
    pub const UP: Self = Self(1);
    pub const DOWN: Self = Self(2);
    pub const EITHER: Self = Self(3);
    /// Beside one direction: the value does change, unless it is at the end of its type.
    const STRICT: u64 = 4;

    pub fn direction(self) -> Self {
        Self(self.0 & Self::EITHER.0)
    }

    pub fn is_strict(self) -> bool {
        self.0 & Self::STRICT != 0 && self.direction() != Self::EITHER
    }

    /// One change and then another.
    fn then(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// One change or another.
    pub fn or(self, other: Self) -> Self {
        Self((self.0 | other.0) & Self::EITHER.0 | self.0 & other.0)
    }

    fn between(from: Range, to: Range) -> Self {
        let strict = |is_strict: bool| if is_strict { Self::STRICT } else { 0 };
        if from.has_nan || to.has_nan {
            Self::EITHER
        } else if to.low >= from.high {
            Self(Self::UP.0 | strict(to.low > from.high))
        } else if to.high <= from.low {
            Self(Self::DOWN.0 | strict(to.high < from.low))
        } else {
            Self::EITHER
        }
    }
}

impl Logic {
    /// How `to` compares with `from`.
    pub fn drift(&self, from: Term, to: Term) -> Drift {
        if from == to {
            return Drift::NONE;
        }
        let by_ranges = Drift::between(self.range(from), self.range(to));
        let info = self.info(to);
        let (Shape::Apply(op, operands), false) = (&info.shape, by_ranges.is_strict()) else {
            return by_ranges;
        };
        let (zero, first, last) = (
            Range::of(info.ty.zero()),
            operands[0],
            operands[operands.len() - 1],
        );
        match op {
            Op::AddInt | Op::AddFloat | Op::AddTime => {
                let sum = |base, added| {
                    (self.drift(from, base)).then(Drift::between(zero, self.range(added)))
                };
                match sum(first, last) {
                    drift if drift.direction() == Drift::EITHER => sum(last, first),
                    drift => drift,
                }
            }
            Op::SubInt | Op::SubFloat | Op::SubTime => {
                (self.drift(from, first)).then(Drift::between(self.range(last), zero))
            }
            _ if selects(*op) => {
                let operands = self.selectable(operands, info.range).into_iter();
                let drifts = Vec::from_iter(operands.map(|operand| self.drift(from, operand)));
                let any = drifts
                    .iter()
                    .copied()
                    .reduce(Drift::or)
                    .unwrap_or(by_ranges);
                // No `min` is above one of its operands, whatever the other is.
                let away = match op {
                    Op::MinInt | Op::MinFloat | Op::MinTime => Drift::DOWN,
                    Op::MaxInt | Op::MaxFloat | Op::MaxTime => Drift::UP,
                    _ => return any,
                };
                let bounds = |drift: &&Drift| drift.then(away).direction() == away;
                match drifts.iter().find(bounds) {
                    Some(drift) if any.direction() == Drift::EITHER => drift.then(away),
                    _ => any,
                }
            }
            _ => by_ranges,
        }
    }

    /// Like [`apply`](Self::apply), but for numbers that are finite, and with the two zeros as one.
    /// Then what a meter gains in no time leaves it the very term that it was.
    pub fn apply_to_finite(&self, op: Op, operands: &[Term]) -> Term {
        let is_zero = |at: usize| {
            matches!(
                self.value(operands[at]),
                Some(Value::Float(0.0) | Value::Int(0) | Value::Duration(0))
            )
        };
        let is_constant = |operand: &Term| self.value(*operand).is_some();
        match op {
            _ if operands.iter().all(is_constant) => self.apply(op, operands),
            Op::MulFloat if is_zero(1) => operands[1],
            Op::MulFloat | Op::DivFloat if is_zero(0) => operands[0],
            Op::AddInt | Op::AddFloat | Op::AddTime if is_zero(0) => operands[1],
            Op::AddInt | Op::AddFloat | Op::AddTime | Op::SubInt | Op::SubFloat | Op::SubTime
                if is_zero(1) =>
            {
                operands[0]
            }
            Op::SubInt | Op::SubFloat | Op::SubTime if operands[0] == operands[1] => {
                self.constant(op.result().zero())
            }
            _ => {
                let term = self.apply(op, operands);
                match self.selectable(operands, self.range(term))[..] {
                    [only] if selects(op) => only,
                    _ => term,
                }
            }
        }
    }

    /// Whether a term is no constant, and follows from the inputs alone.
    pub fn is_term_of_inputs(&self, term: Term) -> bool {
        let unknowns = &self.info(term).unknowns;
        let is_input = |&it: &Term| matches!(self.source(it), Some(Source::Input(_)));
        !unknowns.is_empty() && unknowns.iter().all(is_input)
    }

    /// What is plain of a variable if an unknown has the value of `copied`.
    pub fn given_copy(&self, variable: Variable, unknown: Term, copied: Term) -> Budgeted<Dd> {
        let put = |term| self.substitute(term, unknown, copied);
        let keys = match self.meaning(variable) {
            Meaning::Value(term) => self.value(put(term)).map(key_of).map(|key| key..=key),
            Meaning::Order(a, b) => {
                let (a, b) = (put(a), put(b));
                match [self.drift(a, b), self.drift(b, a)].map(Drift::direction) {
                    [Drift::NONE, _] | [_, Drift::NONE] => Some(1..=1),
                    [Drift::UP, _] | [_, Drift::DOWN] => Some(0..=1),
                    [Drift::DOWN, _] | [_, Drift::UP] => Some(1..=2),
                    _ => None,
                }
            }
            Meaning::Stored(_) | Meaning::Other => None,
        };
        keys.map_or(Ok(Dd::TRUE), |keys| {
            self.within(variable, *keys.start(), keys.end().saturating_add(1))
        })
    }

    fn substitute(&self, term: Term, unknown: Term, by: Term) -> Term {
        match &self.info(term).shape {
            _ if term == unknown => by,
            Shape::Apply(op, operands) => {
                let operands = operands.iter().map(|&it| self.substitute(it, unknown, by));
                self.apply_to_finite(*op, &Vec::from_iter(operands))
            }
            _ => term,
        }
    }

    /// The operands that may have a value in this range.
    fn selectable(&self, operands: &[Term], range: Range) -> Vec<Term> {
        let meets =
            |&operand: &Term| self.range(operand).is_within(range.low, range.top()) != Some(false);
        operands.iter().copied().filter(meets).collect()
    }
}

/// Whether an operation gives one of its operands.
fn selects(op: Op) -> bool {
    use Op::{ClampFloat, ClampInt, ClampTime, MaxFloat, MaxInt, MaxTime};
    matches!(op, Op::MinInt | Op::MinFloat | Op::MinTime)
        || matches!(op, MaxInt | MaxFloat | MaxTime)
        || matches!(op, ClampInt | ClampFloat | ClampTime)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Op::{AddInt, ClampInt, MaxInt, MinInt, MulInt, SubInt};
    use fsm_dsl_ir::model::Type;

    #[test]
    fn a_term_drifts_as_is_said_and_finite_arithmetic_agrees() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut directed = 0;
        for _ in 0..500 {
            let logic = Logic::new();
            let ends = [(); 2].map(|()| [rng.i32(-4..=0), rng.i32(1..4)].map(|it| it + 2));
            let unknowns = [0, 1].map(|at| {
                let [low, high] = ends[at].map(|end| key_of(Value::Int(end)));
                let source = Source::Drawn(at as u32, Type::Int, Range::new(low, high));
                logic.unknown(source, Type::Int, Range::new(low, high), 0)
            });
            let (from, mut to, mut finite) = (unknowns[0], unknowns[0], unknowns[0]);
            for _ in 0..rng.usize(1..4) {
                let op = [AddInt, SubInt, MulInt, MinInt, MaxInt, ClampInt][rng.usize(..6)];
                let others = (1..op.operands().len()).map(|_| match rng.usize(..5) {
                    at @ 0..2 => unknowns[at],
                    _ => logic.constant(Value::Int(rng.i32(-2..6))),
                });
                let others = Vec::from_iter(others);
                to = logic.apply(op, &[&[to], &others[..]].concat());
                finite = logic.apply_to_finite(op, &[&[finite], &others[..]].concat());
            }
            let drift = logic.drift(from, to);
            directed += usize::from(drift.direction() != Drift::EITHER);
            for (x, y) in (ends[0][0]..=ends[0][1]).flat_map(|x| ends[1].map(|y| (x, y))) {
                let value_of = |unknown| Some(Value::Int(if unknown == from { x } else { y }));
                let new = logic.evaluate(to, &value_of);
                assert_eq!(logic.evaluate(finite, &value_of), new);
                let (old, new) = (key_of(Value::Int(x)), key_of(new.unwrap()));
                assert!(match old.cmp(&new) {
                    std::cmp::Ordering::Less => drift.then(Drift::UP) == drift,
                    std::cmp::Ordering::Equal => !drift.is_strict(),
                    std::cmp::Ordering::Greater => drift.then(Drift::DOWN) == drift,
                });
            }
        }
        assert!(directed > 100);
    }
}
