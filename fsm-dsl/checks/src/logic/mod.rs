//! The decision procedure: decision diagrams over terms of the language's own arithmetic.

mod compare;
mod diagram;
mod digits;
mod order;
mod range;
mod solve;
mod store;
mod term;
mod walk;

pub use diagram::{Dd, Diagrams, OutOfWork, Role, Variable, Work};
pub use digits::Digits;
pub use order::OrderFacts;
pub use range::{NAN_KEY, Range, key_of, keys_equal_to, value_at};
pub use solve::{Constraint, plain_value};
pub use term::{Logic, Meaning, Source, Term};
pub use walk::Cases;
