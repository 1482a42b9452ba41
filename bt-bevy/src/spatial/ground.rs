//! Converts between the world's coordinates and a tree's, which are meters on the xz plane.

use std::f32::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::{Dir2, Quat, Vec2, Vec3, Vec3Swizzles, ops};

/// The host of a 2D game: [`Spatial`](crate::Spatial) for the xy plane. Agents turn about z, and
/// their z, the layer, is neither heeded nor changed. As a resource it holds the app's settings.
///
/// Trees go on counting in meters, so a file runs the same in 2D and 3D. All that the game itself
/// gives and gets is in the world's units: a [`Noise`](crate::Noise), a [`Mover`](crate::Mover)'s
/// destination, and the rays and points of a [`Context`](crate::Context).
///
/// ```
/// # use {bevy_app::prelude::*, bevy_math::Dir2, bt_bevy::prelude::*};
/// # behavior_tree! { struct Bat; fn tick(&mut self, cx: &mut Agent<'_, '_, '_, DefaultContext2d>, dt: f32) { nav_wander(5.0) } }
/// App::new()
///     .insert_resource(Spatial2d::new(16.0).with_forward(Dir2::X))
///     .add_plugins(BehaviorPlugin::<Bat, DefaultContext2d>::new());
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Spatial2d {
    units_per_meter: f32,
    forward: Dir2,
}

/// The default is 32 units to a meter, and sprites that face up.
impl Default for Spatial2d {
    fn default() -> Self {
        Self::new(32.0)
    }
}

impl Spatial2d {
    /// Makes settings with this many of the world's units, usually pixels, to a meter.
    ///
    /// # Panics
    ///
    /// Panics if `units_per_meter` is not a finite number above 0.
    #[must_use]
    pub fn new(units_per_meter: f32) -> Self {
        assert!(
            units_per_meter.is_finite() && units_per_meter > 0.0,
            "`Spatial2d` needs a finite number of units per meter above 0, not {units_per_meter}"
        );
        Self {
            units_per_meter,
            forward: Dir2::Y,
        }
    }

    /// Sets which way a sprite looks before it is turned. By default that is up, +y.
    #[must_use]
    pub fn with_forward(self, forward: Dir2) -> Self {
        Self { forward, ..self }
    }

    /// Converts a point of the world to a tree's coordinates, for a key or a setting: x stays x,
    /// and y becomes -z.
    #[inline]
    #[must_use]
    pub fn to_tree(&self, point: Vec2) -> [f32; 3] {
        (Vec3::new(point.x, 0.0, -point.y) / self.units_per_meter).into()
    }

    /// Converts a tree's point to the world's coordinates, and drops its height.
    #[inline]
    #[must_use]
    pub fn to_world(&self, [x, _, z]: [f32; 3]) -> Vec2 {
        Vec2::new(x, -z) * self.units_per_meter
    }
}

/// The plane that agents walk on. With no settings it is xz.
#[derive(Clone, Copy)]
pub struct Ground(pub(super) Option<Spatial2d>);

impl Ground {
    #[inline]
    pub fn to_tree(self, point: Vec3) -> [f32; 3] {
        self.0
            .map_or(point.into(), |plane| plane.to_tree(point.xy()))
    }

    #[inline]
    pub fn to_world(self, point: [f32; 3]) -> Vec3 {
        self.0
            .map_or(point.into(), |plane| plane.to_world(point).extend(0.0))
    }

    /// How many of the world's units a meter has.
    #[inline]
    pub fn meter(self) -> f32 {
        self.0.map_or(1.0, |plane| plane.units_per_meter)
    }

    /// Returns the part of a vector that lies along the ground.
    #[inline]
    pub fn flat(self, vector: Vec3) -> Vec3 {
        self.0.map_or(vector.with_y(0.0), |_| vector.with_z(0.0))
    }

    /// Which way an entity looks before it is turned.
    pub fn forward(self) -> Vec3 {
        self.0
            .map_or(Vec3::NEG_Z, |plane| plane.forward.extend(0.0))
    }

    /// Returns the yaw of a direction as bt-core counts it: 0 faces a tree's +z, and π/2 its +x.
    pub fn yaw_along(self, direction: Vec3) -> f32 {
        let [x, _, z] = self.to_tree(direction);
        ops::atan2(x, z)
    }

    /// The upright rotation whose forward has this yaw.
    pub fn facing(self, yaw: f32) -> Quat {
        match self.0 {
            Some(plane) => Quat::from_rotation_z(yaw - self.yaw_along(plane.forward.extend(0.0))),
            None => Quat::from_rotation_y(yaw - PI),
        }
    }
}
