//! The values of numbers, durations and strings.

use fsm_core::arith::Micros;
use litrs::{FloatLit, IntegerLit, StringLit};

use super::{At, Builder};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::tree::{Expr, ExprKind, Text};
use crate::syntax::words;

/// Why a number has no value.
enum Flaw {
    /// What is wrong, and what to do.
    Advised(&'static str, &'static str),
    /// What is wrong, and the number put right.
    Misspelt(&'static str, String),
}

const MALFORMED: Flaw = Flaw::Advised(
    "this is not a number",
    "numbers look like `3`, `2.5` or `250ms`, and a name cannot begin with a digit",
);

impl<'a> Builder<'a> {
    /// A number, with the `-` before it if there is one.
    pub(super) fn number(&mut self, minus: Option<&Token<'_>>, at: At<'a>) -> Option<Expr> {
        let token = self.first_token(at);
        if token.kind == TokenKind::BadNumber {
            return None;
        }
        let range = minus.unwrap_or(token).start..token.end;
        match number(token.text, minus.is_some()) {
            Ok(kind) => {
                let span = self.report.span(range);
                return Some(Expr { kind, span });
            }
            Err(Flaw::Advised(title, help)) => self.report.advise(range, title, help),
            Err(Flaw::Misspelt(title, meant)) => self.report.replace(token.range(), title, &meant),
        }
        None
    }

    /// A seed, or the number before `times`.
    pub(super) fn count(&mut self, at: At<'a>) -> Option<u64> {
        let token = self.first_token(at);
        if token.kind == TokenKind::BadNumber {
            return None;
        }
        let literal = IntegerLit::parse(token.text).ok();
        let count = literal.and_then(|it| it.value().filter(|_| it.suffix().is_empty()));
        if count.is_none() {
            let help = match token.text.bytes().all(|byte| byte.is_ascii_digit()) {
                true => format!("write one from 0 to {}", u64::MAX),
                false => "write only digits, with no fraction or unit".to_owned(),
            };
            self.report
                .advise(token.range(), "expected a whole number", &help);
        }
        count
    }

    pub(super) fn string(&mut self, at: At<'a>) -> Option<Text> {
        let token = self.first_token(at);
        if token.kind == TokenKind::BadString {
            return None;
        }
        let Ok(literal) = StringLit::parse(token.text) else {
            let title = "this string has an escape that Rust does not know";
            let help = "write `\\\\` for a backslash, and `/` between the folders of a path";
            self.report.advise(token.range(), title, help);
            return None;
        };
        Some(Text {
            value: literal.value().to_owned(),
            span: self.span(at),
        })
    }
}

fn number(text: &str, is_negative: bool) -> Result<ExprKind, Flaw> {
    let (digits, suffix, whole) = if let Ok(literal) = FloatLit::parse(text) {
        let digits = literal.number_part().replace('_', "");
        (digits, literal.suffix().len(), false)
    } else {
        let literal = IntegerLit::parse(text).map_err(|_| MALFORMED)?;
        let digits = literal.value().unwrap_or(u128::MAX).to_string();
        (digits, literal.suffix().len(), true)
    };
    let (amount, suffix) = text.split_at(text.len() - suffix);
    let signed = || format!("{}{digits}", if is_negative { "-" } else { "" });
    let unit = match suffix {
        "" | "i32" if whole => {
            return signed().parse().map(ExprKind::Int).map_err(|_| {
                let help = "an `i32` goes up to 2147483647; add `.0` to make it an `f32`";
                Flaw::Advised("this number does not fit in an `i32`", help)
            });
        }
        "" | "f32" => {
            let value = signed().parse().ok().filter(|it: &f32| it.is_finite());
            return value.map(ExprKind::Float).ok_or(Flaw::Advised(
                "this number does not fit in an `f32`",
                "an `f32` goes up to about 3.4e38",
            ));
        }
        "ms" => 1_000,
        "s" => 1_000_000,
        "min" => 60_000_000,
        "h" => 3_600_000_000,
        _ => return Err(unknown_suffix(amount, suffix)),
    };
    if is_negative {
        let title = "a duration cannot be negative";
        return Err(Flaw::Advised(title, "remove the `-`"));
    }
    micros(&digits, unit)
        .map(ExprKind::Duration)
        .ok_or(Flaw::Advised(
            "this duration is too long",
            "a duration goes up to about 500,000 years",
        ))
}

fn unknown_suffix(amount: &str, suffix: &str) -> Flaw {
    const UNITS: &str = "the units of a duration are `ms`, `s`, `min` and `h`";
    match (words::unit_meant_by(suffix), suffix) {
        (_, "m") => Flaw::Advised(
            "`m` is not a unit",
            "write `min` for minutes; a distance is a bare number",
        ),
        (Some(unit), _) => Flaw::Misspelt(UNITS, format!("{amount}{unit}")),
        (_, "f" | "F" | "f64" | "i32" | "i64" | "u8" | "u32" | "u64" | "usize") => {
            Flaw::Misspelt("this number needs no suffix", amount.to_owned())
        }
        _ => Flaw::Advised("this number has an unknown unit", UNITS),
    }
}

/// Decimal digits times a unit, rounded up. Floats would make `0.07s` a microsecond too long.
fn micros(decimal: &str, unit: u128) -> Option<Micros> {
    /// More digits than these cannot matter, and these times any unit fit in a `u128`.
    const PRECISION: usize = 28;
    let (mantissa, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = digits.trim_start_matches('0');
    let (kept, dropped) = digits.split_at(digits.len().min(PRECISION));
    let Ok(amount) = kept.parse::<u128>() else {
        return Some(0);
    };
    let scaled = amount * unit + u128::from(dropped.contains(|digit| digit != '0'));
    let shift = i64::from(exponent.parse::<i32>().ok()?) + i64::try_from(dropped.len()).ok()?
        - i64::try_from(fraction.len()).ok()?;
    let power = 10_u128.saturating_pow(u32::try_from(shift.unsigned_abs()).ok()?);
    let micros = if shift < 0 {
        scaled.div_ceil(power)
    } else {
        scaled.checked_mul(power)?
    };
    micros.try_into().ok()
}
