//! Operations on values, each for fixed types, so that no back end has to choose one.

use fsm_core::arith;

use super::{Type, Value};

/// A comparison of two values of one type. Bools and enums have only `==` and `!=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterOrEqual,
}

impl Comparison {
    /// The operator, which is the same in Rust.
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
        }
    }

    /// Compares.
    #[inline]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Greater => left > right,
            Comparison::GreaterOrEqual => left >= right,
        }
    }
}

impl Op {
    /// The operator or function that it is written as; empty if it is not written.
    pub fn spelling(self) -> &'static str {
        match self {
            Op::AddInt | Op::AddFloat | Op::AddTime => "+",
            Op::SubInt | Op::SubFloat | Op::SubTime | Op::NegInt | Op::NegFloat => "-",
            Op::MulInt | Op::MulFloat | Op::MulTimeInt | Op::MulTimeFloat => "*",
            Op::DivFloat | Op::DivTimeInt | Op::DivTimeFloat | Op::Ratio => "/",
            Op::RemInt | Op::RemFloat | Op::RemTime => "%",
            Op::AbsInt | Op::AbsFloat => "abs",
            Op::MinInt | Op::MinFloat | Op::MinTime => "min",
            Op::MaxInt | Op::MaxFloat | Op::MaxTime => "max",
            Op::ClampInt | Op::ClampFloat | Op::ClampTime => "clamp",
            Op::Secs => "secs",
            Op::Round => "round",
            Op::Widen => "",
        }
    }
}

macro_rules! ops {
    ($($op:ident = $function:ident($($operand:ident: $ty:ident),+) -> $result:ident,)+) => {
        /// An arithmetic operation: one function of [`fsm_core::arith`] at fixed types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $(#[doc = concat!("[`arith::", stringify!($function), "`].")] $op,)+
        }

        impl Op {
            /// Every operation.
            pub const ALL: &[Op] = &[$(Op::$op),+];

            /// The name of its function in [`fsm_core::arith`].
            pub fn function(self) -> &'static str {
                match self {
                    $(Op::$op => stringify!($function),)+
                }
            }

            /// The types that it takes.
            pub fn operands(self) -> &'static [Type] {
                match self {
                    $(Op::$op => &[$(Type::$ty),+],)+
                }
            }

            /// The type that it gives.
            pub fn result(self) -> Type {
                match self {
                    $(Op::$op => Type::$result,)+
                }
            }

            /// Computes it.
            ///
            /// # Panics
            /// If the values do not have the types of [`operands`](Self::operands).
            #[inline]
            pub fn apply(self, operands: &[Value]) -> Value {
                match (self, operands) {
                    $((Op::$op, &[$(Value::$ty($operand)),+]) => {
                        Value::$result(arith::$function($($operand),+))
                    })+
                    _ => unreachable!("{self:?} was typed for other operands than {operands:?}"),
                }
            }
        }
    };
}

ops! {
    AddInt = add_int(a: Int, b: Int) -> Int,
    SubInt = sub_int(a: Int, b: Int) -> Int,
    MulInt = mul_int(a: Int, b: Int) -> Int,
    RemInt = rem_int(a: Int, b: Int) -> Int,
    NegInt = neg_int(a: Int) -> Int,
    AbsInt = abs_int(a: Int) -> Int,
    MinInt = min(a: Int, b: Int) -> Int,
    MaxInt = max(a: Int, b: Int) -> Int,
    ClampInt = clamp(a: Int, low: Int, high: Int) -> Int,
    Widen = widen(a: Int) -> Float,
    Round = round(a: Float) -> Int,
    AddFloat = add_float(a: Float, b: Float) -> Float,
    SubFloat = sub_float(a: Float, b: Float) -> Float,
    MulFloat = mul_float(a: Float, b: Float) -> Float,
    DivFloat = div_float(a: Float, b: Float) -> Float,
    RemFloat = rem_float(a: Float, b: Float) -> Float,
    NegFloat = neg_float(a: Float) -> Float,
    AbsFloat = abs_float(a: Float) -> Float,
    MinFloat = min(a: Float, b: Float) -> Float,
    MaxFloat = max(a: Float, b: Float) -> Float,
    ClampFloat = clamp(a: Float, low: Float, high: Float) -> Float,
    AddTime = add_time(a: Duration, b: Duration) -> Duration,
    SubTime = sub_time(a: Duration, b: Duration) -> Duration,
    RemTime = rem_time(a: Duration, b: Duration) -> Duration,
    MinTime = min(a: Duration, b: Duration) -> Duration,
    MaxTime = max(a: Duration, b: Duration) -> Duration,
    ClampTime = clamp(a: Duration, low: Duration, high: Duration) -> Duration,
    MulTimeInt = mul_time_int(time: Duration, factor: Int) -> Duration,
    MulTimeFloat = mul_time_float(time: Duration, factor: Float) -> Duration,
    DivTimeInt = div_time_int(time: Duration, divisor: Int) -> Duration,
    DivTimeFloat = div_time_float(time: Duration, divisor: Float) -> Duration,
    Ratio = ratio(a: Duration, b: Duration) -> Float,
    Secs = secs(time: Duration) -> Float,
}
