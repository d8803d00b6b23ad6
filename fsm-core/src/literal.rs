//! Values as a script writes them, so that they read back exactly.

use core::fmt;

use crate::arith::Micros;

/// Displays an `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f32);

/// Displays a duration: `250ms`, `1.5s`.
#[derive(Clone, Copy, Debug)]
pub struct Time(pub Micros);

impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            // The language has no words for these, so a script computes them.
            value if value.is_nan() => formatter.write_str("0.0 / 0.0"),
            value if value.is_infinite() => write!(formatter, "{:?} / 0.0", value.signum()),
            value => write!(formatter, "{value:?}"),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut digits, scale, unit) = match self.0 {
            1..1_000_000 => (3, 1_000, "ms"),
            _ => (6, 1_000_000, "s"),
        };
        let (whole, mut fraction) = (self.0 / scale, self.0 % scale);
        if fraction == 0 {
            return write!(formatter, "{whole}{unit}");
        }
        while fraction % 10 == 0 {
            (fraction, digits) = (fraction / 10, digits - 1);
        }
        write!(formatter, "{whole}.{fraction:0digits$}{unit}")
    }
}
