//! The soldiers: the places that they ask for, and the slots that they share.

use fsm_examples::Soldier;
use fsm_examples::soldier::{Action, Event, Game, Goal, Inputs};
use glam::Vec2;

use super::enemy::{Enemy, Wiring};
use super::mind::Turn;
use crate::body::{Body, Stimulus};
use crate::hazard::{Missile, Pool};
use crate::map::middle;
use crate::scene::{Scene, Sweep};

const GRENADE_RADIUS: f32 = 1.6;
/// How far a soldier will run for cover.
const COVER_RANGE: f32 = 6.0;

impl Game for Turn<'_, Action> {
    fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    fn visible(&mut self) -> bool {
        self.body.has_view(self.scene)
    }

    fn take_slot(&mut self) -> bool {
        let slots = &mut self.scene.free_slots;
        slots.checked_sub(1).map(|left| *slots = left).is_some()
    }
}

impl Wiring for Soldier {
    fn sense(body: &Body, scene: &Scene) -> Inputs {
        Inputs {
            distance: body.distance(scene),
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<Event> {
        match stimulus {
            Stimulus::Damaged(_) | Stimulus::Bashed => Some(Event::Hurt { hp: body.hp }),
            Stimulus::Called(_) => Some(Event::Alerted),
            Stimulus::Warned => Some(Event::Danger),
            Stimulus::Arrived => Some(Event::Arrived),
            Stimulus::Blocked => Some(Event::Failed),
            _ => None,
        }
    }

    fn act(enemy: &mut Enemy<Self>, action: Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        match action {
            Action::Go { to } => body.set_out(place(to, body, scene)),
            Action::Halt => body.halt(),
            Action::Shout => {
                let call = Stimulus::Called(body.position);
                scene.sweep(Sweep::around(body.position, 14.0, call));
            }
            Action::Shoot => body.shoot(Missile::Bullet, scene),
            Action::ThrowGrenade => {
                let position = scene.player.position;
                scene.sweep(Sweep::around(
                    position,
                    GRENADE_RADIUS + 0.5,
                    Stimulus::Warned,
                ));
                scene.pools.push(Pool {
                    position,
                    radius: GRENADE_RADIUS,
                    fuse: 1.2,
                    life: 0.2,
                    damage: 2,
                });
            }
            Action::Kick => body.strike(1, scene),
            Action::FreeSlot => scene.free_slots += 1,
            Action::Play(clip) => {
                body.play(clip.name());
                enemy.clip_end = (!clip.is_looping()).then_some(Event::AnimEnd(clip));
            }
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        let is_on_errand = body.run_errand(self.speed(), &scene.map);
        if !is_on_errand && self.in_alive() && !self.in_watch() {
            body.watch_player(scene);
        }
    }
}

/// Where a goal lies, if there is such a place.
fn place(goal: Goal, body: &Body, scene: &Scene) -> Option<Vec2> {
    let (map, player) = (&scene.map, scene.player.position);
    let is_open = |at: &Vec2| !map.tile_at(*at).bars_enemies();
    let away = -body.to_player(scene).normalize_or_zero();
    let distance = |at: &Vec2| at.distance(body.position);
    match goal {
        Goal::Player => Some(player),
        Goal::Post => Some(body.home),
        Goal::Away => Some(body.position + away * 3.5).filter(is_open),
        Goal::Flank => {
            let side = if body.id.is_multiple_of(2) { 0.7 } else { -0.7 };
            Some(player + Vec2::from_angle(side).rotate(away) * 5.0).filter(is_open)
        }
        Goal::Cover => (map.cells().map(middle))
            .filter(|at| distance(at) < COVER_RANGE && is_open(at) && !map.in_view(*at, player))
            .min_by(|a, b| distance(a).total_cmp(&distance(b))),
    }
}
