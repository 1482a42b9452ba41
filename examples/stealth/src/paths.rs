//! Walks the guards around walls, on a mesh of `vleue_navigator`.

use bevy::prelude::*;
use bt_bevy::prelude::*;
use vleue_navigator::NavMesh;

use crate::METER;

/// How far a guard keeps from a wall.
const WALL_CLEARANCE: f32 = 0.35 * METER;
/// A guard turns this many radians a second.
const TURNING: f32 = 7.0;

#[derive(Resource)]
pub struct Paths(NavMesh);

impl Paths {
    pub fn around(size: Vec2, walls: impl Iterator<Item = Rect>) -> Self {
        let corners = |Rect { min, max }| vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
        let edge = corners(Rect::from_center_size(Vec2::ZERO, size).inflate(-WALL_CLEARANCE));
        let mut mesh = NavMesh::from_edge_and_obstacles(
            edge,
            walls
                .map(|wall| corners(wall.inflate(WALL_CLEARANCE)))
                .collect(),
        );
        // A noise or the player may be closer to a wall than the mesh is.
        mesh.set_search_delta(METER / 4.0);
        mesh.set_search_steps(8);
        Self(mesh)
    }

    pub fn nearest(&self, point: Vec2) -> Option<Vec2> {
        Some(self.0.get().get_closest_point(point)?.position())
    }

    fn next_corner(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let corners = self.0.path(from, to)?.path;
        Some(
            corners
                .into_iter()
                .find(|corner| corner.distance(from) > 0.5)
                .unwrap_or(from),
        )
    }
}

pub fn follow(mut guards: Query<(&mut Mover, &mut Transform)>, paths: Res<Paths>, time: Res<Time>) {
    for (mut mover, mut transform) in &mut guards {
        let Some(to) = mover.destination() else {
            continue;
        };
        let here = transform.translation.xy();
        match paths.next_corner(here, Vec3::from(to.position).xy()) {
            None => mover.fail(),
            Some(corner) if corner == here => mover.arrive(),
            Some(corner) => {
                let step = here.move_towards(corner, to.speed * time.delta_secs());
                let ahead = Quat::from_rotation_z((corner - here).to_angle());
                transform.translation = step.extend(transform.translation.z);
                transform.rotation = transform
                    .rotation
                    .rotate_towards(ahead, TURNING * time.delta_secs());
            }
        }
    }
}
