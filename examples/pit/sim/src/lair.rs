//! The dragon's pit: lure her into the vortex, then take the egg.

use fsm_examples::Dragon;
use fsm_examples::dragon::{Action, Event, Inputs};
use glam::Vec2;

use crate::Outcome;
use crate::body::{Body, Kind};
use crate::brain::{Brain, star};
use crate::hazard::Missile;
use crate::map::{Map, keep_off};
use crate::player::Controls;
use crate::scene::Scene;

/// The radius within which the vortex takes her. The player is too light for it.
pub const VORTEX_RADIUS: f32 = 1.4;
/// The radius of the fire round the egg.
pub const SHIELD_RADIUS: f32 = 1.3;

/// The first level.
pub struct Lair {
    /// The ground, the player and her fire.
    pub scene: Scene,
    /// Her body.
    pub dragon: Body,
    /// Her machine.
    pub brain: Box<dyn Brain>,
    /// The round that she walks.
    pub waypoints: [Vec2; 4],
    /// The index of the waypoint that she is making for.
    pub waypoint: Option<usize>,
    /// Where the trap is.
    pub vortex: Vec2,
    /// Where the egg is.
    pub egg: Vec2,
    /// Whether the egg is still ringed with fire.
    pub shielded: bool,
    /// How the level ended, once it has.
    pub outcome: Option<Outcome>,
}

impl Lair {
    /// The level at its start, with the compiled dragon.
    pub fn new(seed: u64) -> Self {
        Self::with_brain(Box::new(star(Dragon::seeded(seed))))
    }

    /// The level at its start.
    pub fn with_brain(brain: Box<dyn Brain>) -> Self {
        let map = Map::new(include_str!("../levels/lair.txt"));
        let egg = map.place(b'E');
        Self {
            dragon: Body::new(1, Kind::Dragon, egg + Vec2::new(-3.0, -2.0)),
            brain,
            waypoints: b"1234".map(|sign| map.place(sign)),
            waypoint: None,
            vortex: map.place(b'V'),
            egg,
            shielded: true,
            outcome: None,
            scene: Scene::new(map),
        }
    }

    /// Lets one step pass.
    pub fn step(&mut self, controls: Controls) {
        if self.outcome.is_some() {
            return;
        }
        self.scene.step(controls);
        self.dragon.step(&self.scene.map);
        self.run_dragon();

        let player = &mut self.scene.player;
        let to_egg = player.position.distance(self.egg);
        if self.shielded && to_egg < SHIELD_RADIUS {
            player.position = keep_off(player.position, self.egg, SHIELD_RADIUS);
            player.hurt(1);
        }
        if player.hp == 0 {
            self.outcome = Some(Outcome::Lost);
        } else if !self.shielded && to_egg < 0.7 {
            self.outcome = Some(Outcome::Won);
        }
    }

    fn run_dragon(&mut self) {
        let inputs = self.sense();
        let mut actions = Vec::new();
        let mut queue = |action| actions.push(action);

        if self.dragon.position.distance(self.vortex) < VORTEX_RADIUS {
            self.dragon.shove = self.vortex - self.dragon.position;
            self.brain.send(Event::Trapped, &inputs, &mut queue);
        }
        if let Some(index) = self.waypoint {
            let (goal, speed) = (self.waypoints[index], self.brain.mind().speed);
            if self.dragon.walk_to(goal, 0.3, speed, &self.scene.map) {
                self.brain.send(Event::Arrived, &inputs, &mut queue);
            }
        }
        self.brain.tick(&inputs, &mut queue);

        for action in actions {
            self.act(action);
        }
    }

    fn sense(&self) -> Inputs {
        let (dragon, scene) = (&self.dragon, &self.scene);
        let angle = dragon.heading.angle_between(dragon.to_player(scene));
        let way = scene.map.way(dragon.position, scene.player.position);
        Inputs {
            distance: dragon.distance_in_view(scene),
            angle: angle.to_degrees(),
            has_path: way.is_some(),
        }
    }

    fn act(&mut self, action: Action) {
        let (dragon, scene) = (&mut self.dragon, &mut self.scene);
        match action {
            Action::HeadForNearestWaypoint => {
                let distance = |&index: &usize| self.waypoints[index].distance(dragon.position);
                self.waypoint =
                    (0..self.waypoints.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            }
            Action::HeadForNextWaypoint => {
                self.waypoint = self.waypoint.map(|last| (last + 1) % self.waypoints.len());
            }
            Action::FollowPlayer { gap } => {
                self.waypoint = None;
                dragon.follow_player(gap, self.brain.mind().speed, scene);
            }
            Action::TurnToPlayer { degrees } => {
                dragon.turn(dragon.to_player(scene), degrees.to_radians());
            }
            Action::BreatheFire => {
                let reach = dragon.heading * self.brain.mind().can_attack.off;
                let waver = (scene.time * 23.0).sin() * 0.08;
                for angle in [-0.2, 0.0, 0.2] {
                    let flight = Vec2::from_angle(angle + waver).rotate(reach);
                    dragon.launch(Missile::Flame, flight, scene);
                }
            }
            Action::DropShield => self.shielded = false,
            Action::Play(clip) => dragon.play(clip.name()),
        }
    }
}
