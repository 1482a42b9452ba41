//! Turns movers, and walks them in a straight line.

use std::any::type_name;
use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::{GlobalTransform, Transform};
use bt_core::Tree;

use super::ground::Ground;
use super::places::Places;
use super::{Mover, TreeName};
use crate::Behavior;

/// A walker stops a hair inside its stop distance, so that `within` agrees despite rounding.
const STOP_MARGIN: f32 = 0.999;

type Walkers<'w, 's, T> = Query<
    'w,
    's,
    (
        Entity,
        &'static Behavior<T>,
        &'static mut Mover,
        &'static mut Transform,
        Option<&'static ChildOf>,
    ),
>;

/// Walks the movers of one type of tree. Each type has its own system, so that its agents walk in
/// its schedule.
pub(super) fn walk<T: Tree + Send + Sync + 'static>(
    time: Res<Time>,
    parents: Query<&ChildOf, With<Behavior<T>>>,
    mut access: ParamSet<(Places, Walkers<T>)>,
    mut spaces: Local<EntityHashMap<GlobalTransform>>,
    mut warned: Local<bool>,
) {
    spaces.clear();
    let places = access.p0();
    let ground = places.ground();
    for parent in &parents {
        let space = spaces.entry(parent.parent());
        space.or_insert_with(|| places.space_of(parent));
    }
    for (entity, behavior, mut mover, mut transform, parent) in &mut access.p1() {
        if mover.is_idle() {
            continue;
        }
        let tree = type_name::<T>();
        // A tree that was switched off is no rival, though its abort may have come after the other
        // took over.
        if let Some(rival) = mover.bypass_change_detection().take_rival_of(tree)
            && behavior.is_enabled()
            && !std::mem::replace(&mut *warned, true)
        {
            log::warn!(
                "the trees `{tree}` and `{rival}` both drive the `Mover` of entity {entity}: let only one of them walk at a time"
            );
        }

        let space = parent.and_then(|parent| spaces.get(&parent.parent()));
        let inverse = || space.map(|space| space.affine().inverse());
        let mut yaw = mover.bypass_change_detection().turn.take();

        let local = transform.translation;
        let here = space.map_or(local, |space| *space * local);
        if let Some(step) = step(&mut mover, type_name::<T>, here, ground, &time) {
            let local = inverse().map_or(step, |inverse| inverse.transform_vector3(step));
            // A parent scaled to nothing has no inverse.
            if local.is_finite() {
                transform.translation += local;
            }
            yaw = yaw.or(Some(ground.yaw_along(step)));
        }
        if let Some(yaw) = yaw {
            let world = ground.facing(yaw);
            let local = space.map_or(world, |space| space.rotation().inverse() * world);
            if local.is_finite() {
                transform.rotation = local;
            }
        }
    }
}

/// Returns the mover's step for this frame in world space, if it takes one.
fn step(
    mover: &mut Mut<'_, Mover>,
    tree: TreeName,
    here: Vec3,
    ground: Ground,
    time: &Time,
) -> Option<Vec3> {
    let to = mover.destination().filter(|_| !mover.is_manual())?;
    let dt = time_to_walk(mover.walked, tree, time);
    if !dt.is_zero() {
        mover.bypass_change_detection().walked = Some((tree, time.elapsed()));
    }

    let ahead = ground.flat(Vec3::from(to.position) - here);
    let left = ahead.length() - to.stop_distance * STOP_MARGIN;
    let stride = to.speed * dt.as_secs_f32();
    if stride >= left {
        mover.arrive();
    }
    let length = stride.min(left);
    Some(ahead.try_normalize().filter(|_| length > 0.0)? * length)
}

/// An entity with two trees is walked by two systems, and must not go twice as fast. No other
/// case depends on the elapsed time, which a game may set back.
fn time_to_walk(walked: Option<(TreeName, Duration)>, tree: TreeName, time: &Time) -> Duration {
    let by_another =
        walked.filter(|(walker, _)| !std::ptr::fn_addr_eq(*walker, tree) && walker() != tree());
    let left = by_another.and_then(|(_, until)| time.elapsed().checked_sub(until));
    left.map_or(time.delta(), |left| left.min(time.delta()))
}
