//! The game's simulation, which needs no window. Lengths are in tiles, and `y` points down.
//!
//! Nothing here decides what an enemy does: it senses for the machines in `enemies/`, and
//! carries out their actions.

#![warn(missing_docs)]

use std::time::Duration;

pub mod arena;
pub mod body;
pub mod brain;
pub mod hazard;
pub mod lair;
pub mod map;
pub mod player;
pub mod scene;

/// The game time that one step covers.
pub const STEP: Duration = Duration::from_micros(16_667);
/// [`STEP`] in seconds.
pub const DT: f32 = STEP.as_secs_f32();

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The player has the egg, or has beaten the last wave.
    Won,
    /// The player has no health left.
    Lost,
}

/// Runs a timer down by one step.
fn count_down(seconds: &mut f32) {
    *seconds = (*seconds - DT).max(0.0);
}
