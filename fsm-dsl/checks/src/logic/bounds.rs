//! What is sure of a term when each of its unknowns is known by a range.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::range::{Range, key_of, value_at};
use super::term::{Logic, Meaning, Shape, Term};
use super::variable::Variable;
use fsm_dsl_ir::model::{Op, Type};

/// Gives the range of an unknown.
pub type RangeOf<'a> = &'a dyn Fn(Term) -> Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Up,
    Down,
}

/// How surely one value lies beyond another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    Unknown,
    NoLoss,
    Strict,
}

/// The least and the most that `a` can be against `b`, leaving NaN aside.
fn orders(ty: Type, a: Range, b: Range) -> [Option<Ordering>; 2] {
    [(a.low, b.high), (a.high, b.low)].map(|(a, b)| value_at(ty, a).partial_cmp(&value_at(ty, b)))
}

fn gain_by_ranges(ty: Type, new: Range, old: Range, direction: Direction) -> Gain {
    let [least, most] = orders(ty, new, old);
    let order = match direction {
        Direction::Up => least,
        Direction::Down => most.map(Ordering::reverse),
    };
    match order.filter(|_| !new.has_nan && !old.has_nan) {
        Some(Ordering::Greater) => Gain::Strict,
        Some(Ordering::Equal) => Gain::NoLoss,
        _ => Gain::Unknown,
    }
}

impl Logic {
    pub fn range_given(&self, term: Term, range_of: RangeOf) -> Range {
        let info = self.info(term);
        match &info.shape {
            Shape::Constant(..) => info.range,
            Shape::Unknown(_) => range_of(term),
            Shape::Apply(op, operands) => {
                let mut ranges = [info.range; 3];
                for (range, &operand) in ranges.iter_mut().zip(operands) {
                    *range = self.range_given(operand, range_of);
                }
                Range::apply(*op, &ranges[..operands.len()])
            }
        }
    }

    /// The keys that a variable can have.
    pub fn keys_given(&self, variable: Variable, range_of: RangeOf) -> RangeInclusive<u64> {
        match self.meaning(variable) {
            Meaning::Value(term) => {
                let range = self.range_given(term, range_of);
                range.low..=range.top()
            }
            Meaning::Order(a, b) => {
                let [left, right] = [a, b].map(|term| self.range_given(term, range_of));
                match orders(self.type_of(a), left, right) {
                    [Some(least), Some(most)] if !left.has_nan && !right.has_nan => {
                        (least as i64 + 1) as u64..=(most as i64 + 1) as u64
                    }
                    _ => 0..=3,
                }
            }
            Meaning::Stored(_) | Meaning::Other => 0..=u64::MAX,
        }
    }

    /// Whether `new` lies beyond `old`, as `min(x + 1, 9)` does for any `x` below 9.
    pub fn gain(&self, new: Term, old: Term, direction: Direction, range_of: RangeOf) -> Gain {
        let (ty, range) = (self.type_of(old), |term| self.range_given(term, range_of));
        if range(new).has_nan {
            return Gain::Unknown;
        }
        let gain = |term| self.gain(term, old, direction, range_of);
        let extreme = |toward, a: Gain, b: Gain| match toward == direction {
            true => a.max(b),
            false => a.min(b),
        };
        let step = |op, base: Term, by: Term| match gain(base) {
            Gain::Unknown => Gain::Unknown,
            known => match gain_of_step(op, range(base), range(by), direction) {
                Gain::Unknown => Gain::Unknown,
                more => known.max(more),
            },
        };
        let by_shape = match &self.info(new).shape {
            _ if new == old => Gain::NoLoss,
            Shape::Apply(op, parts) => match op {
                Op::AddInt | Op::AddFloat | Op::AddTime => {
                    step(*op, parts[0], parts[1]).max(step(*op, parts[1], parts[0]))
                }
                Op::SubInt | Op::SubFloat | Op::SubTime => step(*op, parts[0], parts[1]),
                Op::MinInt | Op::MinFloat | Op::MinTime => {
                    extreme(Direction::Down, gain(parts[0]), gain(parts[1]))
                }
                Op::MaxInt | Op::MaxFloat | Op::MaxTime => {
                    extreme(Direction::Up, gain(parts[0]), gain(parts[1]))
                }
                Op::ClampInt | Op::ClampFloat | Op::ClampTime => {
                    let raised = extreme(Direction::Up, gain(parts[0]), gain(parts[1]));
                    extreme(Direction::Down, raised, gain(parts[2]))
                }
                _ => Gain::Unknown,
            },
            _ => Gain::Unknown,
        };
        by_shape.max(gain_by_ranges(ty, range(new), range(old), direction))
    }
}

/// What adding or subtracting does to a value. Saturation and rounding lose a step soonest at
/// the ends of the range; a tie is lost on every other value, so two are tried at each.
fn gain_of_step(op: Op, base: Range, by: Range, direction: Direction) -> Gain {
    let ty = op.result();
    let gain_at = |key| {
        let at = Range::new(key, key);
        gain_by_ranges(ty, Range::apply(op, &[at, by]), at, direction)
    };
    // A step the wrong way that is lost at both ends still shows on a value near zero.
    let near_zero = key_of(ty.zero()) + u64::from(ty == Type::Duration);
    if gain_at(near_zero) == Gain::Unknown {
        return Gain::Unknown;
    }
    let ends = [
        base.low,
        base.low.saturating_add(1),
        base.high.saturating_sub(1),
        base.high,
    ];
    let gains = ends.map(|key| gain_at(key.clamp(base.low, base.high)));
    gains.into_iter().fold(Gain::Strict, Gain::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Source;
    use fsm_dsl_ir::model::Value;

    fn gain_of_meter(low: f32, high: f32, step: f32, direction: Direction) -> Gain {
        let logic = Logic::new();
        let [low, high] = [low, high].map(|end| key_of(Value::Float(end)));
        let old = logic.unknown(Source::Lost, Type::Float, Range::new(low, high), 0);
        let [step, cap] = [step, 100.0].map(|value| logic.constant(Value::Float(value)));
        let new = logic.apply(
            Op::MinFloat,
            &[logic.apply(Op::AddFloat, &[old, step]), cap],
        );
        logic.gain(new, old, direction, &|term| logic.range(term))
    }

    #[test]
    fn a_meter_gains_only_below_its_cap_and_by_a_step_that_is_not_rounded_away() {
        use Direction::{Down, Up};
        assert_eq!(gain_of_meter(0.0, 99.0, 0.001, Up), Gain::Strict);
        assert_eq!(gain_of_meter(0.0, 100.0, 0.001, Up), Gain::NoLoss);
        assert_eq!(gain_of_meter(0.0, 101.0, 0.001, Up), Gain::Unknown);
        assert_eq!(gain_of_meter(0.0, 99.0, 1e-6, Up), Gain::NoLoss);
        assert_eq!(gain_of_meter(-99.0, 99.0, -1e-9, Up), Gain::Unknown);
        assert_eq!(gain_of_meter(0.0, 500.0, -0.001, Down), Gain::Strict);
        assert_eq!(gain_of_meter(f32::MIN, 0.0, -0.001, Down), Gain::NoLoss);
    }
}
