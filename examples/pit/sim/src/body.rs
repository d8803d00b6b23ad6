//! An enemy's body: it goes where its machine says, and reports what happens to it.

use std::f32::consts::PI;

use glam::Vec2;

use crate::hazard::{Missile, Shot};
use crate::map::{Map, Tile};
use crate::scene::{Scene, Sweep};
use crate::{DT, count_down};

/// The share of a shove that is played out in each step.
const SHOVE_RATE: f32 = 0.15;
/// Seconds after which an errand is given up.
const PATIENCE: f32 = 6.0;

/// What an enemy looks like, and how much it can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its machine")]
pub enum Kind {
    Dragon,
    Grunt,
    Guard,
    Turret,
    Brawler,
    Archer,
    Fighter,
    Mage,
    BlindMage,
    Troll,
    Ghoul,
    Shaman,
    Soldier,
    Duelist,
    Boss,
}

impl Kind {
    /// Its full health. A sword blow takes one.
    pub fn max_hp(self) -> i32 {
        match self {
            Self::Grunt | Self::Guard | Self::Turret | Self::Ghoul | Self::Soldier => 4,
            Self::Mage | Self::BlindMage | Self::Shaman => 6,
            Self::Archer | Self::Fighter => 7,
            Self::Brawler | Self::Troll => 12,
            Self::Duelist => 24,
            Self::Boss | Self::Dragon => 40,
        }
    }

    /// Half its width.
    pub fn radius(self) -> f32 {
        match self {
            Self::Boss | Self::Dragon => 0.85,
            Self::Troll => 0.7,
            Self::Brawler | Self::Duelist => 0.55,
            _ => 0.45,
        }
    }
}

/// Something that happens to a body. Its machine may have an event for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stimulus {
    /// A blow that takes this much health.
    Damaged(i32),
    /// Another enemy's blow.
    Mauled {
        /// The health that it takes.
        damage: i32,
        /// That enemy's number.
        by: u32,
    },
    /// The player's shield.
    Bashed,
    /// It has walked into the player.
    Touched,
    /// An ally calls from there.
    Called(Vec2),
    /// The troll's spell.
    Healed,
    /// The Shaman's spell.
    Revived,
    /// A monster's howl.
    Heard,
    /// A grenade has landed nearby.
    Warned,
    /// Its own blow has met the player.
    Connected,
    /// Its errand is done.
    Arrived,
    /// Its errand cannot be done.
    Blocked,
}

/// Everything about an enemy but its decisions.
#[derive(Debug)]
pub struct Body {
    /// The number by which other enemies know it.
    pub id: u32,
    /// What it is.
    pub kind: Kind,
    /// Where it stands.
    pub position: Vec2,
    /// The way it faces, as a unit vector.
    pub heading: Vec2,
    /// Health.
    pub hp: i32,
    /// Whether it has been brought down, and not raised from the dead.
    pub felled: bool,
    /// Whether it keeps its eyes on the player.
    pub focused: bool,
    /// Seconds for which it still shows its last wound.
    pub flash: f32,
    /// The name of its animation.
    pub clip: &'static str,
    /// Seconds since that began.
    pub clip_time: f32,
    /// Where it entered the level.
    pub home: Vec2,
    /// Where it was last called to.
    pub rally: Vec2,
    /// The ground that its current clip has cursed.
    pub mark: Option<Vec2>,
    /// What has happened to it since its machine last ran.
    pub(crate) inbox: Vec<Stimulus>,
    /// How far it has yet to be shoved.
    pub(crate) shove: Vec2,
    /// The corner of its beat that it is making for, from `home`.
    corner: Vec2,
    /// Where it has been sent, and the seconds left to get there.
    errand: Option<(Vec2, f32)>,
}

impl Body {
    /// A body in full health, facing left.
    pub fn new(id: u32, kind: Kind, position: Vec2) -> Self {
        Self {
            id,
            kind,
            position,
            heading: Vec2::NEG_X,
            hp: kind.max_hp(),
            felled: false,
            focused: false,
            flash: 0.0,
            clip: "idle",
            clip_time: 0.0,
            home: position,
            rally: position,
            mark: None,
            errand: None,
            inbox: Vec::new(),
            shove: Vec2::ZERO,
            corner: Vec2::new(-3.0, 0.0),
        }
    }

    /// Whether it has health left.
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Suffers or enjoys something, and keeps it for its machine.
    pub fn feel(&mut self, stimulus: Stimulus) {
        match stimulus {
            Stimulus::Damaged(damage) | Stimulus::Mauled { damage, .. } => {
                self.hp -= damage;
                self.felled |= !self.is_alive();
                self.flash = 0.15;
            }
            Stimulus::Healed => self.hp = self.kind.max_hp(),
            Stimulus::Called(to) => self.rally = to,
            Stimulus::Revived => (self.hp, self.felled) = (self.kind.max_hp(), false),
            _ => {}
        }
        self.inbox.push(stimulus);
    }

    /// From it to the player.
    pub fn to_player(&self, scene: &Scene) -> Vec2 {
        scene.player.position - self.position
    }

    /// How far away the player is.
    pub fn distance(&self, scene: &Scene) -> f32 {
        self.to_player(scene).length()
    }

    /// Whether no ruin hides the player.
    pub fn has_view(&self, scene: &Scene) -> bool {
        scene.map.in_view(self.position, scene.player.position)
    }

    /// How far away the player is, or infinity if hidden.
    pub fn distance_in_view(&self, scene: &Scene) -> f32 {
        if self.has_view(scene) {
            self.distance(scene)
        } else {
            f32::INFINITY
        }
    }

    pub(crate) fn step(&mut self, map: &Map) {
        count_down(&mut self.flash);
        self.clip_time += DT;
        self.shift(self.shove * SHOVE_RATE, map);
        self.shove *= 1.0 - SHOVE_RATE;
    }

    pub(crate) fn play(&mut self, clip: &'static str) {
        (self.clip, self.clip_time, self.mark) = (clip, 0.0, None);
    }

    pub(crate) fn shift(&mut self, offset: Vec2, map: &Map) {
        // A turret is bolted down.
        if self.kind != Kind::Turret {
            self.position = map.slide(self.position, offset, Tile::bars_enemies);
        }
    }

    /// Turns towards `way` by at most `radians`.
    pub(crate) fn turn(&mut self, way: Vec2, radians: f32) {
        if way != Vec2::ZERO {
            let turn = self.heading.angle_between(way).clamp(-radians, radians);
            self.heading = Vec2::from_angle(turn).rotate(self.heading).normalize();
        }
    }

    pub(crate) fn face(&mut self, point: Vec2) {
        self.turn(point - self.position, PI);
    }

    /// Turns to the player, as fast as a creature on its feet does in one step.
    pub(crate) fn watch_player(&mut self, scene: &Scene) {
        self.turn(self.to_player(scene), 6.0 * DT);
    }

    /// Takes a step towards `goal` round the ruins. True once within `gap` of it.
    pub(crate) fn walk_to(&mut self, goal: Vec2, gap: f32, speed: f32, map: &Map) -> bool {
        let way = map.way(self.position, goal).unwrap_or(goal) - self.position;
        self.turn(way, 8.0 * DT);
        let arrived = self.position.distance(goal) <= gap;
        if !arrived {
            self.shift(way.normalize_or_zero() * speed * DT, map);
        }
        arrived
    }

    /// Takes a step towards the player, or to where it can see the player from.
    pub(crate) fn follow_player(&mut self, gap: f32, speed: f32, scene: &Scene) {
        let gap = if self.has_view(scene) { gap } else { 0.0 };
        self.walk_to(scene.player.position, gap, speed, &scene.map);
    }

    /// Begins an errand, which fails at once if there is nowhere to go.
    pub(crate) fn set_out(&mut self, goal: Option<Vec2>) {
        self.errand = goal.map(|goal| (goal, PATIENCE));
        if goal.is_none() {
            self.feel(Stimulus::Blocked);
        }
    }

    /// Drops its errand, and any news of it, which would be taken for news of the next.
    pub(crate) fn halt(&mut self) {
        self.errand = None;
        self.inbox
            .retain(|it| !matches!(it, Stimulus::Arrived | Stimulus::Blocked));
    }

    /// Takes a step on its errand. False if it has none.
    pub(crate) fn run_errand(&mut self, speed: f32, map: &Map) -> bool {
        let Some((goal, left)) = self.errand.take() else {
            return false;
        };
        if self.walk_to(goal, 0.4, speed, map) {
            self.feel(Stimulus::Arrived);
        } else if left <= 0.0 {
            self.feel(Stimulus::Blocked);
        } else {
            self.errand = Some((goal, left - DT));
        }
        true
    }

    /// Takes a step along a diamond round its home.
    pub(crate) fn patrol(&mut self, speed: f32, map: &Map) {
        if self.walk_to(self.home + self.corner, 1.0, speed, map) {
            self.corner = self.corner.perp();
        }
    }

    /// The ground that a blow of its would cover.
    pub fn blow(&self) -> Sweep {
        Sweep {
            from: self.position,
            reach: self.heading * (0.5 + self.kind.radius() * 2.7),
            spread: 1.1,
            stimulus: None,
        }
    }

    /// Hurts the player if just ahead.
    pub(crate) fn strike(&self, damage: i32, scene: &mut Scene) {
        scene.attack(self.blow(), damage);
    }

    /// Sends a missile as far as `flight` reaches.
    pub(crate) fn launch(&self, missile: Missile, flight: Vec2, scene: &mut Scene) {
        let heading = flight.try_normalize().unwrap_or(self.heading);
        scene.shots.push(Shot {
            missile,
            position: self.position + heading * self.kind.radius(),
            heading,
            range: flight.length() - self.kind.radius(),
        });
    }

    /// Sends a missile at the player, and on beyond.
    pub(crate) fn shoot(&self, missile: Missile, scene: &mut Scene) {
        let flight = self.to_player(scene).normalize_or_zero() * 12.0;
        self.launch(missile, flight, scene);
    }
}
