//! The game around the enemies' logic. It is compiled for each version of Bevy.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::engine::app::{App, FixedUpdate, TaskPoolPlugin};
use super::engine::time::{TimePlugin, TimeUpdateStrategy};
use super::engine::{Act, Tell, ecs as bevy_ecs, use_one_thread};
use crate::contender::{Contender, Executor};
use crate::grunt::{Action, Event, Inputs, State};
use crate::script::{Frame, RESTING};

/// The parts of a fixed step, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Sense,
    Think,
    Act,
}

#[derive(Resource, Default)]
pub struct Level {
    frame: Arc<Frame>,
    enemies: Vec<Entity>,
}

impl Level {
    pub fn tells(&self) -> impl Iterator<Item = Tell> {
        let tell = |&(enemy, event): &(usize, Event)| Tell {
            entity: self.enemies[enemy],
            event,
        };
        self.frame.events.iter().map(tell)
    }
}

/// An enemy's place in the script.
#[derive(Component)]
struct Number(u32);

/// A hash of all that an enemy has done.
#[derive(Component)]
pub struct Body(u64);

impl Body {
    pub fn act(&mut self, action: Action) {
        let code = match action {
            Action::Shoot => 101,
            Action::Revive => 1_009,
            Action::Play(clip) => clip as u64 + 1,
        };
        self.0 = self.0.wrapping_mul(1_000_003).wrapping_add(code);
    }
}

/// An app that writes `Inputs`, and takes one fixed step in each update.
pub fn with_senses() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Level>()
        .configure_sets(FixedUpdate, (Part::Sense, Part::Think, Part::Act).chain())
        .add_systems(FixedUpdate, sense.in_set(Part::Sense));
    app
}

/// One that also writes events and reads actions as messages.
pub fn with_messages() -> App {
    let mut app = with_senses();
    app.add_message::<Tell>().add_message::<Act>().add_systems(
        FixedUpdate,
        (tell.in_set(Part::Sense), act.in_set(Part::Act)),
    );
    app
}

fn sense(level: Res<Level>, mut enemies: Query<(&Number, &mut Inputs)>) {
    let sensed = level.frame.inputs.as_slice();
    for (number, mut inputs) in &mut enemies {
        *inputs = sensed[number.0 as usize];
    }
}

fn tell(level: Res<Level>, mut tells: MessageWriter<Tell>) {
    tells.write_batch(level.tells());
}

pub fn act(mut acts: MessageReader<Act>, mut bodies: Query<&mut Body>) -> Result {
    for act in acts.read() {
        bodies.get_mut(act.entity)?.act(act.action);
    }
    Ok(())
}

/// The game with enemies that do not think.
pub fn floor(count: usize, executor: Executor) -> Box<dyn Contender> {
    start(with_messages(), count, executor, |_| {}, |_, _| State::Idle)
}

/// Spawns the horde. `equip` gives an enemy its logic, and `state` reads that.
pub fn start(
    mut app: App,
    count: usize,
    executor: Executor,
    equip: impl Fn(&mut EntityWorldMut),
    state: fn(&World, Entity) -> State,
) -> Box<dyn Contender> {
    if executor == Executor::Single {
        let mut schedules = app.world_mut().resource_mut::<Schedules>();
        schedules.iter_mut().for_each(|it| use_one_thread(it.1));
    }
    app.finish();
    app.cleanup();
    // No time passes in the first update.
    app.update();
    let world = app.world_mut();
    let spawn = |number| {
        let mut enemy = world.spawn((Number(number as u32), Body(0), RESTING));
        equip(&mut enemy);
        enemy.id()
    };
    let enemies = (0..count).map(spawn).collect();
    world.resource_mut::<Level>().enemies = enemies;
    Box::new(Game { app, state })
}

struct Game {
    app: App,
    state: fn(&World, Entity) -> State,
}

impl Contender for Game {
    fn update(&mut self, frame: Arc<Frame>) {
        self.app.world_mut().resource_mut::<Level>().frame = frame;
        self.app.update();
    }

    fn checksum(&self) -> u64 {
        let (world, mut hasher) = (self.app.world(), DefaultHasher::new());
        for &enemy in &world.resource::<Level>().enemies {
            let body = world.get::<Body>(enemy).expect("an enemy has a body");
            (body.0, (self.state)(world, enemy) as u8).hash(&mut hasher);
        }
        hasher.finish()
    }
}
