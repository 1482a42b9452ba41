//! Lines of sight, by parry3d.

use parry3d::math::{Pose, Rot3, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Cuboid;

use crate::Obstacle;

/// The obstacles as solids.
pub(crate) struct Walls {
    solids: Vec<(Pose, Cuboid)>,
    hierarchy: Bvh,
}

impl Walls {
    pub(crate) fn new(obstacles: &[Obstacle]) -> Self {
        let solids: Vec<_> = obstacles.iter().map(solid).collect();
        let bounds = solids.iter().map(|(pose, cuboid)| cuboid.aabb(pose));
        let hierarchy = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        Self { solids, hierarchy }
    }

    pub(crate) fn is_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        if !(to - from).is_finite() {
            return false;
        }
        // The direction is the whole way, so the ray ends at time 1.
        let ray = Ray::new(from, to - from);
        !self
            .hierarchy
            .leaves(|node| node.aabb().intersects_local_ray(&ray, 1.0))
            .map(|leaf| &self.solids[leaf as usize])
            .any(|(pose, cuboid)| cuboid.intersects_ray(pose, &ray, 1.0))
    }
}

fn solid(obstacle: &Obstacle) -> (Pose, Cuboid) {
    let half = Vec3::from(obstacle.size) / 2.0;
    let center = Vec3::from(obstacle.position) + Vec3::Y * half.y;
    let turn = Rot3::from_rotation_y(obstacle.facing.to_radians());
    (Pose::from_parts(center, turn), Cuboid::new(half))
}
