//! `see`, `near`, `within` and `hear`.

use super::blackboard::place;
use crate::host::{
    Body, Facing, Find, Hearing, NoiseSearch, ObjectSearch, Pattern, Preference, Ray, Sight,
};
use crate::key::{FoundBy, ReadPlace, WriteObject, WritePosition};
use crate::machine::{NodeState, Packed, StateSort};
use crate::rules::Pacing;
use crate::{ObjectId, Value, space};

/// The least serial of a noise that one `hear` node has yet to hear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Ear(u64);

impl NodeState for Ear {
    fn pack(&self) -> Packed {
        [self.0, 0]
    }

    fn unpack(&mut self, [serial, _]: Packed) {
        self.0 = serial;
    }

    fn sort(&self) -> StateSort {
        StateSort::Heard
    }
}

#[expect(clippy::too_many_arguments, reason = "they are the kind's settings")]
pub fn see<C: Body + Facing + Find + Sight + ?Sized>(
    cx: &mut C,
    object: &str,
    range: f32,
    field_of_view: f32,
    eye_height: f32,
    key: &mut impl WriteObject,
    key_position: &mut impl WritePosition,
    sight_points: u32,
) -> bool {
    let (viewer, feet) = (cx.id(), cx.position());
    let order = Preference::NearestInView {
        yaw: cx.yaw(),
        degrees: field_of_view,
    };
    let eye = space::raised(feet, eye_height);
    let chest_head_feet = [
        eye_height * 0.5,
        eye_height * 0.95,
        (eye_height * 0.1).max(0.1),
    ];
    let heights = &chest_head_feet[..sight_points.clamp(1, 3) as usize];
    let found =
        ObjectSearch::new(object, viewer, feet, range, order).best(cx, |cx, (target, position)| {
            let ray = |height| Ray::new(viewer, eye, target, space::raised(position, height));
            heights.iter().any(|&height| cx.is_clear(ray(height)))
        });
    remember(found, key, key_position)
}

#[inline]
pub fn near<C: Body + Find + ?Sized>(
    cx: &mut C,
    object: &str,
    distance: f32,
    key: &mut impl WriteObject,
    key_position: &mut impl WritePosition,
) -> bool {
    let center = cx.position();
    let found = match cx.__neighbor(Pattern::new(object)) {
        Some(neighbor) => (space::distance(center, neighbor.1) <= distance).then_some(neighbor),
        None => ObjectSearch::new(object, cx.id(), center, distance, Preference::Nearest)
            .best(cx, |_, _| true),
    };
    remember(found, key, key_position)
}

#[inline]
fn remember(
    found: Option<(ObjectId, [f32; 3])>,
    key: &mut impl WriteObject,
    key_position: &mut impl WritePosition,
) -> bool {
    let Some((id, position)) = found else {
        return false;
    };
    key.store(Value::Object(id));
    key_position.store(Value::Position(position));
    true
}

pub fn within<C: Body + ?Sized>(
    cx: &mut C,
    key: impl ReadPlace<Objects: FoundBy<C>>,
    distance: f32,
) -> bool {
    place(cx, key).is_some_and(|place| space::distance(cx.position(), place) <= distance)
}

#[expect(clippy::too_many_arguments, reason = "they are the kind's settings")]
pub fn hear<C: Body + Hearing + ?Sized>(
    cx: &mut C,
    ear: &mut Ear,
    dt: f32,
    pacing: Pacing,
    within_seconds: f32,
    hearing: f32,
    key: &mut impl WritePosition,
    key_source: &mut impl WriteObject,
) -> bool {
    let mut search = NoiseSearch {
        listener: cx.id(),
        center: cx.position(),
        hearing: hearing.max(0.0),
        max_age: oldest_heard(within_seconds, dt, pacing),
        unheard: ear.0,
        newest: None,
    };
    cx.noises(&mut search);
    let Some(noise) = search.newest else {
        return false;
    };
    ear.0 = search.unheard;
    key.store(Value::Position(noise.position));
    if let Some(source) = noise.source {
        key_source.store(Value::Object(source));
    }
    true
}

/// The greatest age, by the game's count, of a noise that a `hear` node still takes. For the agent
/// a noise begins to age on its first tick after it.
#[inline]
fn oldest_heard(within_seconds: f32, dt: f32, pacing: Pacing) -> f32 {
    if pacing.charge(dt) < dt {
        // The earlier ticks are taken to have been as far apart as the last two.
        dt * (libm::floorf(within_seconds / dt) + 1.0)
    } else {
        within_seconds.max(dt)
    }
}
