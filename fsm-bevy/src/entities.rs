//! Finds the entities in a value, for scenes and clones to remap.

use bevy_ecs::prelude::*;
use bevy_reflect::{PartialReflect, ReflectMut};

/// Maps every entity inside a value. A machine's values are `Copy`, so none holds a collection.
pub fn map_entities(value: &mut dyn PartialReflect, mapper: &mut impl EntityMapper) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = mapper.get_mapped(*entity);
        return;
    }
    for index in 0.. {
        let field = match value.reflect_mut() {
            ReflectMut::Struct(it) => it.field_at_mut(index),
            ReflectMut::TupleStruct(it) => it.field_mut(index),
            ReflectMut::Tuple(it) => it.field_mut(index),
            ReflectMut::Array(it) => it.get_mut(index),
            ReflectMut::Enum(it) => it.field_at_mut(index),
            _ => None,
        };
        let Some(field) = field else { return };
        map_entities(field, mapper);
    }
}
