//! The Grunt in a `Brain`, used in three ways.

use bevy::prelude::*;
use fsm_bevy::{Brain, ClipLengths, FsmPlugin, FsmSystems};

use crate::contender::{Contender, Executor};
use crate::engine::{Act, Tell};
use crate::game::{self, Body, Level, Part};
use crate::grunt::{Event, Grunt};
use crate::script::{clip_length, started};

/// As a horde is driven, and as the peers are.
pub fn by_messages(count: usize, executor: Executor) -> Box<dyn Contender> {
    contender(game::with_messages(), count, executor)
}

/// Each event is triggered, and each action observed.
pub fn by_observers(count: usize, executor: Executor) -> Box<dyn Contender> {
    let tell = |level: Res<Level>, mut commands: Commands| {
        level.tells().for_each(|tell| commands.trigger(tell));
    };
    let act = |act: On<Act>, mut bodies: Query<&mut Body>| -> Result {
        bodies.get_mut(act.entity)?.act(act.action);
        Ok(())
    };
    let mut app = game::with_senses();
    app.add_systems(FixedUpdate, tell.in_set(Part::Sense))
        .add_observer(act);
    contender(app, count, executor)
}

/// By messages, but it times the clips itself, where all the others are told of their ends.
pub fn with_clip_lengths(count: usize, executor: Executor) -> Box<dyn Contender> {
    let tell = |level: Res<Level>, mut tells: MessageWriter<Tell>| {
        tells.write_batch((level.tells()).filter(|it| !matches!(it.event, Event::AnimEnd(_))));
    };
    let systems = (tell.in_set(Part::Sense), game::act.in_set(Part::Act));
    let mut app = game::with_senses();
    app.insert_resource(ClipLengths::<Grunt>::new(clip_length))
        .add_systems(FixedUpdate, systems);
    contender(app, count, executor)
}

fn contender(mut app: App, count: usize, executor: Executor) -> Box<dyn Contender> {
    app.add_plugins(FsmPlugin::<Grunt>::new())
        .configure_sets(FixedUpdate, FsmSystems::Think.in_set(Part::Think));
    let brain = Brain::new(started());
    let state = |world: &World, enemy| {
        let brain = world.get::<Brain<Grunt>>(enemy);
        brain.expect("it has a brain").state()
    };
    game::start(
        app,
        count,
        executor,
        |it| _ = it.insert(brain.clone()),
        state,
    )
}
