//! Looks for entities by name and tag.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bt_core::ObjectId;
use bt_core::host::{ObjectSearch, Pattern};

use super::index::{Index, Tags};
use super::noises::Noises;
use super::places::Places;
use crate::{entity_of, object_of};

#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    pub(super) places: Places<'w, 's>,
    pub(super) noises: Res<'w, Noises>,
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

    fn matches(&self, pattern: Pattern<'_>) -> Vec<(ObjectId, Vec3)> {
        let placed = |entity| {
            let position = self.places.position_of(entity)?;
            position.is_finite().then(|| (object_of(entity), position))
        };
        let mut matches: Vec<_> = match pattern {
            Pattern::Name(name) => self.names.exactly(name).filter_map(placed).collect(),
            Pattern::Prefix(start) => self.names.starting_with(start).filter_map(placed).collect(),
            Pattern::Tag(tag) => self.tags.exactly(tag).filter_map(placed).collect(),
            _ => Vec::new(),
        };
        matches.sort_unstable_by(|(_, a), (_, b)| a.x.total_cmp(&b.x));
        matches
    }
}

/// The matches of each pattern that a batch of agents has looked for. Nothing moves while they
/// tick, so the first to look does the work for all.
#[derive(Default)]
pub struct Searches(Vec<Matches>);

struct Matches {
    /// The pattern, less its text.
    kind: Pattern<'static>,
    text: String,
    /// In order of x, so that a search need only visit the strip within its range.
    objects: Vec<(ObjectId, Vec3)>,
}

impl Searches {
    pub(super) fn offer(
        &mut self,
        scene: &Scene<'_, '_>,
        seeker: Entity,
        search: &mut ObjectSearch<'_>,
    ) {
        // Only `see` and `near` pass over descendants.
        let may_carry = !search.__wants_lowest_id() && scene.children.contains(seeker);
        let is_carried =
            |id| entity_of(id).is_some_and(|it| scene.places.descends_from(it, seeker));
        let objects = self.matches(scene, search.pattern());
        let (center, range) = (Vec3::from(search.center()), search.range());
        let first = objects.partition_point(|(_, at)| center.x - at.x > range);
        let strip = objects[first..]
            .iter()
            .take_while(|(_, at)| at.x - center.x <= range);
        for &(id, at) in strip.filter(|(_, at)| (at.z - center.z).abs() <= range) {
            if !(may_carry && is_carried(id)) {
                search.offer(id, at.into());
            }
        }
    }

    fn matches(&mut self, scene: &Scene<'_, '_>, pattern: Pattern<'_>) -> &[(ObjectId, Vec3)] {
        let (kind, text) = match pattern {
            Pattern::Name(text) => (Pattern::Name(""), text),
            Pattern::Prefix(text) => (Pattern::Prefix(""), text),
            Pattern::Tag(text) => (Pattern::Tag(""), text),
            _ => return &[],
        };
        let known = |matches: &Matches| matches.kind == kind && matches.text == text;
        let index = self.0.iter().position(known).unwrap_or_else(|| {
            self.0.push(Matches {
                kind,
                text: text.to_owned(),
                objects: scene.matches(pattern),
            });
            self.0.len() - 1
        });
        &self.0[index].objects
    }
}
