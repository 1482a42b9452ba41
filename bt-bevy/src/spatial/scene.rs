//! Looks for entities by name and tag.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bt_core::host::Pattern;
use bt_spatial::Point;

use super::Tags;
use super::grids::Grids;
use super::index::Index;
use super::places::Places;
use crate::{BehaviorState, object_of};

/// A query iterates over about this many entities in the time that it takes to look one up.
const LOOK_UP_COST: usize = 16;

type Placed = (Entity, &'static Transform, Option<&'static ChildOf>);
type Labeled = Or<(With<Name>, With<Tags>)>;

#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    pub(super) places: Places<'w, 's>,
    pub(super) state: Res<'w, BehaviorState>,
    pub(super) grids: Grids<'w, 's>,
    #[cfg(feature = "gizmos")]
    pub(super) senses: Option<Res<'w, super::senses::Senses>>,
    names: Res<'w, Index<Name>>,
    tags: Res<'w, Index<Tags>>,
    labeled: Query<'w, 's, Placed, Labeled>,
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

    /// Lists the entities that match a pattern and have a position.
    pub(super) fn matches(&self, pattern: Pattern<'_>, points: &mut Vec<Point>) {
        let mut entities = Vec::new();
        match pattern {
            Pattern::Name(name) => entities.extend(self.names.exactly(name)),
            Pattern::Prefix(start) => entities.extend(self.names.starting_with(start)),
            Pattern::Tag(tag) => entities.extend(self.tags.exactly(tag)),
            _ => {}
        }
        let ground = self.places.ground();
        let mut add = |entity, position: Vec3| {
            if position.is_finite() {
                let (id, position) = (object_of(entity), ground.to_tree(position));
                points.push(Point { id, position });
            }
        };
        if entities.len() < LOOK_UP_COST || entities.len() * LOOK_UP_COST < self.labeled.count() {
            for entity in entities {
                if let Some(position) = self.places.position_of(entity) {
                    add(entity, position);
                }
            }
            return;
        }
        let slot = |entity: &Entity| entity.index_u32() as usize;
        let mut is_match = vec![false; entities.iter().map(slot).max().unwrap_or(0) + 1];
        for entity in &entities {
            is_match[slot(entity)] = true;
        }
        self.labeled.iter().for_each(|(entity, transform, parent)| {
            if is_match.get(slot(&entity)) == Some(&true) {
                add(entity, self.places.position(transform, parent));
            }
        });
    }
}
