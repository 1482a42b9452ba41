//! bt-core's host traits, for an agent in a scene.

use bt_core::ObjectId;
use bt_core::host::{
    Body, Destination, Facing, Find, Hearing, Locate, MoveToken, Navigate, NoiseSearch,
    ObjectSearch, Progress, Ray, Sight, Turn, Waypoints,
};

use super::searches::Seeker;
use crate::{Agent, Context, Spatial, entity_of, object_of};

impl<C: Context<Host = Spatial>> Body for Agent<'_, '_, '_, C> {
    fn id(&self) -> ObjectId {
        object_of(self.entity)
    }

    #[inline]
    fn position(&self) -> [f32; 3] {
        let (transform, parent, ..) = self.body;
        self.scene.places.position(transform, parent).into()
    }
}

impl<C: Context<Host = Spatial>> Facing for Agent<'_, '_, '_, C> {
    fn yaw(&self) -> f32 {
        let (transform, parent, mover, _) = &self.body;
        let current = || self.scene.places.yaw(transform, *parent);
        mover.turn.unwrap_or_else(current)
    }
}

impl<C: Context<Host = Spatial>> Turn for Agent<'_, '_, '_, C> {
    fn set_yaw(&mut self, yaw: f32) {
        let (_, _, mover, _) = &mut self.body;
        if yaw.is_finite() {
            mover.turn = Some(yaw);
        }
    }
}

impl<C: Context<Host = Spatial>> Locate for Agent<'_, '_, '_, C> {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        Some(self.scene.places.position_of(entity_of(object)?)?.into())
    }
}

impl<C: Context<Host = Spatial>> Find for Agent<'_, '_, '_, C> {
    #[inline]
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        let (.., has_children) = self.body;
        let seeker = Seeker {
            entity: self.entity,
            position: self.position(),
            has_children,
        };
        self.cache.offer(self.scene, seeker, search);
    }
}

impl<C: Context<Host = Spatial>> Sight for Agent<'_, '_, '_, C> {
    fn is_clear(&mut self, ray: Ray) -> bool {
        C::is_clear(self, ray)
    }
}

impl<C: Context<Host = Spatial>> Hearing for Agent<'_, '_, '_, C> {
    fn noises(&mut self, search: &mut NoiseSearch) {
        self.scene.noises.offer(search, self.position());
    }
}

impl<C: Context<Host = Spatial>> Waypoints for Agent<'_, '_, '_, C> {
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        self.scene.waypoint(route, index).map(Into::into)
    }
}

impl<C: Context<Host = Spatial>> Navigate for Agent<'_, '_, '_, C> {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        let (_, _, mover, _) = &mut self.body;
        mover.take_over(self.tree);
        mover.go(destination)
    }

    fn latest_move(&self) -> MoveToken {
        let (_, _, mover, _) = &self.body;
        mover.token
    }

    fn progress(&mut self) -> Progress {
        let position = self.position().into();
        let (_, _, mover, _) = &mut self.body;
        super::mover::progress(mover, position)
    }

    fn stop(&mut self) {
        let (_, _, mover, _) = &mut self.body;
        mover.take_over(self.tree);
        mover.stop();
    }

    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        C::reachable_point(self, center.into(), radius).map(Into::into)
    }
}
