//! The plugin, and the order of a step.

use std::marker::PhantomData;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::{SystemParam, SystemParamItem};

#[cfg(feature = "animation")]
use crate::animation::{self, Animated};
use crate::clips::{self, Ends};
use crate::events::{self, Outbox};
use crate::markers::{Marker, marker};
use crate::{Act, Answered, Brain, ClipLengths, Fsm, Tell, think};

/// The parts of a step, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FsmSystems {
    /// For the game's systems that write `Inputs`.
    Sense,
    /// The machines step, markers follow, and observers hear the actions.
    Think,
    /// For the game's systems that read [`Act`] messages and getters.
    Act,
}

/// The parts of [`FsmSystems::Think`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Step,
    Show,
    Deliver,
}

const PHASES: [Phase; 3] = [Phase::Step, Phase::Show, Phase::Deliver];

/// One plugin's share of a phase. They go in the order of adding, so that a run repeats.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Turn(Phase, usize);

#[derive(Resource, Default)]
struct Plugins(usize);

/// Runs every [`Brain<M>`]. If `M` has queries, the system parameter `Q` answers them.
pub struct FsmPlugin<M, Q = ()> {
    schedule: InternedScheduleLabel,
    markers: Vec<Marker>,
    types: PhantomData<fn() -> (M, Q)>,
}

impl<M: Fsm, Q> FsmPlugin<M, Q> {
    /// One that steps in `FixedUpdate`.
    pub fn new() -> Self {
        Self {
            schedule: FixedUpdate.intern(),
            markers: Vec::new(),
            types: PhantomData,
        }
    }

    /// Steps in another schedule, by that schedule's `Time`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        Self { schedule, ..self }
    }

    /// Gives an enemy this component while a test of its getters holds, for `With` and `Added`.
    #[must_use]
    pub fn with_marker(
        mut self,
        component: impl Component + Clone,
        holds: impl Fn(&Brain<M>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.markers.push(marker(component, holds));
        self
    }

    fn add_clips(&self, app: &mut App, number: usize) {
        let has_lengths = resource_exists::<ClipLengths<M>>;
        #[cfg(not(feature = "animation"))]
        let (end, show) = (
            clips::end_by_length::<M>.run_if(has_lengths),
            clips::cue::<M>.run_if(has_lengths),
        );
        #[cfg(feature = "animation")]
        let (end, show) = (
            (
                clips::end_by_length::<M>.run_if(has_lengths),
                animation::end_by_player::<M>.run_if(not(has_lengths)),
            )
                .chain(),
            (clips::cue::<M>, animation::show::<M>)
                .chain()
                .run_if(has_lengths.or_else(any_with_component::<Animated<M>>)),
        );
        #[cfg(feature = "animation")]
        app.add_observer(animation::release::<M>);
        app.add_observer(clips::forget::<M>).add_systems(
            self.schedule,
            (
                end.before(Turn(Phase::Step, number)).in_set(Phase::Step),
                show.in_set(Turn(Phase::Show, number)),
            ),
        );
    }
}

impl<M: Fsm, Q> Default for FsmPlugin<M, Q> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M, Q> Plugin for FsmPlugin<M, Q>
where
    M: for<'w, 's> Answered<SystemParamItem<'w, 's, Q>>,
    Q: SystemParam + 'static,
{
    fn build(&self, app: &mut App) {
        let mut plugins = app.world_mut().get_resource_or_init::<Plugins>();
        plugins.0 += 1;
        let (number, schedule) = (plugins.0, self.schedule);
        for phase in PHASES {
            let turn = Turn(phase, number);
            app.configure_sets(schedule, turn.in_set(phase));
            for earlier in 1..number {
                app.configure_sets(schedule, turn.after(Turn(phase, earlier)));
            }
        }
        let think = (think::think::<M, Q>, think::report_missing_inputs::<M>);
        app.insert_resource(Outbox::<M>(Vec::new()))
            .insert_resource(Ends::<M>(Vec::new()))
            // Not `add_message`, which would drop those that wait through a pause.
            .init_resource::<Messages<Tell<M>>>()
            .add_message::<Act<M>>()
            .register_type::<Brain<M>>()
            .add_observer(events::keep_tell::<M>)
            .add_observer(think::stop::<M, Q>)
            .configure_sets(
                schedule,
                (FsmSystems::Sense, FsmSystems::Think, FsmSystems::Act).chain(),
            )
            .configure_sets(
                schedule,
                (Phase::Step, Phase::Show, Phase::Deliver)
                    .chain()
                    .in_set(FsmSystems::Think),
            )
            .add_systems(schedule, think.in_set(Turn(Phase::Step, number)))
            .add_systems(
                schedule,
                events::trigger_outbox::<M>
                    .run_if(resource_changed::<Outbox<M>>)
                    .run_if(events::is_observed::<M>)
                    .in_set(Turn(Phase::Deliver, number)),
            );
        if !M::CLIPS.is_empty() {
            self.add_clips(app, number);
        }
        self.markers.iter().for_each(|add| add(app, schedule));
        #[cfg(feature = "dev")]
        crate::dev::offer::<M>(app);
    }

    #[cfg(feature = "dev")]
    fn finish(&self, app: &mut App) {
        crate::dev::load_sources::<M>(app);
    }
}
