//! A query that sees disabled entities.

use std::cell::Cell;

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemParam;

/// A query that no disabling component hides an entity from.
///
/// `Allow` must name each, and a game has its own. But Bevy applies its default filters as it builds
/// a query, and builds these fields in order, so the first lifts them and the last puts them back.
#[derive(SystemParam)]
pub struct Unfiltered<'w, 's, D: QueryData + 'static, F: QueryFilter + 'static = ()> {
    _lift: Local<'s, Lift>,
    pub(crate) query: Query<'w, 's, D, F>,
    _restore: Local<'s, Restore>,
}

thread_local! {
    static LIFTED: Cell<Option<DefaultQueryFilters>> = const { Cell::new(None) };
}

struct Lift;

impl FromWorld for Lift {
    fn from_world(world: &mut World) -> Self {
        LIFTED.set(replace_filters(world, DefaultQueryFilters::empty()));
        Self
    }
}

struct Restore;

impl FromWorld for Restore {
    fn from_world(world: &mut World) -> Self {
        if let Some(filters) = LIFTED.take() {
            replace_filters(world, filters);
        }
        Self
    }
}

fn replace_filters(world: &mut World, new: DefaultQueryFilters) -> Option<DefaultQueryFilters> {
    let mut filters = world.get_resource_mut::<DefaultQueryFilters>()?;
    Some(std::mem::replace(filters.bypass_change_detection(), new))
}
