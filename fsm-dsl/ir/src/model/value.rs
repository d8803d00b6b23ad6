//! Types and their values.

use fsm_core::arith::Micros;
use fsm_core::literal;
use index_vec::IndexVec;

use super::Decl;
use crate::source::Span;

ids! {
    /// An enum in [`Types`].
    EnumId,
    /// A variant of one enum, by position.
    VariantId,
    /// A host type in [`Types`].
    HostId,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// `bool`.
    Bool,
    /// `i32`.
    Int,
    /// `f32`.
    Float,
    /// `duration`.
    Duration,
    /// A declared `enum`.
    Enum(EnumId),
    /// A Rust type declared with `type`.
    Host(HostId),
    /// Stands in after a reported mistake, so that it causes no second one.
    Error,
}

/// A value at run time. Values of one type compare as the language compares them.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `i32`.
    Int(i32),
    /// An `f32`.
    Float(f32),
    /// A `duration`.
    Duration(Micros),
    /// A variant of an enum.
    Enum(EnumId, VariantId),
    /// A handle on a value of a host type: zero is the type's default, and `n` a script's `_n`.
    Host(u32),
}

/// The enums and host types of a compilation, whether declared in a file or in a machine.
#[derive(Clone, Debug, Default)]
pub struct Types {
    /// The enums.
    pub enums: IndexVec<EnumId, Enum>,
    /// The host types.
    pub hosts: IndexVec<HostId, HostType>,
}

/// `enum Facing { Right = 0, Up = 1 }`.
#[derive(Clone, Debug)]
pub struct Enum {
    /// Its name and place.
    pub decl: Decl,
    /// The machine in whose text it stands; `None` at the top of a file.
    pub owner: Option<String>,
    /// At least one variant, in an enum without errors.
    pub variants: IndexVec<VariantId, Variant>,
}

/// One variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name and place.
    pub decl: Decl,
    /// The discriminant, if one is written.
    pub number: Option<i32>,
}

/// `type Target = Option<Entity>`.
#[derive(Clone, Debug)]
pub struct HostType {
    /// Its name and place.
    pub decl: Decl,
    /// The machine in whose text it stands; `None` at the top of a file.
    pub owner: Option<String>,
    /// The Rust type as written.
    pub rust: String,
    /// The same without needless spaces, by which saves and reloads know it.
    pub key: String,
    /// Where the Rust type is written.
    pub rust_span: Span,
}

impl Type {
    /// What a var of this type holds when no value is written.
    pub fn zero(self) -> Value {
        match self {
            Type::Bool | Type::Error => Value::Bool(false),
            Type::Int => Value::Int(0),
            Type::Float => Value::Float(0.0),
            Type::Duration => Value::Duration(0),
            Type::Enum(id) => Value::Enum(id, VariantId(0)),
            Type::Host(_) => Value::Host(0),
        }
    }
}

impl Value {
    /// Whether this is `true`.
    #[inline]
    pub fn is_true(self) -> bool {
        matches!(self, Value::Bool(true))
    }

    /// Its bits, as generated code gives them to the runtime's features.
    #[inline]
    pub fn word(self) -> u64 {
        match self {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value.cast_unsigned().into(),
            Value::Float(value) => value.to_bits().into(),
            Value::Duration(micros) => micros,
            Value::Enum(_, variant) => index_vec::Idx::index(variant) as u64,
            Value::Host(handle) => handle.into(),
        }
    }
}

impl Types {
    /// A type as it is written.
    pub fn name(&self, ty: Type) -> &str {
        match ty {
            Type::Bool => "bool",
            Type::Int => "i32",
            Type::Float => "f32",
            Type::Duration => "duration",
            Type::Enum(id) => &self.enums[id].decl.name,
            Type::Host(id) => &self.hosts[id].decl.name,
            Type::Error => "_",
        }
    }

    /// A value as a script writes it.
    pub fn show(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => literal::Float(value).to_string(),
            Value::Duration(micros) => show_duration(micros),
            Value::Enum(id, variant) => {
                let declared = &self.enums[id];
                format!(
                    "{}::{}",
                    declared.decl.name, declared.variants[variant].decl.name
                )
            }
            Value::Host(0) => "_".to_owned(),
            Value::Host(number) => format!("_{number}"),
        }
    }
}

/// A duration as a literal that reads back exactly: `250ms`, `1.5s`.
pub fn show_duration(micros: Micros) -> String {
    literal::Time(micros).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_show_exactly() {
        let shown = [0, 1, 16_667, 250_000, 1_500_000, 100_000_000].map(show_duration);
        assert_eq!(
            shown,
            ["0s", "0.001ms", "16.667ms", "250ms", "1.5s", "100s"]
        );
    }
}
