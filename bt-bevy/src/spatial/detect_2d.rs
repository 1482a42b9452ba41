//! Warns a 2D game that uses the 3D host, with which agents would walk out of the screen.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use super::{Mover, Tags};

const FRAMES_BETWEEN_CHECKS: u32 = 64;
const SAMPLE: usize = 256;
/// A world looks 2D if its entities spread over more than this height, and over this many times
/// their depth.
const MIN_HEIGHT_RATIO: f32 = 5.0;

type OfInterest = (Or<(With<Mover>, With<Name>, With<Tags>)>, Without<ChildOf>);

pub(super) fn warn_of_2d(
    things: Query<&Transform, OfInterest>,
    agents: Query<(), With<Mover>>,
    mut frames: Local<u32>,
    mut warned: Local<bool>,
) {
    if *warned || agents.is_empty() {
        return;
    }
    *frames = (*frames + 1) % FRAMES_BETWEEN_CHECKS;
    if *frames != 1 {
        return;
    }
    let places = things
        .iter()
        .take(SAMPLE)
        .map(|transform| transform.translation);
    let (least, most) = places.fold((Vec3::MAX, Vec3::MIN), |(least, most), place| {
        (least.min(place), most.max(place))
    });
    let spread = most - least;
    if spread.y > MIN_HEIGHT_RATIO * spread.z.max(1.0) {
        *warned = true;
        log::warn!(
            "this world looks 2D, {:.0} high and {:.0} deep, but with the host `Spatial` agents walk and look in the xz plane: use `Spatial2d` or `DefaultContext2d`",
            spread.y,
            spread.z
        );
    }
}
