//! The component that holds a machine.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use bevy_ecs::component::{
    ComponentCloneBehavior, ComponentId, Mutable, RequiredComponentsRegistrator, StorageType,
};
use bevy_ecs::lifecycle::ComponentHook;
use bevy_ecs::prelude::*;
use bevy_reflect::structs::DynamicStruct;
use fsm_runtime::reflect::Hosting;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Fsm;
use crate::clips::Playing;
use crate::entities::map_entities;
use crate::events::Outbox;

/// The machine `M` on an entity. It derefs to the machine's getters and setters.
///
/// A step marks it as changed only if a getter then shows something else. It is stopped when it is
/// despawned, removed or replaced by an insertion.
pub struct Brain<M: Fsm> {
    pub(crate) mind: M::Mind,
    /// Reflection lends out fields, and getters have none. It lasts until the mind may change.
    view: OnceLock<Box<DynamicStruct>>,
}

impl<M: Fsm> Brain<M> {
    /// A brain that carries on from where the machine is.
    pub fn new(machine: M) -> Self {
        Self::of_mind(machine.into_mind())
    }

    /// Has `fsm studio` watch this enemy. Without the feature `dev`, it does nothing.
    pub fn watch_in_studio(&mut self) {
        #[cfg(feature = "dev")]
        M::mind_mut(&mut self.mind).watch_in_studio();
    }

    fn of_mind(mind: M::Mind) -> Self {
        let view = OnceLock::new();
        Self { mind, view }
    }

    pub(crate) fn view(&self) -> &DynamicStruct {
        self.view.get_or_init(|| Box::new(M::view(&self.mind)))
    }

    pub(crate) fn view_mut(&mut self) -> &mut DynamicStruct {
        self.view();
        self.view.get_mut().expect("it has just been made")
    }

    #[inline]
    pub(crate) fn has_view(&mut self) -> bool {
        self.view.get_mut().is_some()
    }

    /// Takes on what was written through reflection.
    #[cold]
    fn drop_view(&mut self) {
        if let Some(view) = self.view.take() {
            M::apply_view(&mut self.mind, &view);
        }
    }

    /// Runs a step. True if that, or an edit through reflection, has changed what a getter shows.
    #[inline]
    pub(crate) fn step(&mut self, step: impl FnOnce(&mut M::Mind)) -> bool {
        let before = self.mind.clone();
        step(self);
        !M::shows_the_same(&before, &self.mind)
    }
}

impl<M: Fsm> Component for Brain<M> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        M::require_inputs(required);
        if !M::CLIPS.is_empty() {
            required.register_required(Playing::<M>::default);
        }
    }

    fn on_add() -> Option<ComponentHook> {
        Some(|world, _| {
            if !world.contains_resource::<Outbox<M>>() {
                bevy_utils::once!(log::error!(
                    "a `Brain<{0}>` will not think: the app has no `FsmPlugin<{0}>`",
                    M::NAME
                ));
            }
        })
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }

    fn map_entities<E: EntityMapper>(this: &mut Self, mapper: &mut E) {
        let mind: &mut M::Mind = this;
        mind.edit_hosts(&mut |host| M::reflect_host(host, &mut |it| map_entities(it, mapper)));
    }
}

impl<M: Fsm> Deref for Brain<M> {
    type Target = M::Mind;

    #[inline]
    fn deref(&self) -> &M::Mind {
        &self.mind
    }
}

impl<M: Fsm> DerefMut for Brain<M> {
    #[inline]
    fn deref_mut(&mut self) -> &mut M::Mind {
        if self.has_view() {
            self.drop_view();
        }
        &mut self.mind
    }
}

impl<M: Fsm> From<M> for Brain<M> {
    fn from(machine: M) -> Self {
        Self::new(machine)
    }
}

impl<M: Fsm + Default> Default for Brain<M> {
    fn default() -> Self {
        Self::new(M::default())
    }
}

impl<M: Fsm> Clone for Brain<M> {
    fn clone(&self) -> Self {
        let mut mind = self.mind.clone();
        if let Some(view) = self.view.get() {
            M::apply_view(&mut mind, view);
        }
        Self::of_mind(mind)
    }
}

impl<M: Fsm> fmt::Debug for Brain<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Brain").field(&self.mind).finish()
    }
}

impl<M: Fsm> Serialize for Brain<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The clone has what was written through reflection.
        self.clone().mind.serialize(serializer)
    }
}

impl<'de, M: Fsm> Deserialize<'de> for Brain<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self::of_mind)
    }
}
