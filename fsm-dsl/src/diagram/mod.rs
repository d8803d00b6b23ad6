//! What a picture of a machine shows, whatever language it is then printed in.
//!
//! Every rule and arm starts as a line in its box. `crop` then hides what the options leave out,
//! and `route` turns into arrows the lines that a reader could follow.

mod block;
mod caption;
mod crop;
mod decision;
mod describe;
mod end;
mod legend;
mod options;
pub(crate) mod palette;
mod parts;
mod route;
mod sequence;
mod text;

pub use block::{Statement, statements};
pub use caption::{Caption, Goal, Kind, Subject};
pub use describe::describe;
pub use end::{End, JunctionId};
pub use options::Options;
pub use parts::{Arrow, Card, Definition, Diagram, Junction, View};
pub use text::pause_text;
pub(crate) use text::{wrap, wrap_prose};
