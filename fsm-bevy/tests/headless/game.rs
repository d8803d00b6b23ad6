//! An app in which each update is one fixed step, and the ways that the tests reach into it.

use std::mem;
use std::time::Duration;

use bevy::app::{Plugins, TaskPoolOptions};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use fsm_bevy::prelude::*;
use fsm_bevy::{Fsm, Studio};

pub const STEP: Duration = Duration::from_millis(100);

#[derive(Deref, DerefMut)]
pub struct Game(App);

/// What the systems and observers of a test have noted.
#[derive(Resource, Deref, DerefMut)]
pub struct Notes<T: Send + Sync + 'static>(Vec<T>);

impl Game {
    /// One that has started, and takes its first step at the next update.
    pub fn new<Marker>(plugins: impl Plugins<Marker>) -> Self {
        // Several threads, on any computer.
        let task_pool_options = TaskPoolOptions::with_num_threads(6);
        let mut app = App::new();
        app.add_plugins(MinimalPlugins.set(TaskPoolPlugin { task_pool_options }))
            .insert_resource(Studio::Off)
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .add_plugins(plugins);
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    /// One with the plugin of a machine without queries, which notes its actions.
    pub fn of<M: Fsm>() -> Self
    where
        FsmPlugin<M>: Plugin,
    {
        Self::new((FsmPlugin::<M>::new(), note_acts::<M>))
    }

    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn brain<M: Fsm>(&self, entity: Entity) -> &Brain<M> {
        self.get(entity)
    }

    pub fn tell<M: Fsm>(&mut self, entity: Entity, event: M::Event) {
        self.world_mut().trigger(Tell::<M>::new(entity, event));
    }

    /// What has been noted since the last call.
    pub fn notes<T: Send + Sync + 'static>(&mut self) -> Vec<T> {
        mem::take(&mut self.world_mut().resource_mut::<Notes<T>>().0)
    }

    /// The actions that have been read as messages since the last call.
    pub fn acts<M: Fsm>(&mut self) -> Vec<(Entity, M::Action)> {
        let acts = self.notes::<Act<M>>().into_iter();
        acts.map(|act| (act.entity, act.action)).collect()
    }

    /// Steps until another thread has made something true.
    #[cfg(feature = "dev")]
    #[track_caller]
    pub fn step_until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = std::time::Instant::now();
        while !holds(self) {
            assert!(start.elapsed().as_secs() < 120, "it never came true");
            std::thread::sleep(Duration::from_millis(10));
            self.update();
        }
    }
}

/// A plugin that makes room for notes of a type.
pub fn notes<T: Send + Sync + 'static>(app: &mut App) {
    app.insert_resource(Notes::<T>(Vec::new()));
}

/// A plugin that notes each message of an action.
pub fn note_acts<M: Fsm>(app: &mut App) {
    let note = |mut acts: MessageReader<Act<M>>, mut notes: ResMut<Notes<Act<M>>>| {
        notes.extend(acts.read());
    };
    app.add_plugins(notes::<Act<M>>)
        .add_systems(FixedUpdate, note.in_set(FsmSystems::Act));
}

/// A plugin that notes, after each step, the entities that pass a filter.
pub fn note_entities<F: bevy::ecs::query::QueryFilter + 'static>(app: &mut App) {
    let note = |found: Query<Entity, F>, mut notes: ResMut<Notes<Entity>>| notes.extend(found);
    app.add_plugins(notes::<Entity>)
        .add_systems(FixedUpdate, note.in_set(FsmSystems::Act));
}
