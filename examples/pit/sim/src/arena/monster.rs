//! The monsters, who know each other and the player by number.

use fsm_examples::Monster;
use fsm_examples::monster::{Action, Event, Game, Inputs};
use glam::Vec2;

use super::enemy::{Enemy, Wiring};
use super::mind::Turn;
use crate::body::{Body, Kind, Stimulus};
use crate::hazard::MARK_RADIUS;
use crate::scene::{PLAYER, Scene, Sweep};

/// How far from the Shaman a body can be raised.
const RITUAL_RANGE: f32 = 9.0;

/// Where a creature stands; for nobody, where the asker does.
fn place(who: Option<u32>, asker: &Body, scene: &Scene) -> Vec2 {
    match who {
        Some(PLAYER) => scene.player.position,
        _ => scene.find(who).map_or(asker.position, |it| it.position),
    }
}

impl Game for Turn<'_, Action> {
    fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    fn alive(&mut self, who: Option<u32>) -> bool {
        who == Some(PLAYER) || self.scene.find(who).is_some_and(|it| it.is_alive)
    }

    fn distance(&mut self, to: Option<u32>) -> f32 {
        place(to, self.body, self.scene).distance(self.body.position)
    }

    fn sight(&mut self, of: Option<u32>) -> bool {
        let there = place(of, self.body, self.scene);
        self.scene.map.in_view(self.body.position, there)
    }

    fn corpse(&mut self) -> Option<u32> {
        (self.scene.roster.iter())
            .filter(|it| it.kind == Kind::Ghoul && !it.is_alive)
            .map(|it| (it.id, it.position.distance(self.body.position)))
            .filter(|(_, distance)| *distance < RITUAL_RANGE)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(id, _)| id)
    }
}

impl Wiring for Monster {
    fn sense(_: &Body, _: &Scene) -> Inputs {
        Inputs {
            player: Some(PLAYER),
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<Event> {
        let by = match stimulus {
            Stimulus::Damaged(_) => Some(PLAYER),
            Stimulus::Mauled { by, .. } => Some(by),
            Stimulus::Revived => return Some(Event::Revived),
            _ => return None,
        };
        Some(Event::Hurt { hp: body.hp, by })
    }

    fn act(enemy: &mut Enemy<Self>, action: Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        let by = body.id;
        match action {
            Action::Face { whom } => body.face(place(whom, body, scene)),
            Action::Howl => scene.sweep(Sweep::around(body.position, 1.0, Stimulus::Heard)),
            Action::Claw { damage } => {
                let mut blow = body.blow();
                blow.stimulus = Some(Stimulus::Mauled { damage, by });
                scene.attack(blow, damage);
            }
            Action::Leap => body.shove = body.heading * 3.0,
            Action::Mark { whom } => body.mark = Some(place(whom, body, scene)),
            Action::Blast { damage } => {
                let blast = Stimulus::Mauled { damage, by };
                if let Some(mark) = body.mark.take() {
                    scene.attack(Sweep::around(mark, MARK_RADIUS, blast), damage);
                }
            }
            Action::Revive { whom } => scene.mail.extend(whom.map(|id| (id, Stimulus::Revived))),
            Action::Play(clip) => body.play(clip.name()),
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if self.in_hunt() {
            let goal = place(self.target(), body, scene);
            body.walk_to(goal, 1.2, self.speed(), &scene.map);
        }
    }
}
