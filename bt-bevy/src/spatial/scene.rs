//! Looks for entities by name and tag.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bt_core::host::Pattern;
use bt_spatial::Point;

use super::grids::Grids;
use super::index::{Index, Tags};
use super::noises::Noises;
use super::places::Places;
use crate::object_of;

#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    pub(super) places: Places<'w, 's>,
    pub(super) noises: Res<'w, Noises>,
    pub(super) grids: Grids<'w, 's>,
    names: Res<'w, Index<Name>>,
    tags: Res<'w, Index<Tags>>,
    children: Query<'w, 's, &'static Children>,
}

impl Scene<'_, '_> {
    pub(super) fn waypoint(&self, route: &str, index: usize) -> Option<Vec3> {
        let routes = self.names.exactly(route);
        let (_, waypoints) = routes
            .filter_map(|route| Some((object_of(route), self.children.get(route).ok()?)))
            .min_by_key(|&(id, _)| id)?;
        waypoints
            .iter()
            .filter_map(|waypoint| self.places.position_of(waypoint))
            .nth(index)
    }

    /// Lists the entities that match, and that are somewhere.
    pub(super) fn matches(&self, pattern: Pattern<'_>, points: &mut Vec<Point>) {
        let add = |entity| {
            if let Some(position) = self.places.position_of(entity)
                && position.is_finite()
            {
                let (id, position) = (object_of(entity), position.into());
                points.push(Point { id, position });
            }
        };
        match pattern {
            Pattern::Name(name) => self.names.exactly(name).for_each(add),
            Pattern::Prefix(start) => self.names.starting_with(start).for_each(add),
            Pattern::Tag(tag) => self.tags.exactly(tag).for_each(add),
            _ => {}
        }
    }
}
