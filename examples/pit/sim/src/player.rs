//! The one creature that no machine drives.

use glam::Vec2;

use crate::map::{Map, Tile};
use crate::{DT, count_down};

/// Tiles a second.
pub const SPEED: f32 = 4.6;
/// The health that the player starts with.
pub const MAX_HP: i32 = 10;

/// What is being pressed during a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// The way to walk; its length does not matter.
    pub walk: Vec2,
    /// Walk slowly and quietly.
    pub sneak: bool,
    /// Swing the sword.
    pub swing: bool,
    /// Bash with the shield.
    pub bash: bool,
}

/// The player's body.
#[derive(Debug)]
pub struct Player {
    /// Where the player stands.
    pub position: Vec2,
    /// The way last walked, as a unit vector.
    pub heading: Vec2,
    /// Health.
    pub hp: i32,
    /// From 0, standing still, to 1, running.
    pub loudness: f32,
    /// Seconds for which nothing hurts, after something has.
    pub grace: f32,
}

impl Player {
    /// A player in full health.
    pub fn new(position: Vec2) -> Self {
        Self {
            position,
            heading: Vec2::X,
            hp: MAX_HP,
            loudness: 0.0,
            grace: 0.0,
        }
    }

    /// Takes damage, unless just hurt.
    pub fn hurt(&mut self, damage: i32) {
        if self.grace == 0.0 {
            self.hp = (self.hp - damage).max(0);
            self.grace = 0.7;
        }
    }

    pub(crate) fn step(&mut self, controls: Controls, map: &Map) {
        count_down(&mut self.grace);
        self.loudness = 0.0;
        if let Some(heading) = controls.walk.try_normalize() {
            let pace: f32 = if controls.sneak { 0.45 } else { 1.0 };
            self.heading = heading;
            self.loudness = pace.powi(2);
            self.position = map.slide(self.position, heading * pace * SPEED * DT, Tile::is_ruin);
        }
    }
}
