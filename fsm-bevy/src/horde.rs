//! Ticks Bevy's tables through `tick_all`.

use std::slice;
use std::time::Duration;

use bevy_ecs::change_detection::{ContiguousComponentTicksMut, ContiguousMut, Tick};
use bevy_ecs::prelude::*;
use bevy_tasks::ComputeTaskPool;

use crate::machine::Asker;
use crate::{Act, Answered, Brain, Fsm};

/// How many machines are put side by side for `tick_all`. They fit the fastest cache.
const BATCH: usize = 1024;
/// Fewer enemies are done before another thread would wake.
const FEWEST_FOR_A_TASK: usize = 16_384;

/// Some rows of a table.
pub struct Batch<'a, M: Fsm> {
    entities: &'a [Entity],
    brains: &'a mut [Brain<M>],
    inputs: &'a [M::Inputs],
    changed: &'a mut [Tick],
    now: Tick,
}

/// The enemies that have one set of components.
pub(crate) struct Table<'a, M: Fsm> {
    entities: &'a [Entity],
    brains: &'a mut [Brain<M>],
    inputs: &'a [M::Inputs],
    ticks: ContiguousComponentTicksMut<'a>,
}

impl<'a, M: Fsm> Table<'a, M> {
    pub fn new(
        (entities, brains, inputs): (&'a [Entity], ContiguousMut<'a, Brain<M>>, &'a [M::Inputs]),
    ) -> Self {
        let (brains, ticks) = ContiguousMut::bypass_change_detection_split(brains);
        Self {
            entities,
            brains,
            inputs,
            ticks,
        }
    }

    pub fn batches(&mut self) -> impl Iterator<Item = Batch<'_, M>> {
        let now = self.ticks.this_run();
        let read = self.entities.chunks(BATCH).zip(self.inputs.chunks(BATCH));
        let written =
            (self.brains.chunks_mut(BATCH)).zip(self.ticks.changed_mut().chunks_mut(BATCH));
        read.zip(written)
            .map(move |((entities, inputs), (brains, changed))| Batch {
                entities,
                brains,
                inputs,
                changed,
                now,
            })
    }
}

impl<M: Fsm> Batch<'_, M> {
    /// Ticks copies, which `tick_all` needs side by side, and compares each with its original.
    #[cfg(not(feature = "dev"))]
    fn tick<P>(
        &mut self,
        dt: Duration,
        param: &mut P,
        acts: &mut Vec<Act<M>>,
        copies: &mut Vec<M::Mind>,
    ) where
        M: Answered<P>,
    {
        let Self {
            entities,
            brains,
            inputs,
            changed,
            now,
        } = self;
        if let Some(first) = brains.first() {
            copies.resize(brains.len(), first.mind.clone());
        }
        for (row, (brain, copy)) in brains.iter_mut().zip(&mut *copies).enumerate() {
            if brain.has_view() && take_view(brain) {
                changed[row] = *now;
            }
            *copy = brain.mind.clone();
        }
        let asker = &mut Asker {
            param,
            entities,
            acts,
        };
        M::tick_all(copies, dt, inputs, asker);
        // Listed without a branch, since who has changed cannot be predicted.
        let (mut suspects, mut count) = ([0_u16; BATCH], 0);
        for (row, (brain, copy)) in brains.iter_mut().zip(&mut *copies).enumerate() {
            suspects[count % BATCH] = row as u16;
            count += usize::from(!M::holds_the_same(&brain.mind, copy));
            // A swap of slices goes word by word, and an assignment field by field.
            slice::from_mut(&mut brain.mind).swap_with_slice(slice::from_mut(copy));
        }
        for row in suspects[..count].iter().map(|&row| usize::from(row)) {
            if !M::shows_the_same(&copies[row], &brains[row].mind) {
                changed[row] = *now;
            }
        }
    }

    /// Ticks each in its place: to the studio, a copy would be another enemy.
    #[cfg(feature = "dev")]
    fn tick<P>(&mut self, dt: Duration, param: &mut P, acts: &mut Vec<Act<M>>, _: &mut Vec<M::Mind>)
    where
        M: Answered<P>,
    {
        for (row, brain) in self.brains.iter_mut().enumerate() {
            let (entities, inputs) = (&self.entities[row..=row], &self.inputs[row..=row]);
            let asker = &mut Asker {
                param,
                entities,
                acts,
            };
            if brain.step(|mind| M::tick_all(slice::from_mut(mind), dt, inputs, asker)) {
                self.changed[row] = self.now;
            }
        }
    }
}

/// Takes on what was written through reflection. True if a getter then shows something else.
#[cfg(not(feature = "dev"))]
#[cold]
fn take_view<M: Fsm>(brain: &mut Brain<M>) -> bool {
    brain.step(|_| {})
}

/// Ticks the batches on this thread, since answers may depend on what was asked before.
pub fn tick_in_turn<M: Answered<P>, P>(
    batches: &mut [Batch<M>],
    dt: Duration,
    param: &mut P,
    acts: &mut Vec<Act<M>>,
) {
    let mut copies = Vec::new();
    for batch in batches {
        batch.tick(dt, param, acts, &mut copies);
    }
}

/// Shares the batches among the threads of the task pool. The actions come as they would from one.
pub fn tick_in_parallel<M: Answered<()>>(
    batches: &mut [Batch<M>],
    dt: Duration,
    (): &mut (),
    acts: &mut Vec<Act<M>>,
) {
    let pool = ComputeTaskPool::try_get();
    let enemies: usize = batches.iter().map(|it| it.brains.len()).sum();
    let tasks = pool
        .map_or(1, |it| it.thread_num() + 1)
        .min(enemies / FEWEST_FOR_A_TASK);
    let Some(pool) = pool.filter(|_| tasks > 1) else {
        return tick_in_turn(batches, dt, &mut (), acts);
    };
    let mut shares = batches.chunks_mut(batches.len().div_ceil(tasks));
    let first = shares.next().unwrap_or_default();
    // A scope gives its results in the order of spawning.
    let later = pool.scope(|scope| {
        for share in shares {
            scope.spawn(async move {
                let mut acts = Vec::new();
                tick_in_turn(share, dt, &mut (), &mut acts);
                acts
            });
        }
        tick_in_turn(first, dt, &mut (), acts);
    });
    later.iter().for_each(|it| acts.extend_from_slice(it));
}
