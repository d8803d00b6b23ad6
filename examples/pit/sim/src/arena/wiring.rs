//! What the simpler machines' inputs, queries, events and actions mean in this game.

use std::f32::consts::TAU;

use fsm_examples::{Boss, Grunt, Guard, Platformer, Squad, Turret};
use fsm_examples::{boss, grunt, guard, platformer, squad, turret};
use glam::Vec2;

use super::enemy::{Enemy, Wiring};
use super::mind::Turn;
use crate::DT;
use crate::body::{Body, Stimulus};
use crate::hazard::{Missile, Pool};
use crate::scene::{Scene, Sweep};

impl Wiring for Grunt {
    fn sense(body: &Body, scene: &Scene) -> grunt::Inputs {
        grunt::Inputs {
            sees: body.distance(scene) < 8.0 && body.has_view(scene),
            distance: body.distance(scene),
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<grunt::Event> {
        matches!(stimulus, Stimulus::Damaged(_)).then_some(grunt::Event::Damaged { hp: body.hp })
    }

    fn act(enemy: &mut Enemy<Self>, action: grunt::Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        match action {
            grunt::Action::Shoot => body.shoot(Missile::Bullet, scene),
            grunt::Action::Revive => (body.position, body.hp) = (body.home, body.kind.max_hp()),
            grunt::Action::Play(clip) => {
                body.play(clip.name());
                enemy.clip_end = (!clip.is_looping()).then_some(grunt::Event::AnimEnd(clip));
            }
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        match self.state() {
            grunt::State::Patrol => body.patrol(self.speed(), &scene.map),
            grunt::State::Approach => body.follow_player(1.0, self.speed(), scene),
            grunt::State::Attack => body.watch_player(scene),
            _ => {}
        }
    }
}

impl Wiring for Guard {
    fn sense(body: &Body, scene: &Scene) -> guard::Inputs {
        guard::Inputs {
            distance: body.distance(scene),
            dx: body.heading.x,
            dy: -body.heading.y,
        }
    }

    fn event(stimulus: Stimulus, _: &Body) -> Option<guard::Event> {
        (stimulus == Stimulus::Touched).then_some(guard::Event::Contact)
    }

    fn act(enemy: &mut Enemy<Self>, action: guard::Action, scene: &mut Scene) {
        match action {
            guard::Action::Strike { facing } => {
                scene.player.hurt(1);
                scene.player.heading = match facing {
                    guard::PlayerFacing::Up => Vec2::NEG_Y,
                    guard::PlayerFacing::Down => Vec2::Y,
                    guard::PlayerFacing::Sideways => Vec2::X * -enemy.body.heading.x.signum(),
                };
            }
            guard::Action::Play(clip) => enemy.body.play(clip.name()),
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        match self.movement() {
            guard::Movement::Patrol => body.patrol(self.speed(), &scene.map),
            guard::Movement::Chase => body.follow_player(0.5, self.speed(), scene),
        }
    }
}

impl turret::Game for Turn<'_, turret::Action> {
    fn act(&mut self, action: turret::Action) {
        self.actions.push(action);
    }

    fn visible(&mut self) -> bool {
        self.body.has_view(self.scene)
    }
}

impl Wiring for Turret {
    fn sense(body: &Body, scene: &Scene) -> turret::Inputs {
        turret::Inputs {
            distance: body.distance(scene),
        }
    }

    fn event(_: Stimulus, _: &Body) -> Option<turret::Event> {
        None
    }

    fn act(enemy: &mut Enemy<Self>, action: turret::Action, scene: &mut Scene) {
        match action {
            turret::Action::Fire => enemy.body.shoot(Missile::Bullet, scene),
            turret::Action::Play(clip) => enemy.body.play(clip.name()),
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if self.in_range() {
            body.watch_player(scene);
        }
    }
}

impl platformer::Game for Turn<'_, platformer::Action> {
    fn act(&mut self, action: platformer::Action) {
        self.actions.push(action);
    }

    fn visible(&mut self) -> bool {
        self.body.has_view(self.scene)
    }

    fn at_edge(&mut self) -> bool {
        let Self { body, scene, .. } = self;
        scene.map.view(body.position, body.heading, 1.0) < 1.0
    }
}

impl Wiring for Platformer {
    fn sense(body: &Body, scene: &Scene) -> platformer::Inputs {
        let is_behind = body.heading.dot(body.to_player(scene)) < 0.0;
        platformer::Inputs {
            distance: if is_behind {
                f32::INFINITY
            } else {
                body.distance(scene)
            },
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<platformer::Event> {
        matches!(stimulus, Stimulus::Damaged(_) | Stimulus::Bashed)
            .then_some(platformer::Event::Damaged { hp: body.hp })
    }

    fn act(enemy: &mut Enemy<Self>, action: platformer::Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        match action {
            platformer::Action::Turn => body.heading = -body.heading,
            platformer::Action::Strike => body.strike(1, scene),
            platformer::Action::LeapBack => body.shove = body.heading * -4.0,
            platformer::Action::Shoot => body.shoot(Missile::Arrow, scene),
            platformer::Action::Play(clip) => {
                body.play(clip.name());
                enemy.clip_end = (!clip.is_looping()).then_some(platformer::Event::AnimEnd(clip));
            }
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if body.flash > 0.0 {
            // A blow from behind spins it round.
            body.face(scene.player.position);
        } else if self.in_player_detected() {
            body.watch_player(scene);
        }
        body.shift(body.heading * self.speed() * DT, &scene.map);
    }
}

impl squad::Game for Turn<'_, squad::Action> {
    fn act(&mut self, action: squad::Action) {
        self.actions.push(action);
    }

    fn visible(&mut self) -> bool {
        self.body.has_view(self.scene)
    }
}

impl Wiring for Squad {
    fn sense(body: &Body, scene: &Scene) -> squad::Inputs {
        let distance = body.distance(scene);
        squad::Inputs {
            distance,
            noise: scene.player.loudness * (1.0 - distance / 14.0).max(0.0),
            wounded: body.hp < body.kind.max_hp(),
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<squad::Event> {
        match stimulus {
            Stimulus::Damaged(_) => Some(squad::Event::Damaged { hp: body.hp }),
            Stimulus::Bashed => Some(squad::Event::Bash),
            Stimulus::Called(_) => Some(squad::Event::Call),
            Stimulus::Healed => Some(squad::Event::Healed),
            _ => None,
        }
    }

    fn act(enemy: &mut Enemy<Self>, action: squad::Action, scene: &mut Scene) {
        let (body, speed) = (&mut enemy.body, enemy.machine.speed());
        match action {
            squad::Action::Patrol => body.patrol(speed, &scene.map),
            squad::Action::Chase { gap } => body.follow_player(gap, speed, scene),
            squad::Action::Flock => _ = body.walk_to(body.rally, 1.6, speed, &scene.map),
            squad::Action::Focus => body.focused = true,
            squad::Action::DropFocus => body.focused = false,
            squad::Action::Slash => body.strike(1, scene),
            squad::Action::ThrowFireball => {
                body.launch(Missile::Fireball, body.to_player(scene), scene);
            }
            squad::Action::HurlBoulder => body.shoot(Missile::Boulder, scene),
            squad::Action::CallAllies => {
                scene.sweep(Sweep::around(
                    body.position,
                    14.0,
                    Stimulus::Called(body.position),
                ));
            }
            squad::Action::HealAllies => {
                scene.sweep(Sweep::around(body.position, 3.0, Stimulus::Healed))
            }
            squad::Action::Play(clip) => {
                body.play(clip.name());
                enemy.clip_end = (!clip.is_looping()).then_some(squad::Event::AnimEnd(clip));
            }
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if body.focused {
            body.watch_player(scene);
        }
    }
}

impl Wiring for Boss {
    fn sense(body: &Body, scene: &Scene) -> boss::Inputs {
        boss::Inputs {
            distance: body.distance(scene),
            health: body.hp as f32 / body.kind.max_hp() as f32,
        }
    }

    fn event(_: Stimulus, _: &Body) -> Option<boss::Event> {
        None
    }

    fn act(enemy: &mut Enemy<Self>, action: boss::Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        match action {
            boss::Action::BeginPhase { number } => scene.announce(format!("Phase {number}")),
            boss::Action::Slash => body.strike(2, scene),
            boss::Action::Leap => {
                body.shove = body.to_player(scene);
                scene.pools.push(Pool {
                    position: scene.player.position,
                    radius: 1.6,
                    fuse: 0.7,
                    life: 0.2,
                    damage: 2,
                });
            }
            boss::Action::Volley => {
                for index in 0..9 {
                    let angle = scene.time + TAU * index as f32 / 9.0;
                    body.launch(Missile::Orb, Vec2::from_angle(angle) * 10.0, scene);
                }
            }
            boss::Action::Play(clip) => body.play(clip.name()),
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if self.in_stalk() {
            body.follow_player(2.0, self.speed(), scene);
        }
    }
}
