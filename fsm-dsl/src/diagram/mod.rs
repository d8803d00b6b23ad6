//! What a picture of a machine shows, whatever language it is then printed in.

mod caption;
mod describe;
mod end;
mod legend;
mod options;
pub(crate) mod palette;
mod parts;
mod sequence;
mod text;

pub use caption::{Caption, Kind, Subject};
pub use describe::describe;
pub use end::{End, JunctionId};
pub use options::Options;
pub use parts::{Arrow, Card, Definition, Diagram, Junction};
pub(crate) use text::wrap;
pub use text::{pause_text, statements};
