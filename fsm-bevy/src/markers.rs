//! Components that an enemy has while something holds of its brain.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;

use crate::plugin::Phase;
use crate::{Brain, Fsm};

/// Adds the systems of one marker.
pub(crate) type Marker = Box<dyn Fn(&mut App, InternedScheduleLabel) + Send + Sync>;

type Candidates<'w, 's, M, C> =
    Query<'w, 's, (Entity, &'static Brain<M>, Has<C>), Changed<Brain<M>>>;

pub(crate) fn marker<M: Fsm, C: Component + Clone>(
    marker: C,
    holds: impl Fn(&Brain<M>) -> bool + Send + Sync + 'static,
) -> Marker {
    let holds = Arc::new(holds);
    Box::new(move |app, schedule| {
        let (marker, holds) = (marker.clone(), holds.clone());
        let mark = move |enemies: Candidates<M, C>, mut commands: Commands| {
            for (entity, brain, is_marked) in enemies {
                match (holds(brain), is_marked) {
                    (true, false) => _ = commands.entity(entity).try_insert(marker.clone()),
                    (false, true) => _ = commands.entity(entity).try_remove::<C>(),
                    _ => {}
                }
            }
        };
        app.add_systems(schedule, mark.in_set(Phase::Show))
            .add_observer(|remove: On<Remove, Brain<M>>, mut commands: Commands| {
                commands.entity(remove.entity).try_remove::<C>();
            });
    })
}
