//! Where entities are in the world.
//!
//! `GlobalTransform` is a frame behind, and at the origin on an entity just spawned, so this
//! follows the parents itself.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};

use super::ground::{Ground, Spatial2d};
use crate::unfiltered::Unfiltered;

/// This limit ends the walk up through parents that form a loop, which Bevy allows.
const MAX_DEPTH: usize = 256;

#[derive(SystemParam)]
pub struct Places<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    /// This query includes disabled ancestors, since disabling an entity neither disables nor moves
    /// its children.
    ancestors: Unfiltered<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>)>,
    flat: Option<Res<'w, Spatial2d>>,
}

impl Places<'_, '_> {
    #[inline]
    pub(super) fn ground(&self) -> Ground {
        Ground(self.flat.as_deref().copied())
    }

    #[inline]
    pub(super) fn position_of(&self, entity: Entity) -> Option<Vec3> {
        let (transform, parent) = self.transforms.get(entity).ok()?;
        Some(self.position(transform, parent))
    }

    #[inline]
    pub(super) fn position(&self, transform: &Transform, parent: Option<&ChildOf>) -> Vec3 {
        let local = transform.translation;
        parent.map_or(local, |parent| self.out_of(parent, local))
    }

    fn out_of(&self, parent: &ChildOf, local: Vec3) -> Vec3 {
        self.ancestors(Some(parent))
            .fold(local, |point, ancestor| *ancestor * point)
    }

    pub(super) fn yaw(&self, transform: &Transform, parent: Option<&ChildOf>) -> f32 {
        let own = transform.rotation * self.ground().forward();
        self.ground().yaw_along(
            self.ancestors(parent)
                .fold(own, |forward, up| up.rotation * (up.scale * forward)),
        )
    }

    /// Returns the transform from a child's coordinates to the world's.
    pub(super) fn space_of(&self, parent: &ChildOf) -> GlobalTransform {
        self.ancestors(Some(parent))
            .fold(GlobalTransform::IDENTITY, |inner, &ancestor| {
                GlobalTransform::from(ancestor) * inner
            })
    }

    pub(super) fn descends_from(&self, entity: Entity, ancestor: Entity) -> bool {
        let parent_of = |&child: &Entity| Some(self.ancestors.query.get(child).ok()?.1?.parent());
        let line = std::iter::successors(parent_of(&entity), parent_of);
        line.take(MAX_DEPTH).any(|parent| parent == ancestor)
    }

    fn ancestors(&self, parent: Option<&ChildOf>) -> impl Iterator<Item = &Transform> {
        let mut next = parent.map(ChildOf::parent);
        let climb = move || {
            let (transform, parent) = self.ancestors.query.get(next?).ok()?;
            next = parent.map(ChildOf::parent);
            transform
        };
        std::iter::from_fn(climb).take(MAX_DEPTH)
    }
}
