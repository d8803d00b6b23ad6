//! Reflects a brain as a struct of its active states and its getters, and saves it whole.

use std::any::Any;

use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::structs::{FieldIter, Struct, StructInfo};
use bevy_reflect::utility::{GenericTypeInfoCell, GenericTypePathCell};
use bevy_reflect::{
    ApplyError, FromReflect, FromType, GetTypeRegistration, PartialReflect, Reflect,
    ReflectCloneError, ReflectDeserialize, ReflectFromPtr, ReflectFromReflect, ReflectMut,
    ReflectOwned, ReflectRef, ReflectSerialize, TypeInfo, TypePath, TypeRegistration, TypeRegistry,
    Typed,
};

use crate::{Brain, Fsm};

/// Scenes name a brain by this path, so it must stay as it is.
impl<M: Fsm> TypePath for Brain<M> {
    fn type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("fsm_bevy::Brain<{}>", M::PATH))
    }

    fn short_type_path() -> &'static str {
        static PATHS: GenericTypePathCell = GenericTypePathCell::new();
        PATHS.get_or_insert::<Self, _>(|| format!("Brain<{}>", M::NAME))
    }

    fn type_ident() -> Option<&'static str> {
        Some("Brain")
    }

    fn crate_name() -> Option<&'static str> {
        Some("fsm_bevy")
    }

    fn module_path() -> Option<&'static str> {
        Some("fsm_bevy")
    }
}

impl<M: Fsm> Typed for Brain<M> {
    fn type_info() -> &'static TypeInfo {
        static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
        INFO.get_or_insert::<Self, _>(|| {
            TypeInfo::Struct(StructInfo::new::<Self>(&M::view_fields()))
        })
    }
}

impl<M: Fsm> GetTypeRegistration for Brain<M> {
    fn get_type_registration() -> TypeRegistration {
        let mut registration = TypeRegistration::of::<Self>();
        registration.insert(<ReflectComponent as FromType<Self>>::from_type());
        registration.insert(<ReflectFromPtr as FromType<Self>>::from_type());
        registration.insert(<ReflectFromReflect as FromType<Self>>::from_type());
        registration.insert(<ReflectSerialize as FromType<Self>>::from_type());
        registration.insert(<ReflectDeserialize as FromType<Self>>::from_type());
        registration
    }

    fn register_type_dependencies(registry: &mut TypeRegistry) {
        M::register_types(registry);
    }
}

/// The fields leave out timers and chance, so only a whole brain makes one.
impl<M: Fsm> FromReflect for Brain<M> {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        value.try_downcast_ref().cloned()
    }
}

impl<M: Fsm> Struct for Brain<M> {
    fn field(&self, name: &str) -> Option<&dyn PartialReflect> {
        self.view().field(name)
    }

    fn field_mut(&mut self, name: &str) -> Option<&mut dyn PartialReflect> {
        self.view_mut().field_mut(name)
    }

    fn field_at(&self, index: usize) -> Option<&dyn PartialReflect> {
        self.view().field_at(index)
    }

    fn field_at_mut(&mut self, index: usize) -> Option<&mut dyn PartialReflect> {
        self.view_mut().field_at_mut(index)
    }

    fn name_at(&self, index: usize) -> Option<&str> {
        self.view().name_at(index)
    }

    fn index_of_name(&self, name: &str) -> Option<usize> {
        self.view().index_of_name(name)
    }

    fn field_len(&self) -> usize {
        self.view().field_len()
    }

    fn iter_fields(&self) -> FieldIter<'_> {
        FieldIter::new(self)
    }
}

impl<M: Fsm> PartialReflect for Brain<M> {
    fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
        Some(Self::type_info())
    }

    fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> {
        self
    }

    fn as_partial_reflect(&self) -> &dyn PartialReflect {
        self
    }

    fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect {
        self
    }

    fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> {
        Ok(self)
    }

    fn try_as_reflect(&self) -> Option<&dyn Reflect> {
        Some(self)
    }

    fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(self)
    }

    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        match Self::from_reflect(value) {
            Some(whole) => *self = whole,
            None => self.view_mut().try_apply(value)?,
        }
        Ok(())
    }

    fn reflect_ref(&self) -> ReflectRef<'_> {
        ReflectRef::Struct(self)
    }

    fn reflect_mut(&mut self) -> ReflectMut<'_> {
        ReflectMut::Struct(self)
    }

    fn reflect_owned(self: Box<Self>) -> ReflectOwned {
        ReflectOwned::Struct(self)
    }

    fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
        Ok(Box::new(self.clone()))
    }
}

impl<M: Fsm> Reflect for Brain<M> {
    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> {
        self
    }

    fn as_reflect(&self) -> &dyn Reflect {
        self
    }

    fn as_reflect_mut(&mut self) -> &mut dyn Reflect {
        self
    }

    fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
        *self = value.take()?;
        Ok(())
    }
}
