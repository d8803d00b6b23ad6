//! Runs step programs and scripts.

mod eval;

mod instance;
mod player;
mod step;
mod trace;

pub use instance::Instance;
pub use player::Player;
pub use step::Happening;
pub use trace::{run_script, show_call, trace_line};
