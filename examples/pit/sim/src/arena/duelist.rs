//! The Duelist, who is told when her blade lands.

use std::f32::consts::PI;

use fsm_examples::Duelist;
use fsm_examples::duelist::{Action, Event, Inputs, Stroke};

use super::enemy::{Enemy, Wiring};
use crate::DT;
use crate::body::{Body, Stimulus};
use crate::hazard::WHIRL_RADIUS;
use crate::scene::{Scene, Sweep};

impl Wiring for Duelist {
    fn sense(body: &Body, scene: &Scene) -> Inputs {
        Inputs {
            distance: body.distance(scene),
        }
    }

    fn event(stimulus: Stimulus, body: &Body) -> Option<Event> {
        match stimulus {
            Stimulus::Damaged(_) => Some(Event::Hurt { hp: body.hp }),
            Stimulus::Bashed => Some(Event::Parried),
            Stimulus::Connected => Some(Event::Connected),
            _ => None,
        }
    }

    fn act(enemy: &mut Enemy<Self>, action: Action, scene: &mut Scene) {
        let body = &mut enemy.body;
        match action {
            Action::Strike { stroke, damage } => {
                let (reach, spread) = match stroke {
                    Stroke::Cut => (body.blow().reach, body.blow().spread),
                    Stroke::Thrust => (body.heading * 4.0, 0.25),
                    Stroke::Spin => (body.heading * WHIRL_RADIUS, PI),
                };
                let sweep = Sweep {
                    reach,
                    spread,
                    ..body.blow()
                };
                if scene.attack(sweep, damage) {
                    body.feel(Stimulus::Connected);
                }
                if stroke == Stroke::Thrust {
                    body.shove = body.heading * 2.0;
                }
            }
            Action::Play(clip) => body.play(clip.name()),
        }
    }

    fn steer(&self, body: &mut Body, scene: &Scene) {
        if self.frozen() {
            // Her animation stands still with her clocks.
            body.clip_time = (body.clip_time - DT).max(0.0);
        } else if self.in_stalk() {
            body.follow_player(1.6, self.speed(), scene);
        } else if self.in_fighting() && body.clip_time < 0.25 {
            body.watch_player(scene);
        }
    }
}
