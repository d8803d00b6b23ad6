//! The optional features of `fsm-runtime`, as a game uses them. `tests/backends` runs them on
//! random machines.

mod clips;
mod duelist;
mod edits;
mod migration;
mod mods;
mod patches;
mod queries;
mod random_patches;
mod random_sequences;
mod recording;
mod reloading;
mod reused;
mod saves;
mod sequences;
mod tracing;

use std::time::Duration;

use fsm_examples::squad;

const FRAME: Duration = Duration::from_micros(16_667);

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The actions of one tick.
fn tick<M: fsm_runtime::Machine>(
    machine: &mut M,
    dt: Duration,
    inputs: &M::Inputs,
) -> Vec<M::Action> {
    let mut actions = Vec::new();
    machine.tick(dt, inputs, |action| actions.push(action));
    actions
}

/// The actions of so many ticks of 100 ms, each with the milliseconds until it came.
fn timeline<M: fsm_runtime::Machine>(
    machine: &mut M,
    ticks: u64,
    inputs: &M::Inputs,
) -> Vec<(u64, M::Action)> {
    let mut actions = Vec::new();
    for count in 1..=ticks {
        machine.tick(millis(100), inputs, |action| {
            actions.push((count * 100, action))
        });
    }
    actions
}

fn texts(changes: &[fsm_runtime::save::Change]) -> Vec<String> {
    changes.iter().map(ToString::to_string).collect()
}

/// The actions of one send.
fn send<M: fsm_runtime::Machine>(
    machine: &mut M,
    event: M::Event,
    inputs: &M::Inputs,
) -> Vec<M::Action> {
    let mut actions = Vec::new();
    machine.send(event, inputs, |action| actions.push(action));
    actions
}

fn states(machine: &impl fsm_runtime::Machine) -> String {
    Vec::from_iter(machine.active()).join(" ")
}

/// A game whose player stands in plain view of the squad. It lists who hurls a boulder.
#[derive(Default)]
struct PlainView {
    hurlers: Vec<usize>,
}

impl squad::IndexedGame for PlainView {
    fn act(&mut self, index: usize, action: squad::Action) {
        (self.hurlers).extend((action == squad::Action::HurlBoulder).then_some(index));
    }

    fn visible(&mut self, _: usize) -> bool {
        true
    }
}

impl squad::Game for PlainView {
    fn act(&mut self, action: squad::Action) {
        squad::IndexedGame::act(self, 0, action);
    }

    fn visible(&mut self) -> bool {
        true
    }
}

/// What a wounded member of the squad is told of a silent player.
fn squad_inputs(distance: f32) -> squad::Inputs {
    squad::Inputs {
        distance,
        wounded: true,
        noise: 0.0,
    }
}
