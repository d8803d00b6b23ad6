//! Changes the tokens of a text with mistakes into what its author most likely meant.

mod braces;
mod habits;
mod lines;

pub(super) use self::braces::balance_braces;
pub(super) use self::habits::replace_habits;
pub(super) use self::lines::end_lines;
