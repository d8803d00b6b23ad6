//! What enemies throw, and the ground that they make dangerous.

use glam::Vec2;

/// The size of the circle that the Shaman curses.
pub const MARK_RADIUS: f32 = 1.3;
/// The reach of the Duelist's whirl.
pub const WHIRL_RADIUS: f32 = 2.8;

/// A kind of [`Shot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missile {
    /// From the Grunt, the Turret and a Soldier.
    Bullet,
    /// From the Archer.
    Arrow,
    /// One puff of the Dragon's breath.
    Flame,
    /// From a Mage. Leaves a burning pool.
    Fireball,
    /// From the Troll.
    Boulder,
    /// From the Boss.
    Orb,
}

impl Missile {
    /// Tiles a second.
    pub fn speed(self) -> f32 {
        match self {
            Self::Arrow => 11.0,
            Self::Bullet | Self::Boulder => 8.0,
            Self::Flame | Self::Fireball => 6.0,
            Self::Orb => 5.0,
        }
    }

    /// The health that a hit takes.
    pub fn damage(self) -> i32 {
        match self {
            Self::Bullet | Self::Arrow | Self::Fireball | Self::Orb => 1,
            Self::Flame | Self::Boulder => 2,
        }
    }
}

/// A missile in flight.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// What it is.
    pub missile: Missile,
    /// Where it is.
    pub position: Vec2,
    /// Its way, as a unit vector.
    pub heading: Vec2,
    /// How much further it flies.
    pub range: f32,
}

/// A circle that hurts whoever stands in it: a burning pool, a grenade, or where the Boss will land.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// Its middle.
    pub position: Vec2,
    /// Its size.
    pub radius: f32,
    /// Seconds before it starts to hurt.
    pub fuse: f32,
    /// Seconds for which it then does.
    pub life: f32,
    /// The health that it takes.
    pub damage: i32,
}
