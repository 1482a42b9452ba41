//! Entities as the objects that keys hold.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity::{Entity, EntityMapper};
use bt_core::__private::{MapsField, ObjectMap};
use bt_core::{AsKey, ObjectId};

/// The object by which trees know an entity.
///
/// ```
/// use bt_bevy::{entity_of, object_of};
///
/// let entity = bevy_ecs::world::World::new().spawn_empty().id();
/// assert_eq!(entity_of(object_of(entity)), Some(entity));
/// ```
#[inline]
#[must_use]
pub fn object_of(entity: Entity) -> ObjectId {
    entity.to_stored()
}

/// The entity that an object stands for, which may have been despawned. `None` if no entity could
/// have that id.
#[must_use]
pub fn entity_of(object: ObjectId) -> Option<Entity> {
    Entity::from_stored(object)
}

pub(crate) fn map_object(object: ObjectId, mapper: &mut impl EntityMapper) -> ObjectId {
    entity_of(object).map_or(object, |entity| object_of(mapper.get_mapped(entity)))
}

/// Shows bt-core's map to a field as one of Bevy's mappers.
pub struct FieldMapper<'a>(ObjectMap<'a>);

impl EntityMapper for FieldMapper<'_> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        entity_of((self.0.0)(object_of(source))).unwrap_or(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

impl<Field: MapEntities> MapsField<FieldMapper<'static>, Field> for ObjectMap<'_> {
    fn map_field(self, field: &mut Field) {
        field.map_entities(&mut FieldMapper(self));
    }
}
