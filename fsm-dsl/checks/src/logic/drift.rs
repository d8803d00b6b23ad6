//! Which way an assignment moves a var.

use super::range::Range;
use super::term::{Logic, Shape, Term};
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
    /// How `to` compares with `from`, which is a constant or an unknown.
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
                let is_first = self.info(first).unknowns.contains(&from);
                let (base, added) = if is_first {
                    (first, last)
                } else {
                    (last, first)
                };
                (self.drift(from, base)).then(Drift::between(zero, self.range(added)))
            }
            Op::SubInt | Op::SubFloat | Op::SubTime => {
                (self.drift(from, first)).then(Drift::between(self.range(last), zero))
            }
            _ if selects(*op) => (self.selectable(operands, info.range).into_iter())
                .map(|operand| self.drift(from, operand))
                .reduce(Drift::or)
                .unwrap_or(by_ranges),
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
            _ => {
                let term = self.apply(op, operands);
                match self.selectable(operands, self.range(term))[..] {
                    [only] if selects(op) => only,
                    _ => term,
                }
            }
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
