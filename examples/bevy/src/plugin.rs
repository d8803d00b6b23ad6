//! All that joins any machine to Bevy. Copy this file into a game.

use std::marker::PhantomData;
use std::time::Duration;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_time::{Time, Timer, TimerMode};
use fsm_runtime::Machine;

/// A machine that is a component, beside its inputs.
pub trait Brain:
    Machine<Inputs: Component, Event: Send + Sync, Action: Send + Sync>
    + Component<Mutability = Mutable>
{
}

impl<M> Brain for M where
    M: Machine<Inputs: Component, Event: Send + Sync, Action: Send + Sync>
        + Component<Mutability = Mutable>
{
}

/// The phases of a fixed step, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ai {
    /// The game's systems update each `Inputs`.
    Sense,
    /// The machines step.
    Think,
    /// The game's systems read each [`Act`].
    Act,
}

/// An event for one enemy.
#[derive(Message)]
pub struct Tell<M: Brain>(pub Entity, pub M::Event);

/// What one enemy wants done.
#[derive(Message)]
pub struct Act<M: Brain>(pub Entity, pub M::Action);

/// The end of the current clip, while it is still to come.
#[derive(Component)]
pub struct ClipEnd<M: Brain>(Option<(Timer, M::Event)>);

impl<M: Brain> ClipEnd<M> {
    /// For a clip that loops, or none.
    pub const NEVER: Self = Self(None);

    /// For a clip that starts now.
    pub fn after(length: Duration, end: M::Event) -> Self {
        Self(Some((Timer::new(length, TimerMode::Once), end)))
    }
}

/// Runs every machine of the type `M`.
pub struct BrainPlugin<M>(PhantomData<M>);

impl<M> Default for BrainPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Brain> Plugin for BrainPlugin<M> {
    fn build(&self, app: &mut App) {
        // Ends go first, or one could cut short a clip that an event has just restarted.
        let systems = (end_clips::<M>, think::<M>).chain().in_set(Ai::Think);
        app.add_message::<Tell<M>>()
            .add_message::<Act<M>>()
            .register_required_components_with::<M, ClipEnd<M>>(|| ClipEnd::NEVER)
            .configure_sets(FixedUpdate, (Ai::Sense, Ai::Think, Ai::Act).chain())
            .add_systems(FixedUpdate, systems);
    }
}

fn end_clips<M: Brain>(
    time: Res<Time>,
    mut enemies: Query<(Entity, &mut M, &M::Inputs, &mut ClipEnd<M>)>,
    mut acts: MessageWriter<Act<M>>,
) {
    for (enemy, mut machine, inputs, mut clip) in &mut enemies {
        if let Some((timer, end)) = &mut clip.0
            && timer.tick(time.delta()).just_finished()
        {
            machine.send(*end, inputs, |action| _ = acts.write(Act(enemy, action)));
        }
    }
}

fn think<M: Brain>(
    time: Res<Time>,
    mut enemies: Query<(Entity, &mut M, &M::Inputs)>,
    mut tells: MessageReader<Tell<M>>,
    mut acts: MessageWriter<Act<M>>,
) -> Result {
    for &Tell(enemy, event) in tells.read() {
        // It may have been despawned since.
        if let Ok((_, mut machine, inputs)) = enemies.get_mut(enemy) {
            machine.send(event, inputs, |action| _ = acts.write(Act(enemy, action)));
        }
    }
    // Each of Bevy's tables is three slices, which is just what `tick_all` takes.
    for (entities, mut machines, inputs) in enemies.contiguous_iter_mut()? {
        M::tick_all(&mut machines, time.delta(), inputs, |index, action| {
            acts.write(Act(entities[index], action));
        });
    }
    Ok(())
}
