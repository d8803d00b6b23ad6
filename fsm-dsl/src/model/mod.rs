//! Imports, inheritance, names and types: a tree to a checked machine.

mod expr;
mod machine;
mod op;
mod script;
mod states;
mod value;

pub use expr::*;
pub use machine::*;
pub use op::*;
pub use script::*;
pub use states::*;
pub use value::*;
