//! Runs step programs and scripts.

mod eval;
#[cfg(feature = "tools")]
mod flow;
mod instance;
mod player;
mod step;
mod trace;

#[cfg(feature = "tools")]
pub use flow::Flow;
pub use instance::Instance;
pub use player::Player;
pub use step::Happening;
pub use trace::{run_script, show_call, trace_line};
