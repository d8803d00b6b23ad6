//! What the two levels have in common: the ground, the player and the hazards.

use std::f32::consts::PI;

use glam::Vec2;

use crate::body::{Kind, Stimulus};
use crate::hazard::{Missile, Pool, Shot};
use crate::map::Map;
use crate::player::{Controls, Player};
use crate::{DT, count_down};

/// Seconds for which a [`Sweep`] stays to be seen.
pub const SWEEP_LIFE: f32 = 0.35;

/// The number by which enemies know the player.
pub const PLAYER: u32 = 0;
/// How many soldiers may attack at once.
pub const ATTACK_SLOTS: u32 = 2;

/// Everything that an enemy can sense or affect.
pub struct Scene {
    /// The ground.
    pub map: Map,
    /// The player.
    pub player: Player,
    /// Missiles in flight.
    pub shots: Vec<Shot>,
    /// Dangerous ground.
    pub pools: Vec<Pool>,
    /// Recent blows, calls and spells, each with its age in seconds.
    pub sweeps: Vec<(Sweep, f32)>,
    /// What has been proclaimed, and when.
    pub announcements: Vec<(String, f32)>,
    /// Seconds since the level began.
    pub time: f32,
    /// The enemies, as this step began.
    pub roster: Vec<Sighting>,
    /// The attack slots that no soldier holds.
    pub free_slots: u32,
    /// What is to happen to single enemies at the end of this step, by their numbers.
    pub(crate) mail: Vec<(u32, Stimulus)>,
}

/// What one enemy can tell of another.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    /// Its number.
    pub id: u32,
    /// What it is.
    pub kind: Kind,
    /// Where it stands or lies.
    pub position: Vec2,
    /// Whether it has health left.
    pub is_alive: bool,
}

/// A sector that is affected all at once.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Its point.
    pub from: Vec2,
    /// Its middle line, as long as its radius.
    pub reach: Vec2,
    /// Radians to either side of that line.
    pub spread: f32,
    /// What enemies inside it feel. A blow that is only for the player has none.
    pub stimulus: Option<Stimulus>,
}

impl Sweep {
    /// A whole circle.
    pub fn around(from: Vec2, radius: f32, stimulus: Stimulus) -> Self {
        Self {
            from,
            reach: Vec2::X * radius,
            spread: PI,
            stimulus: Some(stimulus),
        }
    }

    /// Whether a point is inside.
    pub fn covers(&self, point: Vec2) -> bool {
        let offset = point - self.from;
        // The point of a sector lies at no angle.
        offset == Vec2::ZERO
            || offset.length() <= self.reach.length()
                && self.reach.angle_between(offset).abs() <= self.spread
    }
}

impl Scene {
    pub(crate) fn new(map: Map) -> Self {
        Self {
            player: Player::new(map.place(b'P')),
            map,
            shots: Vec::new(),
            pools: Vec::new(),
            sweeps: Vec::new(),
            announcements: Vec::new(),
            time: 0.0,
            roster: Vec::new(),
            free_slots: ATTACK_SLOTS,
            mail: Vec::new(),
        }
    }

    pub(crate) fn step(&mut self, controls: Controls) {
        self.time += DT;
        self.player.step(controls, &self.map);
        self.fly_shots();
        self.burn_pools();
        self.sweeps.retain_mut(|(_, age)| {
            *age += DT;
            *age < SWEEP_LIFE
        });
    }

    pub(crate) fn sweep(&mut self, sweep: Sweep) {
        self.sweeps.push((sweep, 0.0));
    }

    /// A sweep that hurts the player too. True if the player is inside.
    pub(crate) fn attack(&mut self, sweep: Sweep, damage: i32) -> bool {
        let lands = sweep.covers(self.player.position);
        if lands {
            self.player.hurt(damage);
        }
        self.sweep(sweep);
        lands
    }

    pub(crate) fn find(&self, id: Option<u32>) -> Option<&Sighting> {
        self.roster.iter().find(|it| Some(it.id) == id)
    }

    pub(crate) fn announce(&mut self, text: String) {
        self.announcements.push((text, self.time));
    }

    fn fly_shots(&mut self) {
        self.shots.retain_mut(|shot| {
            let stride = shot.missile.speed() * DT;
            let next = shot.position + shot.heading * stride;
            let hits = next.distance(self.player.position) < 0.5;
            if hits {
                self.player.hurt(shot.missile.damage());
            }
            let lands = hits || shot.range <= 0.0 || self.map.tile_at(next).bars_enemies();
            if lands && shot.missile == Missile::Fireball {
                self.pools.push(Pool {
                    position: shot.position,
                    radius: 1.1,
                    fuse: 0.0,
                    life: 4.0,
                    damage: 1,
                });
            }
            shot.position = next;
            shot.range -= stride;
            !lands
        });
    }

    fn burn_pools(&mut self) {
        self.pools.retain_mut(|pool| {
            count_down(&mut pool.fuse);
            if pool.fuse == 0.0 {
                count_down(&mut pool.life);
                if pool.position.distance(self.player.position) < pool.radius {
                    self.player.hurt(pool.damage);
                }
            }
            pool.life > 0.0
        });
    }
}
