//! Events in and actions out, each as an entity event and as a message.

use std::mem;

use bevy_ecs::prelude::*;

use crate::Fsm;

/// An event for one enemy. Trigger it or write it; either way it waits for the next step.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
pub struct Tell<M: Fsm> {
    /// The enemy. If it has no `Brain<M>` by then, the event is dropped.
    pub entity: Entity,
    /// What has happened to it.
    pub event: M::Event,
}

impl<M: Fsm> Tell<M> {
    /// An event for this enemy.
    pub fn new(entity: Entity, event: M::Event) -> Self {
        Self { entity, event }
    }
}

/// What one enemy wants done. Observe it, or read it in [`FsmSystems::Act`](crate::FsmSystems::Act).
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
pub struct Act<M: Fsm> {
    /// The enemy. It is gone if the action comes from its despawn.
    pub entity: Entity,
    /// What it wants.
    pub action: M::Action,
}

/// The actions of the latest step. It is unchanged if Bevy has skipped a step, as for an empty `Single`.
#[derive(Resource)]
pub(crate) struct Outbox<M: Fsm>(pub Vec<Act<M>>);

pub(crate) fn keep_tell<M: Fsm>(tell: On<Tell<M>>, mut tells: MessageWriter<Tell<M>>) {
    tells.write(*tell.event());
}

/// A system that has the world to itself runs on the main thread, and getting there takes time.
pub(crate) fn is_observed<M: Fsm>(world: &World) -> bool {
    let key = world.event_key::<Act<M>>();
    key.is_some_and(|key| world.observers().try_get_observers(key).is_some())
}

pub(crate) fn trigger_outbox<M: Fsm>(world: &mut World) {
    let acts = mem::take(
        &mut world
            .resource_mut::<Outbox<M>>()
            .bypass_change_detection()
            .0,
    );
    trigger(world, &acts);
    world
        .resource_mut::<Outbox<M>>()
        .bypass_change_detection()
        .0 = acts;
}

pub(crate) fn deliver<M: Fsm>(world: &mut World, acts: &[Act<M>]) {
    world.write_message_batch(acts.iter().copied());
    trigger(world, acts);
}

fn trigger<M: Fsm>(world: &mut World, acts: &[Act<M>]) {
    for &act in acts {
        world.trigger(act);
        // What an observer commands is done before the next hears anything.
        world.flush();
    }
}
