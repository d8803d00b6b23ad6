//! The systems that step machines.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use bevy_time::Time;

use crate::clips::Ends;
use crate::events::{Outbox, deliver};
use crate::horde::Table;
use crate::machine::{Asker, Step};
use crate::{Act, Answered, Brain, Fsm, Tell};

type Enemies<'w, 's, M, F = ()> =
    Query<'w, 's, (Entity, &'static mut Brain<M>, &'static <M as Fsm>::Inputs), F>;

/// Sends the ends of clips and then the events, and ticks.
pub(crate) fn think<M, Q>(
    time: Res<Time>,
    mut enemies: Enemies<M>,
    mut ends: ResMut<Ends<M>>,
    mut tells: ResMut<Messages<Tell<M>>>,
    mut outbox: ResMut<Outbox<M>>,
    mut messages: MessageWriter<Act<M>>,
    mut param: StaticSystemParam<Q>,
) -> Result
where
    M: for<'w, 's> Answered<SystemParamItem<'w, 's, Q>>,
    Q: SystemParam + 'static,
{
    let (param, acts) = (&mut *param, &mut outbox.0);
    acts.clear();
    // Ends go first, or one could cut short a clip that an event has just played again.
    for ends in ends.0.chunk_by(|left, right| left.0 == right.0) {
        let first = acts.len();
        for &(entity, clip) in ends {
            let is_replay = |act: &Act<M>| M::clip_played_by(act.action) == Some(clip);
            if !acts[first..].iter().any(is_replay) {
                step(
                    &mut enemies,
                    entity,
                    Step::Send(M::end_of(clip)),
                    param,
                    acts,
                );
            }
        }
    }
    ends.0.clear();
    for Tell { entity, event } in tells.drain() {
        step(&mut enemies, entity, Step::Send(event), param, acts);
    }
    let mut tables = Vec::from_iter(enemies.contiguous_iter_mut()?.map(Table::new));
    let mut batches = Vec::from_iter(tables.iter_mut().flat_map(Table::batches));
    M::tick_horde(&mut batches, time.delta(), param, acts);
    messages.write_batch(acts.iter().copied());
    Ok(())
}

/// Runs the `exit` blocks of a brain that is about to go, while its queries can still find it.
pub(crate) fn stop<M, Q>(
    discard: On<Discard, Brain<M>>,
    mut enemies: Enemies<M, Allow<Disabled>>,
    mut param: StaticSystemParam<Q>,
    mut commands: Commands,
) where
    M: for<'w, 's> Answered<SystemParamItem<'w, 's, Q>>,
    Q: SystemParam + 'static,
{
    let mut acts = Vec::new();
    step(
        &mut enemies,
        discard.entity,
        Step::Stop,
        &mut *param,
        &mut acts,
    );
    if !acts.is_empty() {
        commands.queue(move |world: &mut World| deliver(world, &acts));
    }
}

fn step<M: Answered<P>, P>(
    enemies: &mut Enemies<M, impl QueryFilter>,
    entity: Entity,
    step: Step<M::Event>,
    param: &mut P,
    acts: &mut Vec<Act<M>>,
) {
    let Ok((_, mut brain, inputs)) = enemies.get_mut(entity) else {
        return;
    };
    let entities = &[entity];
    let asker = &mut Asker {
        param,
        entities,
        acts,
    };
    if (brain.bypass_change_detection()).step(|mind| M::step(mind, step, inputs, asker)) {
        brain.set_changed();
    }
}

type Senseless<M> = (With<Brain<M>>, Without<<M as Fsm>::Inputs>);

/// Says, once, that a brain cannot think for want of inputs.
pub(crate) fn report_missing_inputs<M: Fsm>(
    senseless: Query<Entity, Senseless<M>>,
    mut has_reported: Local<bool>,
) {
    if let Some(entity) = senseless.iter().next().filter(|_| !*has_reported) {
        *has_reported = true;
        log::error!(
            "the `Brain<{}>` of {entity} will not think: spawn its `Inputs` too, or give each input a default",
            M::NAME
        );
    }
}
