//! What the grammar can tell an editor, however broken the text.

mod expected;
mod roles;

pub use self::expected::{Expected, Surroundings, expected};
pub use self::roles::{TokenRole, roles};
