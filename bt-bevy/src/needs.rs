//! What a context needs of an entity, and the messages about what is wrong with that.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::component::{ComponentId, Components};
use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::{Context, Host};

/// All the components that an agent is lent.
pub(crate) type Lent<C> = (<C as Context>::Own, <<C as Context>::Host as Host>::Own);

/// An entity does not tick without these components.
pub(crate) struct Required<C>(pub(crate) Vec<ComponentId>, PhantomData<fn(C)>);

impl<C: Context> FromWorld for Required<C> {
    fn from_world(world: &mut World) -> Self {
        let query = world.query::<Lent<C>>();
        Self(
            query.component_access().required().iter().collect(),
            PhantomData,
        )
    }
}

#[derive(SystemParam)]
pub(crate) struct Needs<'w, 's, C: Context> {
    required: Local<'s, Required<C>>,
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    components: &'w Components,
}

impl<C: Context> Needs<'_, '_, C> {
    /// Says which components an entity with the tree `T` lacks.
    pub(crate) fn unmet<T>(&self, entity: Entity) -> String {
        let location = self.entities.get_spawned(entity).ok();
        let archetype = location.map(|location| &self.archetypes[location.archetype_id]);
        let lacking = (self.required.0.iter())
            .filter(|&&id| archetype.is_some_and(|archetype| !archetype.contains(id)));
        let names: Vec<_> = lacking
            .filter_map(|&id| Some(format!("`{}`", self.components.get_name(id)?)))
            .collect();
        // Without its `debug` feature, Bevy gives every type the same placeholder in angle brackets.
        let has_names = !names.iter().any(|name| name.starts_with("`<"));
        let lacking = if has_names && !names.is_empty() {
            names.join(" and ")
        } else {
            let (own, host) = (type_name::<C::Own>(), type_name::<C::Host>());
            format!(
                "a component of `{own}` or of the host `{host}` (Bevy's `debug` feature tells which)"
            )
        };
        let (tree, context) = (type_name::<T>(), type_name::<C>());
        format!(
            "entity {entity} has the tree `{tree}` but lacks {lacking}, which `{context}` needs"
        )
    }
}
