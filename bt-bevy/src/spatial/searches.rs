//! Answers the searches of a batch of agents.

use std::mem::take;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bt_core::host::{ObjectSearch, Pattern};
use bt_spatial::Point;

use super::grids::{Matches, SearchKey};
use super::scene::Scene;
use crate::{entity_of, object_of};

/// A batch remembers at most this many searches, which bounds the look-up when each agent has a
/// pattern of its own.
const KEPT: usize = 16;

/// This cache holds a batch's recent searches, so that its agents need no lock.
#[derive(Default)]
pub struct Searches(Vec<Recent>);

struct Recent {
    key: SearchKey,
    matches: Arc<Matches>,
    /// How many of the matches have looked for their own nearest neighbor.
    askers: usize,
    /// This is set if `neighbor` had no answer for the agent. The full search that follows then
    /// counts the agent in `askers`, if it is a match.
    unanswered: bool,
}

impl Drop for Recent {
    fn drop(&mut self) {
        self.matches.note_askers(self.askers);
    }
}

impl Searches {
    /// Returns the match that is nearest to an entity, if the entity is a match too and the
    /// neighbors have been computed ahead.
    #[inline]
    pub(super) fn neighbor(
        &mut self,
        scene: &Scene<'_, '_>,
        entity: Entity,
        pattern: Pattern<'_>,
    ) -> Option<Point> {
        let recent = self.recent(scene, pattern, true);
        let neighbor = recent.matches.neighbors.of(object_of(entity));
        recent.askers += usize::from(neighbor.is_some());
        recent.unanswered = neighbor.is_none();
        neighbor
    }

    pub(super) fn offer(
        &mut self,
        scene: &Scene<'_, '_>,
        seeker: Entity,
        has_children: bool,
        search: &mut ObjectSearch<'_>,
    ) {
        let recent = self.recent(scene, search.pattern(), search.wants_nearest());
        let asker = take(&mut recent.unanswered).then(|| object_of(seeker));
        let may_carry = has_children && search.wants_nearest();
        let is_carried =
            |id| entity_of(id).is_some_and(|found| scene.places.descends_from(found, seeker));
        recent.matches.grid.offer(search, |id| {
            recent.askers += usize::from(Some(id) == asker);
            !(may_carry && is_carried(id))
        });
    }

    #[inline]
    fn recent(
        &mut self,
        scene: &Scene<'_, '_>,
        pattern: Pattern<'_>,
        nearest: bool,
    ) -> &mut Recent {
        let known = self
            .0
            .iter()
            .position(|recent| recent.key.is_of(pattern, nearest));
        let place = known.unwrap_or_else(|| self.fetch(scene, pattern, nearest));
        &mut self.0[place]
    }

    #[cold]
    fn fetch(&mut self, scene: &Scene<'_, '_>, pattern: Pattern<'_>, nearest: bool) -> usize {
        let key = SearchKey::of(pattern, nearest);
        let matches = (scene.grids).get(&key, |points| scene.matches(pattern, points));
        self.0.truncate(KEPT - 1);
        self.0.push(Recent {
            key,
            matches,
            askers: 0,
            unanswered: false,
        });
        self.0.len() - 1
    }
}
