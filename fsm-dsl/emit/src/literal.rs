//! Types, constants and documentation as Rust writes them.

use fsm_core::arith::Micros;

use super::lints::Lints;
use super::names::camel;
use fsm_dsl_ir::model::{Decl, Type, Types, Value};

/// Prints types and values for a module inside the machine's.
///
/// A duration is `Micros` inside a step, and a `Duration` wherever the game sees it.
pub(crate) trait InRust {
    fn rust_type(&self, ty: Type) -> String;
    fn public_type(&self, ty: Type) -> String;
    fn rust_value(&self, value: Value) -> String;
    fn public_value(&self, ty: Type, value: Value) -> String;
}

impl InRust for Types {
    fn rust_type(&self, ty: Type) -> String {
        match ty {
            Type::Duration => "u64".to_owned(),
            Type::Enum(_) | Type::Host(_) => format!("super::{}", camel(self.name(ty))),
            _ => self.name(ty).to_owned(),
        }
    }

    fn public_type(&self, ty: Type) -> String {
        match ty {
            Type::Duration => "Duration".to_owned(),
            _ => self.rust_type(ty),
        }
    }

    fn rust_value(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) if value < 0 => format!("-{}", grouped(value.unsigned_abs().into())),
            Value::Int(value) => grouped(value.unsigned_abs().into()),
            Value::Float(value) if value.is_nan() => "f32::NAN".to_owned(),
            Value::Float(f32::INFINITY) => "f32::INFINITY".to_owned(),
            Value::Float(f32::NEG_INFINITY) => "f32::NEG_INFINITY".to_owned(),
            Value::Float(value) => format!("{value:?}_f32"),
            Value::Duration(micros) => duration(micros),
            Value::Enum(id, variant) => {
                let variant = camel(&self.enums[id].variants[variant].decl.name);
                format!("{}::{variant}", self.rust_type(Type::Enum(id)))
            }
            Value::Host(0) => "Default::default()".to_owned(),
            // Only a test has these, and its host types are numbers.
            Value::Host(number) => format!("{}_u32", grouped(number.into())),
        }
    }

    fn public_value(&self, ty: Type, value: Value) -> String {
        to_public(ty, self.rust_value(value))
    }
}

/// Turns a step's value into the game's.
pub(super) fn to_public(ty: Type, value: String) -> String {
    match ty {
        Type::Duration => format!("Duration::from_micros({value})"),
        _ => value,
    }
}

/// Turns the game's value into a step's.
pub(super) fn from_public(ty: Type, value: String) -> String {
    match ty {
        Type::Duration => format!("rt::arith::micros({value})"),
        _ => value,
    }
}

/// A duration inside a step, in the largest unit that divides it.
pub(super) fn duration(micros: Micros) -> String {
    match micros {
        0 => "0".to_owned(),
        _ if micros.is_multiple_of(1_000_000) => {
            format!("rt::secs({})", grouped(micros / 1_000_000))
        }
        _ if micros.is_multiple_of(1_000) => format!("rt::millis({})", grouped(micros / 1_000)),
        _ => unsigned(micros),
    }
}

/// A `u64`. A large one says so, since among other literals it would be taken for an `i32`.
pub(super) fn unsigned(number: Micros) -> String {
    let suffix = if number > i32::MAX as u64 { "_u64" } else { "" };
    grouped(number) + suffix
}

pub(super) fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{}_{:03}", grouped(number / 1000), number % 1000)
    }
}

/// The designer's documentation of something, or else "The `what` `name`."
pub(super) fn doc(decl: &Decl, what: &str) -> String {
    if decl.doc.trim().is_empty() {
        return format!("/// The {what} `{}`.\n", decl.name);
    }
    // As strings, since a comment cannot hold every character.
    let lines = decl.doc.lines().map(|line| {
        let gap = if decl.doc.starts_with(' ') { "" } else { " " };
        format!("#[doc = {:?}]\n", format!("{gap}{line}"))
    });
    lines.collect::<String>() + &Lints::of_doc(&decl.doc).to_string()
}

/// The texts with commas between them.
pub(super) fn list(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().collect::<Vec<_>>().join(", ")
}
