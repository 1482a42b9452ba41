//! The `nav.*` kinds. A move's function only says where to go; [`Move`] does the rest.

use core::f32::consts::TAU;

use super::blackboard::place;
use crate::host::{
    Body, Destination, Facing, Find, MoveToken, Navigate, ObjectSearch, Preference, Progress,
    Random, Turn, Waypoints,
};
use crate::key::{FoundBy, Key, ReadPlace, ReadPosition};
use crate::machine::{NodeState, Packed, StateSort};
use crate::rules::forever_if;
use crate::{Status, space};

/// A move that has asked for a destination.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Move(MoveToken);

impl NodeState for Move {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }
}

impl Move {
    /// A pause has stopped this move. A host that issues the same token costs one more request.
    const HALTED: Self = Self(MoveToken(u32::MAX));

    /// Stops the mover for a pause. The move asks again on its next tick.
    #[inline]
    pub fn halt<C: Navigate + ?Sized>(&mut self, cx: &mut C) {
        core::mem::replace(self, Self::HALTED).abort(cx);
    }

    /// Returns a move's request if it still stands, and `Err` if another has taken the mover since.
    #[inline]
    pub fn standing<C: Navigate + ?Sized>(
        cx: &mut C,
        asked: Option<Self>,
    ) -> Result<Option<Self>, Status> {
        match asked {
            None | Some(Self::HALTED) => Ok(None),
            Some(Self(token)) if token == cx.latest_move() => Ok(asked),
            Some(_) => Err(Status::Failure),
        }
    }

    /// A move is quiet while the mover is under way with this move's own request.
    #[inline]
    #[must_use]
    pub fn quiet_for(&self, under_way: Option<MoveToken>) -> f64 {
        forever_if(under_way == Some(self.0))
    }

    /// Sets the destination. With none, it stops what this move had asked for.
    #[inline]
    pub fn ask<C: Navigate + ?Sized>(
        cx: &mut C,
        asked: Option<Self>,
        to: Option<Destination>,
    ) -> Option<Self> {
        if to.is_none() && asked.is_some() {
            cx.stop();
        }
        to.map(|to| Self(cx.set_destination(to)))
    }

    #[inline]
    pub fn status<C: Navigate + ?Sized>(cx: &mut C) -> Status {
        match cx.progress() {
            Progress::Moving => Status::Running,
            Progress::Arrived => Status::Success,
            Progress::Failed => Status::Failure,
        }
    }

    /// The move that preempts this one has set its destination already, and must keep it.
    #[inline]
    pub fn abort<C: Navigate + ?Sized>(self, cx: &mut C) {
        if cx.latest_move() == self.0 {
            cx.stop();
        }
    }
}

/// The waypoint that one `nav.patrol` walks to next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Patrol(u32);

impl NodeState for Patrol {
    fn pack(&self) -> Packed {
        [self.0.into(), 0]
    }

    fn unpack(&mut self, [waypoint, _]: Packed) {
        self.0 = waypoint.try_into().unwrap_or(0);
    }

    fn sort(&self) -> StateSort {
        StateSort::Waypoint
    }
}

impl Patrol {
    #[inline]
    pub fn finish_leg(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }
}

/// Where the agent was on the tree's first tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Home(pub(crate) Option<[f32; 3]>);

impl Home {
    #[inline]
    pub fn settle<C: Body + ?Sized>(&mut self, cx: &mut C) -> [f32; 3] {
        *self.0.get_or_insert_with(|| cx.position())
    }
}

/// A `nav.position` whose position is a `$key`.
#[inline]
pub fn nav_stored_position(
    key: impl ReadPosition,
    speed: f32,
    stop_distance: f32,
) -> Option<Destination> {
    nav_position(Key::from_value(key.value()).ok()?, speed, stop_distance)
}

#[inline]
#[must_use]
pub fn nav_position(position: [f32; 3], speed: f32, stop_distance: f32) -> Option<Destination> {
    Some(Destination::new(position, speed, stop_distance))
}

pub fn nav_object<C: Body + Find + ?Sized>(
    cx: &mut C,
    object: &str,
    speed: f32,
    stop_distance: f32,
) -> Option<Destination> {
    let search = ObjectSearch::new(
        object,
        cx.id(),
        cx.position(),
        f32::INFINITY,
        Preference::Id,
    );
    let (_, position) = search.best(cx, |_, _| true)?;
    nav_position(position, speed, stop_distance)
}

pub fn nav_target<C: ?Sized>(
    cx: &mut C,
    key: impl ReadPlace<Objects: FoundBy<C>>,
    speed: f32,
    stop_distance: f32,
) -> Option<Destination> {
    nav_position(place(cx, key)?, speed, stop_distance)
}

pub fn nav_patrol<C: Waypoints + ?Sized>(
    cx: &mut C,
    patrol: &mut Patrol,
    route: &str,
    speed: f32,
    stop_distance: f32,
) -> Option<Destination> {
    let waypoint = cx.waypoint(route, patrol.0 as usize).or_else(|| {
        patrol.0 = 0;
        cx.waypoint(route, 0)
    });
    nav_position(waypoint?, speed, stop_distance)
}

pub fn nav_wander<C: Body + Navigate + Random + ?Sized>(
    cx: &mut C,
    home: &mut Home,
    radius: f32,
    speed: f32,
    stop_distance: f32,
) -> Option<Destination> {
    let center @ [x, y, z] = home.settle(cx);
    let point = cx.reachable_point(center, radius).unwrap_or_else(|| {
        let (sin, cos) = libm::sincosf(cx.random() * TAU);
        // Without the root, points would crowd the center.
        let distance = radius * libm::sqrtf(cx.random());
        [x + cos * distance, y, z + sin * distance]
    });
    nav_position(point, speed, stop_distance)
}

#[inline]
pub fn nav_stop<C: Navigate + ?Sized>(cx: &mut C) -> bool {
    cx.stop();
    true
}

pub fn nav_face<C: Body + Facing + Turn + ?Sized>(
    cx: &mut C,
    dt: f32,
    key: impl ReadPlace<Objects: FoundBy<C>>,
    turn_speed: f32,
) -> Status {
    let Some(place) = place(cx, key) else {
        return Status::Failure;
    };
    let yaw = cx.yaw();
    let Some(turn) = space::turn_toward(cx.position(), yaw, place) else {
        return Status::Success;
    };
    let step = (turn_speed.max(1.0) * dt).to_radians();
    let completes = turn.abs() <= step + space::ANGLE_TOLERANCE;
    cx.set_yaw(space::wrapped(
        yaw + if completes { turn } else { step.copysign(turn) },
    ));
    if completes {
        Status::Success
    } else {
        Status::Running
    }
}
