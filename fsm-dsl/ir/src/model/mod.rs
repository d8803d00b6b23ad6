//! Checked machines: imports read, heirs merged, names resolved and expressions typed.

mod constant;
mod expr;
mod hosts;
mod machine;
mod op;
mod references;
mod script;
mod script_writer;
mod states;
mod supplied;
mod unit;
mod value;
mod walk;

pub use expr::*;
pub use fsm_core::script::Command as ScriptLine;
pub use machine::*;
pub use op::*;
pub use references::{Member, Reference, References, Symbol};
pub use script::*;
pub use script_writer::ScriptWriter;
pub use states::*;
pub use supplied::{Sequences, Supplied};
pub use unit::{Branch, Family, Unit};
pub use value::*;
