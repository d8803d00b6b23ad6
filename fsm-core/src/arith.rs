//! The language's arithmetic. Nothing here panics or wraps.

use core::time::Duration;

/// A duration as the language has it: whole microseconds.
pub type Micros = u64;

/// Rounds up, so that 30 ticks of 1/60 s reach half a second.
#[inline]
#[must_use]
pub const fn micros(duration: Duration) -> Micros {
    // Without the branch in `saturating_mul`, which would keep this inside a game's loop.
    let (secs, nanos) = (duration.as_secs(), duration.subsec_nanos() as u64);
    let whole = secs.wrapping_mul(1_000_000);
    let fits = secs <= u64::MAX / 1_000_000;
    (if fits { whole } else { u64::MAX }).saturating_add(nanos.div_ceil(1_000))
}

macro_rules! operations {
    ($($(#[$doc:meta])+ $name:ident($($operand:ident: $ty:ty),+) -> $result:ty $body:block)+) => {
        $($(#[$doc])+ #[inline] #[must_use] pub const fn $name($($operand: $ty),+) -> $result $body)+
    };
}

operations! {
    /// `a + b`, saturating.
    add_int(a: i32, b: i32) -> i32 { a.saturating_add(b) }
    /// `a - b`, saturating.
    sub_int(a: i32, b: i32) -> i32 { a.saturating_sub(b) }
    /// `a * b`, saturating.
    mul_int(a: i32, b: i32) -> i32 { a.saturating_mul(b) }
    /// `a % b`, and 0 when `b` is 0.
    rem_int(a: i32, b: i32) -> i32 { if b == 0 { 0 } else { a.wrapping_rem(b) } }
    /// `-a`, saturating.
    neg_int(a: i32) -> i32 { a.saturating_neg() }
    /// `abs(a)`, saturating.
    abs_int(a: i32) -> i32 { a.saturating_abs() }
    /// An `i32` where it meets an `f32`.
    widen(a: i32) -> f32 { a as f32 }

    /// `round(a)`: halves away from zero, saturating, and 0 for NaN.
    round(a: f32) -> i32 { (a as f64 + 0.5_f64.copysign(a as f64)) as i32 }
    /// `a + b`.
    add_float(a: f32, b: f32) -> f32 { a + b }
    /// `a - b`.
    sub_float(a: f32, b: f32) -> f32 { a - b }
    /// `a * b`.
    mul_float(a: f32, b: f32) -> f32 { a * b }
    /// `a / b`.
    div_float(a: f32, b: f32) -> f32 { a / b }
    /// `a % b`.
    rem_float(a: f32, b: f32) -> f32 { a % b }
    /// `-a`.
    neg_float(a: f32) -> f32 { -a }
    /// `abs(a)`.
    abs_float(a: f32) -> f32 { a.abs() }

    /// `a + b`, saturating.
    add_time(a: Micros, b: Micros) -> Micros { a.saturating_add(b) }
    /// `a - b`, and never below zero.
    sub_time(a: Micros, b: Micros) -> Micros { a.saturating_sub(b) }
    /// `a % b`, and zero when `b` is.
    rem_time(a: Micros, b: Micros) -> Micros { if b == 0 { 0 } else { a % b } }
    /// `time * factor`, saturating.
    mul_time_int(time: Micros, factor: i32) -> Micros {
        if factor < 0 { 0 } else { time.saturating_mul(factor as u64) }
    }
    /// `time * factor`, to the nearest microsecond.
    mul_time_float(time: Micros, factor: f32) -> Micros { nearest(time as f64 * factor as f64) }
    /// `time / divisor`, to the nearest microsecond.
    div_time_int(time: Micros, divisor: i32) -> Micros { nearest(time as f64 / divisor as f64) }
    /// `time / divisor`, to the nearest microsecond.
    div_time_float(time: Micros, divisor: f32) -> Micros { nearest(time as f64 / divisor as f64) }
    /// `a / b` for two durations.
    ratio(a: Micros, b: Micros) -> f32 { (a as f64 / b as f64) as f32 }
    /// `secs(time)`.
    secs(time: Micros) -> f32 { ratio(time, 1_000_000) }
}

/// The cast saturates, and turns NaN into zero.
#[inline]
const fn nearest(micros: f64) -> Micros {
    (micros + 0.5) as u64
}

/// `min(a, b)`: `b` when either is NaN.
#[inline]
#[must_use]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// `max(a, b)`: `b` when either is NaN.
#[inline]
#[must_use]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `clamp(value, low, high)`: `high` when the bounds cross.
#[inline]
#[must_use]
pub fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_round_up_and_saturate() {
        assert_eq!(micros(Duration::from_secs_f32(1.0 / 60.0)), 16_667);
        assert_eq!(micros(Duration::from_millis(250)), 250_000);
        assert_eq!(micros(Duration::from_nanos(1)), 1);
        assert_eq!(micros(Duration::MAX), u64::MAX);
    }

    #[test]
    fn integers_saturate() {
        assert_eq!(add_int(i32::MAX, 1), i32::MAX);
        assert_eq!(mul_int(i32::MIN, 2), i32::MIN);
        assert_eq!(abs_int(i32::MIN), i32::MAX);
        assert_eq!(
            [rem_int(7, 0), rem_int(i32::MIN, -1), rem_int(-7, 3)],
            [0, 0, -1]
        );
    }

    #[test]
    fn rounding_takes_halves_away_from_zero() {
        let rounded = [0.499_999_97, 0.5, -2.5, 8_388_609.0, 1e20, f32::NAN].map(round);
        assert_eq!(rounded, [0, 1, -3, 8_388_609, i32::MAX, 0]);
    }

    #[test]
    fn scaled_durations_stay_in_range() {
        assert_eq!(mul_time_float(1_000_000, 0.1), 100_000);
        assert_eq!(mul_time_float(1_000_000, 0.7), 700_000);
        assert_eq!(
            [
                mul_time_float(5, f32::NAN),
                mul_time_float(5, -1.0),
                mul_time_int(5, -1)
            ],
            [0; 3]
        );
        assert_eq!([div_time_int(5, 0), div_time_int(0, 0)], [u64::MAX, 0]);
    }

    #[test]
    fn nan_and_crossed_bounds_do_not_panic() {
        assert_eq!(min(f32::NAN, 1.0), 1.0);
        assert!(min(1.0, f32::NAN).is_nan());
        assert_eq!(clamp(5, 3, 1), 1);
    }
}
