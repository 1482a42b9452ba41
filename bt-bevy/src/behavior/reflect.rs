//! `Reflect` for a `Behavior`. An inspector sees four fields, while a scene copies the whole agent,
//! running state included. A derive can do only one or the other.

use std::any::Any;

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{ReflectComponent, ReflectComponentFns};
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::prelude::*;
use bevy_reflect::structs::{FieldIter, StructInfo};
use bevy_reflect::utility::GenericTypeInfoCell;
use bevy_reflect::{
    ApplyError, GetTypeRegistration, NamedField, ReflectCloneError, ReflectFromPtr, ReflectMut,
    ReflectOwned, ReflectRef, Reflectable, TypeInfo, TypeRegistration, TypeRegistry, Typed,
};
use bt_core::{Status, Tree};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Behavior;
use crate::Mover;
use crate::random::AgentRng;

const FIELDS: [&str; 4] = ["enabled", "interval", "status", "tree"];

impl<T: Tree + Reflectable + FromReflect + Clone> Struct for Behavior<T> {
    fn field(&self, name: &str) -> Option<&dyn PartialReflect> {
        self.field_at(self.index_of_name(name)?)
    }

    fn field_mut(&mut self, name: &str) -> Option<&mut dyn PartialReflect> {
        self.field_at_mut(self.index_of_name(name)?)
    }

    fn field_at(&self, index: usize) -> Option<&dyn PartialReflect> {
        let (enabled, interval, status, tree) = self.runner.__fields();
        let fields: [&dyn PartialReflect; _] = [enabled, interval, status, tree];
        fields.into_iter().nth(index)
    }

    fn field_at_mut(&mut self, index: usize) -> Option<&mut dyn PartialReflect> {
        // The caller may be about to switch it off.
        self.stopping |= self.is_enabled();
        let (enabled, interval, status, tree) = self.runner_mut().__fields_mut();
        let fields: [&mut dyn PartialReflect; _] = [enabled, interval, status, tree];
        fields.into_iter().nth(index)
    }

    fn name_at(&self, index: usize) -> Option<&str> {
        FIELDS.get(index).copied()
    }

    fn index_of_name(&self, name: &str) -> Option<usize> {
        FIELDS.iter().position(|&field| field == name)
    }

    fn field_len(&self) -> usize {
        FIELDS.len()
    }

    fn iter_fields(&self) -> FieldIter<'_> {
        FieldIter::new(self)
    }
}

impl<T: Tree + Reflectable + FromReflect + Clone> Typed for Behavior<T> {
    fn type_info() -> &'static TypeInfo {
        static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
        INFO.get_or_insert::<Self, _>(|| {
            let [enabled, interval, status, tree] = FIELDS;
            TypeInfo::Struct(StructInfo::new::<Self>(&[
                NamedField::new::<bool>(enabled),
                NamedField::new::<f32>(interval),
                NamedField::new::<Option<Status>>(status),
                NamedField::new::<T>(tree),
            ]))
        })
    }
}

impl<T> GetTypeRegistration for Behavior<T>
where
    T: Tree + Reflectable + FromReflect + Clone + Serialize + DeserializeOwned,
{
    fn get_type_registration() -> TypeRegistration {
        let mut registration = TypeRegistration::of::<Self>();
        registration.insert(ReflectComponent::new(ReflectComponentFns {
            apply_or_insert_mapped: write_from_scene::<T>,
            ..ReflectComponentFns::new::<Self>()
        }));
        registration.register_type_data::<ReflectFromPtr, Self>();
        registration.register_type_data::<ReflectFromReflect, Self>();
        registration.register_type_data::<ReflectSerialize, Self>();
        registration.register_type_data::<ReflectDeserialize, Self>();
        registration
    }

    fn register_type_dependencies(registry: &mut TypeRegistry) {
        registry.register::<Option<Status>>();
        registry.register::<T>();
    }
}

impl<T: Tree + Reflectable + FromReflect + Clone> Behavior<T> {
    /// An agent that has never ticked is a prefab, each of whose instances needs a seed of its own.
    fn for_scene(&self) -> Self {
        let mut copy = self.clone();
        if copy.marks.has_default_seed && copy.status().is_none() {
            copy.rng = AgentRng::UNSEEDED;
        }
        copy
    }
}

/// Inserts a whole agent over a live one, where Bevy would assign it and so end no task.
fn write_from_scene<T: Tree + Reflectable + FromReflect + Clone>(
    entity: &mut EntityWorldMut,
    value: &dyn PartialReflect,
    registry: &TypeRegistry,
    mut mapper: &mut dyn EntityMapper,
    hooks: RelationshipHookMode,
) {
    let Some(mut behavior) = value.try_downcast_ref().map(Behavior::<T>::for_scene) else {
        let write_fields = ReflectComponentFns::new::<Behavior<T>>().apply_or_insert_mapped;
        return write_fields(entity, value, registry, mapper, hooks);
    };
    Component::map_entities(&mut behavior, &mut mapper);
    // The scene may have written its `Mover` already, which the old tree's abort would stop.
    let is_running = behavior.status() == Some(Status::Running);
    let written = entity
        .get_ref::<Mover>()
        .filter(|mover| is_running && mover.is_changed());
    match written.as_deref().cloned() {
        Some(mover) => entity.insert((behavior, mover)),
        None => entity.insert(behavior),
    };
}

/// From fields alone it makes an agent that has yet to start.
impl<T: Tree + Reflectable + FromReflect + Clone> FromReflect for Behavior<T> {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        value.try_downcast_ref().map(Self::for_scene).or_else(|| {
            let tree = value.reflect_ref().as_struct().ok()?.field("tree")?;
            let mut behavior = Self::new(T::from_reflect(tree)?);
            behavior.try_apply(value).ok()?;
            Some(behavior)
        })
    }
}

impl<T: Tree + Reflectable + FromReflect + Clone> PartialReflect for Behavior<T> {
    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        if let Some(whole) = value.try_downcast_ref() {
            self.clone_from(whole);
            return Ok(());
        }
        for (name, value) in value.reflect_ref().as_struct()? {
            if let Some(field) = self.field_mut(name) {
                field.try_apply(value)?;
            }
        }
        Ok(())
    }

    fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
        Ok(Box::new(self.for_scene()))
    }

    fn to_dynamic(&self) -> Result<Box<dyn PartialReflect>, ReflectCloneError> {
        Ok(Box::new(self.for_scene()))
    }

    fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
        Some(Self::type_info())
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
}

impl<T: Tree + Reflectable + FromReflect + Clone> Reflect for Behavior<T> {
    fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
        *self = value.take()?;
        Ok(())
    }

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
}
