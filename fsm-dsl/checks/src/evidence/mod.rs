//! Scripts that show a mistake. The diagrams only suggest each step; the interpreter takes it.

mod explore;
mod explorer;
mod guide;
mod luck;
mod plan;
mod run;
mod search;

pub use explore::Explored;
pub use guide::Guide;
pub use run::{Act, Move, Run};
pub use search::{Finish, Search};
