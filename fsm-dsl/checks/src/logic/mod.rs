//! The decision procedure: decision diagrams over terms of the language's own arithmetic.

mod bounds;
mod compare;
mod diagram;
mod digits;
mod drift;
mod order;
mod range;
mod sample;
mod solve;
mod store;
mod term;
mod variable;
mod walk;

pub use bounds::{Direction, Gain, RangeOf};
pub use diagram::{Budgeted, Dd, OutOfWork};
pub use digits::Digits;
pub use drift::Drift;
pub use order::{MAX_GROUP, OrderFacts};
pub use range::{NAN_KEY, Range, key_of, keys_equal_to, value_at};
pub use sample::Samples;
pub use solve::{from_number, plain_value};
pub use term::{Logic, Meaning, Source, Term};
pub use variable::{Constraint, Variable, VariableKind};
