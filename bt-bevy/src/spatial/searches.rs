//! Answers the searches of a batch of agents.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bt_core::host::ObjectSearch;

use super::grids::{Matches, Quarry};
use super::scene::Scene;
use crate::{entity_of, object_of};

/// Bounds the look-up when each agent has a pattern of its own.
const KEPT: usize = 16;

/// The agent that searches.
#[derive(Clone, Copy)]
pub(super) struct Seeker {
    pub(super) entity: Entity,
    pub(super) position: [f32; 3],
    pub(super) has_children: bool,
}

/// What a batch has searched for lately, so that its agents need no lock.
#[derive(Default)]
pub struct Searches(Vec<Recent>);

struct Recent {
    quarry: Quarry,
    matches: Arc<Matches>,
    /// How many of the matches have looked for their own nearest neighbor.
    askers: usize,
}

impl Drop for Recent {
    fn drop(&mut self) {
        self.matches.note_askers(self.askers);
    }
}

impl Searches {
    #[inline]
    pub(super) fn offer(
        &mut self,
        scene: &Scene<'_, '_>,
        seeker: Seeker,
        search: &mut ObjectSearch<'_>,
    ) {
        let known = self.0.iter().position(|it| it.quarry.is_of(search));
        let place = known.unwrap_or_else(|| self.fetch(scene, search));
        let recent = &mut self.0[place];
        let id = object_of(seeker.entity);
        if seeker.wants_neighbor(search)
            && let Some(neighbor) = recent.matches.neighbors.of(id)
        {
            recent.askers += 1;
            search.offer(id, seeker.position);
            search.offer(neighbor.id, neighbor.position);
        } else {
            recent.search(scene, seeker, search);
        }
    }

    #[cold]
    fn fetch(&mut self, scene: &Scene<'_, '_>, search: &ObjectSearch<'_>) -> usize {
        let quarry = Quarry::of(search);
        let matches = (scene.grids).get(&quarry, |points| scene.matches(search.pattern(), points));
        self.0.truncate(KEPT - 1);
        self.0.push(Recent {
            quarry,
            matches,
            askers: 0,
        });
        self.0.len() - 1
    }
}

impl Recent {
    #[inline(never)]
    fn search(&mut self, scene: &Scene<'_, '_>, seeker: Seeker, search: &mut ObjectSearch<'_>) {
        let (own_id, wants_neighbor) = (object_of(seeker.entity), seeker.wants_neighbor(search));
        let may_carry = seeker.has_children && search.wants_nearest();
        let is_carried =
            |id| entity_of(id).is_some_and(|it| scene.places.descends_from(it, seeker.entity));
        self.matches.grid.offer(search, |id| {
            self.askers += usize::from(wants_neighbor && id == own_id);
            !(may_carry && is_carried(id))
        });
    }
}

impl Seeker {
    /// Whether the nearest match to it is the answer, if any is. A context that wraps the agent's
    /// may search from elsewhere.
    #[inline]
    #[expect(clippy::float_cmp, reason = "it is the same number or another place")]
    fn wants_neighbor(self, search: &ObjectSearch<'_>) -> bool {
        let is_near = search.wants_nearest() && search.field_of_view().is_none();
        is_near && !self.has_children && search.center() == self.position
    }
}
