//! Draws what agents sense, and where they are going.

use std::sync::PoisonError;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Vec3, ops};
use bevy_transform::components::Transform;

use super::ground::Ground;
use super::places::Places;
use super::senses::Senses;
use super::{Mover, Noise};

const SIGHT: Color = Color::srgb(0.97, 0.69, 0.19);
const HEARING: Color = Color::srgba(0.42, 0.69, 1.0, 0.35);
const DESTINATION: Color = Color::srgb(0.25, 0.8, 0.52);
const SEGMENTS: u8 = 48;

/// Draws each agent's view cone, its hearing range and its destination, with Bevy's gizmos.
///
/// The cone is that of its last `see`. How far it hears depends on the noise, so the ring is for one
/// as loud as the latest. The plugin is also the group to configure in `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, Default, GizmoConfigGroup, bevy_reflect::Reflect)]
#[non_exhaustive]
pub struct BehaviorGizmosPlugin {}

impl Plugin for BehaviorGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Senses>()
            .add_message::<Noise>()
            .init_gizmo_group::<Self>()
            .add_systems(PostUpdate, draw);
    }
}

fn draw(
    mut gizmos: Gizmos<BehaviorGizmosPlugin>,
    mut senses: ResMut<Senses>,
    agents: Query<(Entity, &Transform, Option<&ChildOf>, &Mover)>,
    places: Places,
    mut noises: MessageReader<Noise>,
    mut loudness: Local<f32>,
) {
    *loudness = noises.read().last().map_or(*loudness, |noise| noise.radius);
    let (ground, senses) = (
        places.ground(),
        senses.0.get_mut().unwrap_or_else(PoisonError::into_inner),
    );
    senses.retain(|&agent, _| agents.contains(agent));
    for (agent, transform, parent, mover) in &agents {
        let here = places.position(transform, parent);
        let around = |radius, middle, degrees| {
            arc(ground, radius, middle, degrees).map(move |offset| here + offset)
        };
        let last = senses.get(&agent).copied().unwrap_or_default();
        if let Some((range, degrees)) = last.cone {
            let edge = around(range, places.yaw(transform, parent), degrees);
            let apex = (degrees < 360.0).then_some(here);
            gizmos.linestrip(apex.into_iter().chain(edge).chain(apex), SIGHT);
        }
        if let Some(hearing) = last.hearing {
            gizmos.linestrip(
                around(hearing * *loudness / ground.meter(), 0.0, 360.0),
                HEARING,
            );
        }
        if let Some(to) = mover.destination() {
            let there = here + ground.flat(Vec3::from(to.position) - here);
            gizmos.line(here, there, DESTINATION);
            let ring = arc(ground, to.stop_distance / ground.meter(), 0.0, 360.0);
            gizmos.linestrip(ring.map(|offset| there + offset), DESTINATION);
        }
    }
}

/// Returns the points of an arc on the ground, `radius` meters from the origin and centered on the
/// yaw `middle`.
fn arc(ground: Ground, radius: f32, middle: f32, degrees: f32) -> impl Iterator<Item = Vec3> {
    (0..=SEGMENTS).map(move |step| {
        let share = f32::from(step) / f32::from(SEGMENTS) - 0.5;
        let (sine, cosine) = ops::sin_cos(middle + share * degrees.min(360.0).to_radians());
        ground.to_world([sine * radius, 0.0, cosine * radius])
    })
}
