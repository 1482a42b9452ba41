//! Entities as the objects that keys hold.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex, EntityMapper};
use bt_core::__private::{MapsField, ObjectMap};
use bt_core::ObjectId;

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
    // `Entity::to_bits` is opaque, and these go into saves and break ties.
    ObjectId(u64::from(entity.generation().to_bits()) << 32 | u64::from(entity.index_u32()))
}

/// The entity that an object stands for, which may have been despawned. `None` if no entity could
/// have that id.
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "it takes each half")]
pub fn entity_of(ObjectId(bits): ObjectId) -> Option<Entity> {
    let index = EntityIndex::from_raw_u32(bits as u32)?;
    let generation = EntityGeneration::from_bits((bits >> 32) as u32);
    Some(Entity::from_index_and_generation(index, generation))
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
