//! Values as keys that sort as they do, and arithmetic on ranges of them.

use index_vec::Idx;

use fsm_dsl_ir::model::{Op, Type, Types, Value, VariantId};

/// The key of every NaN, above that of infinity.
pub const NAN_KEY: u64 = 1 << 32;
const SIGN: u32 = 1 << 31;

pub fn key_of(value: Value) -> u64 {
    match value {
        Value::Bool(value) => value.into(),
        Value::Int(value) => (value.cast_unsigned() ^ SIGN).into(),
        Value::Float(value) if value.is_nan() => NAN_KEY,
        Value::Float(value) if value.is_sign_negative() => (!value.to_bits()).into(),
        Value::Float(value) => (value.to_bits() | SIGN).into(),
        Value::Duration(micros) => micros,
        Value::Enum(_, variant) => variant.index() as u64,
        Value::Host(number) => number.into(),
    }
}

pub fn value_at(ty: Type, key: u64) -> Value {
    let bits = key as u32;
    match ty {
        Type::Bool => Value::Bool(key != 0),
        Type::Int => Value::Int((bits ^ SIGN).cast_signed()),
        Type::Float if key == NAN_KEY => Value::Float(f32::NAN),
        Type::Float if bits < SIGN => Value::Float(f32::from_bits(!bits)),
        Type::Float => Value::Float(f32::from_bits(bits ^ SIGN)),
        Type::Duration => Value::Duration(key),
        Type::Enum(id) => Value::Enum(id, VariantId::from_usize(key as usize)),
        Type::Host(_) => Value::Host(key as _),
        Type::Error => ty.zero(),
    }
}

/// The first and last key that compare equal to a value. They differ only for the two zeros.
pub fn keys_equal_to(value: Value) -> (u64, u64) {
    match value {
        Value::Float(0.0) => (key_of(Value::Float(-0.0)), key_of(Value::Float(0.0))),
        _ => (key_of(value), key_of(value)),
    }
}

/// The keys `low..=high`, and perhaps NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: u64,
    pub high: u64,
    pub has_nan: bool,
}

impl Range {
    pub fn new(low: u64, high: u64) -> Self {
        Self {
            low,
            high,
            has_nan: false,
        }
    }

    pub fn of(value: Value) -> Self {
        match value {
            Value::Float(value) if value.is_nan() => Self::anything(Type::Float),
            _ => Self::new(key_of(value), key_of(value)),
        }
    }

    /// Every value of a type but NaN.
    pub fn of_type(ty: Type, types: &Types) -> Self {
        match ty {
            Type::Bool => Self::new(0, 1),
            Type::Enum(id) => Self::new(0, types.enums[id].variants.len() as u64 - 1),
            _ => Self {
                has_nan: false,
                ..Self::anything(ty)
            },
        }
    }

    /// Whatever arithmetic can give.
    pub fn anything(ty: Type) -> Self {
        match ty {
            // A Rust value is a number, as in a script, and `default` is zero.
            Type::Int | Type::Host(_) => Self::new(0, u32::MAX.into()),
            Type::Duration => Self::new(0, u64::MAX),
            Type::Float => Self {
                low: key_of(Value::Float(f32::NEG_INFINITY)),
                high: key_of(Value::Float(f32::INFINITY)),
                has_nan: true,
            },
            _ => Self::new(0, 0),
        }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high && !self.has_nan
    }

    /// The highest key, which may be that of NaN.
    pub fn top(self) -> u64 {
        if self.has_nan { NAN_KEY } else { self.high }
    }

    /// Whether the keys `low..=high` hold all of this range or none of it; `None` if some.
    pub fn is_within(self, low: u64, high: u64) -> Option<bool> {
        let meets_nan = self.has_nan && low <= NAN_KEY && NAN_KEY <= high;
        if low <= self.low && self.top() <= high {
            Some(true)
        } else if (high < self.low || self.high < low) && !meets_nan {
            Some(false)
        } else {
            None
        }
    }

    fn has_zero(self, ty: Type) -> bool {
        let (first, last) = keys_equal_to(ty.zero());
        self.low <= last && first <= self.high
    }

    fn has_infinity(self) -> bool {
        let all = Self::anything(Type::Float);
        self.low == all.low || self.high == all.high
    }

    /// A range that holds every value of `random` with its ends in these ranges.
    pub fn drawn(low: Range, high: Range) -> Range {
        // The lower end is given when the range is empty, as one with NaN is.
        let below_high = high.high.saturating_sub(1);
        Self {
            high: low.high.max(below_high),
            ..low
        }
    }

    /// A range that holds every result of an operation on operands in these ranges.
    pub fn apply(op: Op, operands: &[Range]) -> Range {
        let (types, anything) = (op.operands(), Self::anything(op.result()));
        if operands.iter().any(|operand| operand.has_nan) {
            return Self::limit_with_nan(op, operands).unwrap_or(anything);
        }
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let at_corners = || Self::at_corners(op, operands).unwrap_or(anything);
        if operands.iter().all(|operand| operand.is_point()) {
            return at_corners();
        }
        let zero = key_of(op.result().zero());
        match op {
            Op::AbsInt | Op::AbsFloat if first.has_zero(types[0]) => {
                Self::new(zero, at_corners().high)
            }
            Op::RemInt => {
                let largest = Self::apply(Op::AbsInt, &[last]).high - zero;
                // `abs` saturates, so the bound is not tightened for the largest divisor.
                let reach = largest.saturating_sub(u64::from(largest < i32::MAX as u64));
                Self::new(
                    first.low.clamp(zero - reach, zero),
                    first.high.clamp(zero, zero + reach),
                )
            }
            Op::RemTime => Self::new(0, first.high.min(last.high)),
            Op::RemFloat => anything,
            Op::DivFloat | Op::DivTimeInt | Op::DivTimeFloat | Op::Ratio
                if last.has_zero(types[1]) =>
            {
                anything
            }
            Op::MulFloat
                if (first.has_zero(Type::Float) && last.has_infinity())
                    || (last.has_zero(Type::Float) && first.has_infinity()) =>
            {
                anything
            }
            // Which of two zeros these give depends on their order, not on their keys.
            Op::MinFloat | Op::MaxFloat | Op::ClampFloat => {
                let ends = at_corners();
                let equal_to = |key| keys_equal_to(value_at(Type::Float, key));
                Self::new(equal_to(ends.low).0, equal_to(ends.high).1)
            }
            // The rest rise or fall steadily with each operand, rounding and saturation included.
            _ => at_corners(),
        }
    }

    /// `min` and `max` give their second operand if either is NaN, so they still limit a meter.
    fn limit_with_nan(op: Op, operands: &[Range]) -> Option<Range> {
        let numbers = |range: Range| Self::new(range.low, range.high);
        match (op, operands) {
            (Op::MinFloat | Op::MaxFloat, &[value, limit]) if !limit.has_nan => {
                let usual = Self::apply(op, &[numbers(value), limit]);
                Some(Self::new(
                    usual.low.min(limit.low),
                    usual.high.max(limit.high),
                ))
            }
            (Op::ClampFloat, &[value, low, high]) => {
                let raised = Self::apply(Op::MaxFloat, &[value, low]);
                Some(Self::apply(Op::MinFloat, &[raised, high]))
            }
            _ => None,
        }
    }

    /// The range of the results at the operands' ends; `None` if one is NaN.
    fn at_corners(op: Op, operands: &[Range]) -> Option<Range> {
        let mut range = Self::new(u64::MAX, 0);
        let mut values = [Value::Bool(false); 3];
        for corner in 0..1 << operands.len() {
            for (at, operand) in operands.iter().enumerate() {
                let key = if corner >> at & 1 == 0 {
                    operand.low
                } else {
                    operand.high
                };
                values[at] = value_at(op.operands()[at], key);
            }
            let result = Self::of(op.apply(&values[..operands.len()]));
            if result.has_nan {
                return None;
            }
            range = Self::new(range.low.min(result.low), range.high.max(result.high));
        }
        Some(range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward(ty: Type, rng: &mut fastrand::Rng) -> Value {
        const FLOATS: [f32; 8] = [0.0, 1e-40, 0.5, 1.0, 3.0, 1e9, f32::MAX, f32::INFINITY];
        const INTS: [i32; 9] = [i32::MIN, -i32::MAX, -7, -1, 0, 1, 3, 100, i32::MAX];
        const TIMES: [u64; 6] = [0, 1, 7, 1_000_000, 1 << 60, u64::MAX];
        match ty {
            Type::Float => Value::Float(FLOATS[rng.usize(..8)] * [1.0, -1.0][rng.usize(..2)]),
            Type::Int => Value::Int(INTS[rng.usize(..9)]),
            _ => Value::Duration(TIMES[rng.usize(..6)]),
        }
    }

    #[test]
    fn a_range_holds_every_result() {
        let mut rng = fastrand::Rng::with_seed(2);
        for &op in Op::ALL {
            for _ in 0..3_000 {
                let (mut ranges, mut values) = (Vec::new(), Vec::new());
                for &ty in op.operands() {
                    let mut keys = [(); 3].map(|()| key_of(awkward(ty, &mut rng)));
                    keys.sort_unstable();
                    let has_nan = ty == Type::Float && rng.u8(..4) == 0;
                    ranges.push(Range {
                        has_nan,
                        ..Range::new(keys[0], keys[2])
                    });
                    values.push(match has_nan && rng.bool() {
                        true => Value::Float(f32::NAN),
                        false => value_at(ty, keys[1]),
                    });
                }
                let key = key_of(op.apply(&values));
                let found = Range::apply(op, &ranges).is_within(key, key);
                assert_ne!(found, Some(false), "{op:?} of {values:?} in {ranges:?}");
            }
        }
    }

    #[test]
    fn a_range_holds_every_draw() {
        let (mut rng, mut chance) = (fastrand::Rng::with_seed(4), fsm_core::Chance::seeded(4));
        for ty in [Type::Int, Type::Float, Type::Duration].repeat(1_000) {
            let ends = [(); 2].map(|()| awkward(ty, &mut rng));
            let drawn = match ends {
                [Value::Int(low), Value::Int(high)] => Value::Int(chance.between_ints(low, high)),
                [Value::Float(low), Value::Float(high)] => {
                    Value::Float(chance.between_floats(low, high))
                }
                [low, high] => Value::Duration(chance.between(key_of(low), key_of(high))),
            };
            let range = Range::drawn(Range::of(ends[0]), Range::of(ends[1]));
            let keys = keys_equal_to(drawn);
            assert_ne!(range.is_within(keys.0, keys.1), Some(false), "{ends:?}");
        }
    }

    #[test]
    fn keys_sort_as_values_do() {
        let mut rng = fastrand::Rng::with_seed(3);
        for ty in [Type::Int, Type::Float, Type::Duration].repeat(300) {
            let (a, b) = (awkward(ty, &mut rng), awkward(ty, &mut rng));
            assert_eq!(a < b, keys_equal_to(a).1 < keys_equal_to(b).0);
            assert_eq!(value_at(ty, key_of(a)), a);
        }
    }
}
