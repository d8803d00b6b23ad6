//! The game, played without a window.

mod arena;
mod duelist;
mod lair;
mod machines;
mod map;
mod monsters;
mod soldiers;

use glam::Vec2;
use pit_sim::player::Controls;
use pit_sim::scene::Scene;

/// One item for each step in that many seconds.
fn steps(seconds: f32) -> std::ops::Range<u32> {
    0..(seconds / pit_sim::DT) as u32
}

/// The keys that take the player round the ruins to `goal`, and none once there.
fn towards(goal: Vec2, scene: &Scene) -> Controls {
    let at = scene.player.position;
    let way = scene.map.way(at, goal).unwrap_or(goal) - at;
    Controls {
        walk: if at.distance(goal) > 0.1 {
            way
        } else {
            Vec2::ZERO
        },
        ..Controls::default()
    }
}
