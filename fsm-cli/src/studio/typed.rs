//! Values as they stand in the page's boxes. What is typed is taken exactly, or refused.

use fsm_dsl::model::{Type, Types, Value};

use super::situation::to_number;

/// The units of a duration, in microseconds. A bare number is seconds.
const UNITS: [(&str, f64); 4] = [("ms", 1e3), ("min", 6e7), ("s", 1e6), ("", 1e6)];
/// Above this many microseconds, an `f64` would round some of them.
const LONGEST: f64 = 1e15;

/// The text for a box, which [`read`] gives back.
pub fn write(value: Value, types: &Types) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(_) | Value::Float(_) | Value::Duration(_) => to_number(value).to_string(),
        Value::Enum(id, variant) => types.enums[id].variants[variant].decl.name.clone(),
        Value::Host(0) => "default".to_owned(),
        Value::Host(_) => types.show(value),
    }
}

/// The value in a box, or a message for it.
pub fn read(text: &str, ty: Type, types: &Types) -> Result<Value, String> {
    let text = text.trim();
    let choice = match ty {
        Type::Int => return whole(number(text)?).map(Value::Int),
        Type::Float => return float(text).map(Value::Float),
        Type::Duration => return duration(text).map(Value::Duration),
        Type::Bool | Type::Error => text.parse().ok().map(Value::Bool),
        Type::Enum(id) => (types.enums[id].variants)
            .position(|variant| variant.decl.name == text)
            .map(|variant| Value::Enum(id, variant)),
        Type::Host(_) if text == "default" => Some(Value::Host(0)),
        Type::Host(_) => (text.strip_prefix('_').and_then(|it| it.parse().ok())).map(Value::Host),
    };
    choice.ok_or_else(|| format!("This is not a value of `{}`.", types.name(ty)))
}

fn number(text: &str) -> Result<f64, String> {
    let number = plain(text)?.parse().ok().filter(|it: &f64| it.is_finite());
    number.ok_or_else(|| "This is not a number.".to_owned())
}

/// A number as Rust reads it.
fn plain(text: &str) -> Result<String, String> {
    if text.is_empty() {
        return Err("Type a number.".to_owned());
    }
    let text = text.replace('−', "-");
    if let Some((before, after)) = text.split_once(',')
        && let Ok(1..1000) = before.parse().map(i32::unsigned_abs)
        && after.len() == 3
        && after.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(format!("Type {before}{after} or {before}.{after}."));
    }
    Ok(text.replace(',', "."))
}

fn whole(number: f64) -> Result<i32, String> {
    match number as i32 {
        _ if number.fract() != 0.0 => Err("This must be a whole number.".to_owned()),
        whole if f64::from(whole) == number => Ok(whole),
        _ => Err(format!("This must be from {} to {}.", i32::MIN, i32::MAX)),
    }
}

fn float(text: &str) -> Result<f32, String> {
    let is_zero = number(text)? == 0.0;
    // From the digits, since rounding twice can miss the nearest `f32`.
    match plain(text)?.parse::<f32>() {
        Ok(float) if float.is_finite() && (is_zero || float != 0.0) => Ok(float),
        _ => Err("An `f32` cannot hold this.".to_owned()),
    }
}

fn duration(text: &str) -> Result<u64, String> {
    let mut units = UNITS.iter();
    let split = units.find_map(|(unit, micros)| Some((text.strip_suffix(unit)?, micros)));
    let (digits, unit) = split.expect("any text ends with the empty unit");
    let micros = number(digits.trim_end())? * unit;
    let slack = 1e-3_f64.max(micros * 4.0 * f64::EPSILON);
    match micros {
        ..0.0 => Err("A duration cannot be negative.".to_owned()),
        LONGEST.. => Err("This is too long.".to_owned()),
        _ if (micros - micros.round()).abs() > slack => {
            Err("A duration is a whole number of microseconds.".to_owned())
        }
        _ => Ok(micros.round() as u64),
    }
}
