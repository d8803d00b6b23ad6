//! One function that drives any machine.

use fsm_runtime::Offered;

use super::mind::{Mind, Turn};
use crate::body::{Body, Stimulus};
use crate::scene::Scene;

/// Joins a kind of machine to the game.
pub trait Wiring: Mind + Sized {
    /// Its inputs, as things stand.
    fn sense(body: &Body, scene: &Scene) -> Self::Inputs;
    /// Its event for a stimulus, if it cares.
    fn event(stimulus: Stimulus, body: &Body) -> Option<Self::Event>;
    /// Carries out one of its actions.
    fn act(enemy: &mut Enemy<Self>, action: Self::Action, scene: &mut Scene);
    /// Moves the body as its state asks, at every step.
    fn steer(&self, body: &mut Body, scene: &Scene);
}

/// A machine and its body.
pub struct Enemy<M: Mind> {
    /// What decides.
    pub machine: Offered<M>,
    /// What obeys.
    pub body: Body,
    /// What to send when the clip is over.
    pub(super) clip_end: Option<M::Event>,
}

impl<M: Mind> Enemy<M> {
    /// An enemy that has yet to take a step.
    pub fn new(machine: M, body: Body) -> Self {
        let mut machine = Offered::wrap(machine);
        machine.offer_as(format!("{:?} {}", body.kind, body.id));
        Self {
            machine,
            body,
            clip_end: None,
        }
    }
}

/// An enemy, whatever its machine.
pub trait Foe {
    /// Its body.
    fn body(&self) -> &Body;
    /// Its body, to hit or push.
    fn body_mut(&mut self) -> &mut Body;
    /// The names of its active states.
    fn states(&self) -> Vec<&'static str>;
    /// Senses, decides and acts, for one step.
    fn drive(&mut self, scene: &mut Scene);
}

impl<M: Wiring> Foe for Enemy<M> {
    fn body(&self) -> &Body {
        &self.body
    }

    fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    fn states(&self) -> Vec<&'static str> {
        self.machine.states()
    }

    fn drive(&mut self, scene: &mut Scene) {
        let Self { machine, body, .. } = self;
        body.step(&scene.map);
        let inputs = M::sense(body, scene);

        let ended = (self.clip_end).take_if(|_| body.clip_time >= clip_length(body.clip));
        let felt = std::mem::take(&mut body.inbox).into_iter();
        let felt = felt.filter_map(|stimulus| M::event(stimulus, body));
        let mut turn = Turn {
            body,
            scene,
            actions: Vec::new(),
        };
        for event in ended.into_iter().chain(felt) {
            M::send(machine, event, &inputs, &mut turn);
        }
        M::tick(machine, &inputs, &mut turn);
        let actions = turn.actions;

        machine.steer(body, scene);
        for action in actions {
            M::act(self, action, scene);
        }
    }
}

fn clip_length(clip: &str) -> f32 {
    match clip {
        "hurt" => 0.3,
        "die" => 4.0,
        _ => 0.8,
    }
}
