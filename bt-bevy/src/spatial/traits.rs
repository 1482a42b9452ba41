//! bt-core's host traits, for an agent in a scene.

use bt_core::ObjectId;
use bt_core::host::{
    Body, Destination, Facing, Find, Hearing, Locate, MoveToken, Navigate, NoiseSearch,
    ObjectSearch, Pattern, Progress, Ray, Sight, Turn, Waypoints,
};

use super::Space;
use crate::{Agent, Context, entity_of, object_of};

impl<C: Context<Host: Space>> Body for Agent<'_, '_, '_, C> {
    fn id(&self) -> ObjectId {
        object_of(self.entity)
    }

    #[inline]
    fn position(&self) -> [f32; 3] {
        let (transform, parent, ..) = self.body;
        let places = &self.scene.places;
        places.ground().to_tree(places.position(transform, parent))
    }
}

impl<C: Context<Host: Space>> Facing for Agent<'_, '_, '_, C> {
    fn yaw(&self) -> f32 {
        let (transform, parent, mover, _) = &self.body;
        let current = || self.scene.places.yaw(transform, *parent);
        mover.turn.unwrap_or_else(current)
    }
}

impl<C: Context<Host: Space>> Turn for Agent<'_, '_, '_, C> {
    fn set_yaw(&mut self, yaw: f32) {
        let (_, _, mover, _) = &mut self.body;
        if yaw.is_finite() {
            mover.turn = Some(yaw);
        }
    }
}

impl<C: Context<Host: Space>> Locate for Agent<'_, '_, '_, C> {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        let places = &self.scene.places;
        Some(
            places
                .ground()
                .to_tree(places.position_of(entity_of(object)?)?),
        )
    }
}

impl<C: Context<Host: Space>> Find for Agent<'_, '_, '_, C> {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        #[cfg(feature = "gizmos")]
        if let Some((senses, angle)) = self.scene.senses.as_ref().zip(search.field_of_view()) {
            senses.note(self.entity, |sensed| {
                sensed.cone = Some((search.range(), angle));
            });
        }
        let (.., has_children) = self.body;
        self.cache
            .offer(self.scene, self.entity, has_children, search);
    }

    #[inline]
    fn __neighbor(&mut self, pattern: Pattern<'_>) -> Option<(ObjectId, [f32; 3])> {
        // The nearest match may be an entity that the agent carries.
        let (.., false) = self.body else { return None };
        let neighbor = self.cache.neighbor(self.scene, self.entity, pattern)?;
        Some((neighbor.id, neighbor.position))
    }
}

impl<C: Context<Host: Space>> Sight for Agent<'_, '_, '_, C> {
    fn is_clear(&mut self, mut ray: Ray) -> bool {
        let ground = self.scene.places.ground();
        [ray.from, ray.to] = [ray.from, ray.to].map(|end| ground.to_world(end).into());
        C::is_clear(self, ray)
    }
}

impl<C: Context<Host: Space>> Hearing for Agent<'_, '_, '_, C> {
    fn noises(&mut self, search: &mut NoiseSearch) {
        #[cfg(feature = "gizmos")]
        if let Some(senses) = &self.scene.senses {
            senses.note(self.entity, |sensed| {
                sensed.hearing = Some(search.__hearing());
            });
        }
        self.scene.state.noises.offer(search, self.position());
        *self.private.noises = search.__unheard().max(*self.private.noises);
    }
}

impl<C: Context<Host: Space>> Waypoints for Agent<'_, '_, '_, C> {
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        Some(
            self.scene
                .places
                .ground()
                .to_tree(self.scene.waypoint(route, index)?),
        )
    }
}

impl<C: Context<Host: Space>> Navigate for Agent<'_, '_, '_, C> {
    fn set_destination(&mut self, to: Destination) -> MoveToken {
        let ground = self.scene.places.ground();
        let [speed, stop_distance] =
            [to.speed, to.stop_distance].map(|meters| meters * ground.meter());
        let destination =
            Destination::new(ground.to_world(to.position).into(), speed, stop_distance);
        let (_, _, mover, _) = &mut self.body;
        mover.take_over(self.tree);
        mover.go(destination)
    }

    fn latest_move(&self) -> MoveToken {
        let (_, _, mover, _) = &self.body;
        mover.token
    }

    fn progress(&mut self) -> Progress {
        let (places, (transform, parent, mover, _)) = (&self.scene.places, &mut self.body);
        super::mover::progress(mover, places.position(transform, *parent), places.ground())
    }

    fn stop(&mut self) {
        let (_, _, mover, _) = &mut self.body;
        mover.take_over(self.tree);
        mover.stop();
    }

    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        let ground = self.scene.places.ground();
        let point = C::reachable_point(self, ground.to_world(center), radius * ground.meter())?;
        Some(ground.to_tree(point))
    }
}
