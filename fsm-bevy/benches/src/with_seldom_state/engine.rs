//! The older Bevy that seldom_state needs.

use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ExecutorKind;
use old_ecs as bevy_ecs;
pub use {old_app as app, old_ecs as ecs, old_time as time};

use crate::grunt::{Action, Event, Inputs};

#[derive(Message)]
pub struct Tell {
    pub entity: Entity,
    pub event: Event,
}

#[derive(Message)]
pub struct Act {
    pub entity: Entity,
    pub action: Action,
}

impl Component for Inputs {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

pub fn use_one_thread(schedule: &mut Schedule) {
    schedule.set_executor_kind(ExecutorKind::SingleThreaded);
}
