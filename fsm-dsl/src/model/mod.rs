//! Imports, inheritance, names and types: a tree to a checked machine.

pub(crate) mod build;
mod expr;
mod machine;
mod op;
mod references;
mod script;
mod states;
mod unit;
mod value;
mod walk;

pub use expr::*;
pub use machine::*;
pub use op::*;
pub use references::{Member, Reference, References, Symbol};
pub use script::*;
pub use states::*;
pub use unit::{Branch, Family, Unit};
pub use value::*;
