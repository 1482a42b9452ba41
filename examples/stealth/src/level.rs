//! The one level. Its numbers are meters from the middle.

use avian2d::prelude::*;
use bevy::prelude::*;
use bt_bevy::prelude::*;

use crate::METER;
use crate::guard::{GuardTree, Mood};

pub const SIZE: Vec2 = vec2(24.0 * METER, 14.0 * METER);
/// Each wall is given by two opposite corners.
const WALLS: [[f32; 4]; 6] = [
    [-8.0, -5.0, -7.0, 2.0],
    [-3.0, -1.0, 3.0, 1.0],
    [-3.5, 4.0, -1.5, 5.0],
    [1.0, -5.0, 3.0, -4.0],
    [7.0, -2.0, 8.0, 5.0],
    [9.5, -4.5, 10.5, -3.5],
];
const ROUTE: [[f32; 2]; 4] = [[5.0, 2.8], [-5.0, 2.8], [-5.0, -2.8], [5.0, -2.8]];
const GUARDS: [(&str, [f32; 2]); 2] = [("North guard", [2.0, 2.8]), ("South guard", [-4.0, -2.8])];

#[derive(Component)]
pub struct Wall(pub Vec2);

#[derive(Component)]
pub struct Gem;

pub fn walls() -> impl Iterator<Item = Rect> {
    let corners = WALLS
        .into_iter()
        .map(|wall| wall.map(|meters| meters * METER));
    corners.map(|[left, bottom, right, top]| Rect::new(left, bottom, right, top))
}

#[must_use]
pub fn at([x, y]: [f32; 2], layer: f32) -> Transform {
    Transform::from_xyz(x * METER, y * METER, layer)
}

pub fn spawn(mut commands: Commands) {
    for wall in walls() {
        let (collider, place) = (
            Collider::rectangle(wall.width(), wall.height()),
            wall.center().extend(1.0),
        );
        commands.spawn((
            Wall(wall.size()),
            RigidBody::Static,
            collider,
            Transform::from_translation(place),
        ));
    }
    let points = ROUTE.map(|point| at(point, 0.0));
    commands.spawn((
        Name::new("Route"),
        Transform::default(),
        Children::spawn(SpawnIter(points.into_iter())),
    ));
    commands.spawn((Gem, at([10.0, 5.0], 1.0)));
    for (name, post) in GUARDS {
        let behavior = Behavior::<GuardTree>::default();
        commands.spawn((
            Name::new(name),
            behavior,
            Mover::manual(),
            Mood::default(),
            at(post, 2.0),
        ));
    }
}
