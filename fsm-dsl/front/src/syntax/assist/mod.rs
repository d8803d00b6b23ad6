//! What the grammar can tell an editor, however broken the text.

mod expected;
mod roles;
mod scope;

pub use self::expected::{Expected, Surroundings, expected};
pub use self::roles::{TokenRole, roles};
pub use self::scope::{Holder, Scope};
