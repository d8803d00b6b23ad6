//! Runs step programs and scripts.

mod entries;
mod eval;
mod few;
mod instance;
mod plan;
#[cfg(feature = "tools")]
mod player;
mod situation;
mod step;
#[cfg(feature = "tools")]
mod trace;

pub use entries::Entry;
pub use instance::Instance;
#[cfg(feature = "tools")]
pub use player::{Player, run_script, trace_script};
pub use step::Happening;
#[cfg(feature = "tools")]
pub use trace::{Decision, show_call, show_question, trace_line};
