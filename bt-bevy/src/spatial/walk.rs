//! Turns movers, and walks them in a straight line.

use std::any::type_name;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::{GlobalTransform, Transform};
use bt_core::Tree;

use super::Mover;
use super::ground::Ground;
use super::places::Places;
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
        if let Some(step) = step(&mut mover, here, ground, &time) {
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
fn step(mover: &mut Mut<'_, Mover>, here: Vec3, ground: Ground, time: &Time) -> Option<Vec3> {
    let to = mover.destination().filter(|_| !mover.is_manual())?;
    // An entity with two trees comes here twice, and must not walk twice as fast.
    let walked_until = &mut mover.bypass_change_detection().walked_until;
    let dt = time
        .delta()
        .min(time.elapsed().saturating_sub(*walked_until));
    *walked_until = time.elapsed().max(*walked_until);

    let ahead = ground.flat(Vec3::from(to.position) - here);
    let left = ahead.length() - to.stop_distance * STOP_MARGIN;
    let stride = to.speed * dt.as_secs_f32();
    if stride >= left {
        mover.arrive();
    }
    let length = stride.min(left);
    Some(ahead.try_normalize().filter(|_| length > 0.0)? * length)
}
