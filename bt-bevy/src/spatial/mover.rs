//! Where an agent is going.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use bt_core::host::{Destination, MoveToken, Progress};

use super::ground::Ground;

/// A mover holds an agent's destination, which the `nav` nodes set.
///
/// By default the plugin walks the entity straight there on the ground plane, facing ahead. With
/// [`Mover::manual`], a system of yours does. Either way a move succeeds once the entity is within
/// the stop distance on the ground.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_math::Vec3, bevy_transform::prelude::*, bt_bevy::prelude::*};
/// fn teleport(mut movers: Query<(&mut Mover, &mut Transform)>) {
///     for (mut mover, mut transform) in &mut movers {
///         match mover.destination().map(|to| Vec3::from(to.position)) {
///             Some(to) if to.length() > 100.0 => mover.fail(),
///             Some(to) => transform.translation = to,
///             None => {}
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default)]
#[component(clone_behavior = Custom(crate::behavior::clone_mover))]
#[require(Transform)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, Serialize, Deserialize)
)]
pub struct Mover {
    #[cfg(feature = "serde")]
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    version: crate::save::Version,
    manual: bool,
    pub(super) token: MoveToken,
    trip: Option<Trip>,
    /// The agent turns to this yaw after the tick, since other agents read its `Transform` during
    /// the tick.
    pub(super) turn: Option<f32>,
    /// The system of this tree was the last to walk the agent, up to this time.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(super) walked: Option<(TreeName, Duration)>,
    /// This tree was the last to tell the mover to go or stop.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    driver: Option<TreeName>,
    /// Another tree has cut this tree's trip short, and the walking system has yet to check the
    /// conflict.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    interrupted: Option<TreeName>,
}

/// This function identifies a type of tree, in half the space that its name would take.
pub(crate) type TreeName = fn() -> &'static str;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(Reflect))]
struct Trip {
    to: Destination,
    end: Option<End>,
    /// Whether the tree has been told of the end.
    told: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(Reflect))]
enum End {
    Arrived,
    Failed,
}

impl Trip {
    /// Returns how the trip has ended for an agent at `position`, if it has.
    #[inline]
    fn end_at(&self, position: Vec3, ground: Ground) -> Option<End> {
        let distance = ground
            .flat(position - Vec3::from(self.to.position))
            .length();
        match self.end {
            None if distance <= self.to.stop_distance => Some(End::Arrived),
            None if !distance.is_finite() => Some(End::Failed),
            end => end,
        }
    }
}

impl Mover {
    /// A mover that the plugin does not walk. `nav_face` still turns it.
    #[must_use]
    pub fn manual() -> Self {
        Self {
            manual: true,
            ..Self::default()
        }
    }

    /// Returns whether the plugin has nothing to do for this mover.
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.trip.is_none() && self.turn.is_none() && self.interrupted.is_none()
    }

    #[inline]
    pub(super) fn is_under_way(&self, position: impl FnOnce() -> Vec3, ground: Ground) -> bool {
        (self.trip.as_ref()).is_some_and(|trip| trip.end_at(position(), ground).is_none())
    }

    /// Returns whether the game walks the entity, instead of the plugin.
    #[must_use]
    pub fn is_manual(&self) -> bool {
        self.manual
    }

    /// Returns where the agent is going, in world space, or `None` if it should stand still. Every
    /// number is finite, and the speed and the stop distance are not negative.
    #[must_use]
    pub fn destination(&self) -> Option<Destination> {
        let trip = self.trip?;
        trip.end.is_none().then_some(trip.to)
    }

    /// Makes the move succeed where the agent stands, for example because no path leads any closer.
    pub fn arrive(&mut self) {
        self.finish(End::Arrived);
    }

    /// Makes the move fail, say because there is no path.
    pub fn fail(&mut self) {
        self.finish(End::Failed);
    }

    pub(super) fn take_over(&mut self, tree: TreeName) {
        let before = self.driver.replace(tree);
        if self.trip.is_some_and(|trip| !trip.told)
            && before.is_some_and(|previous| previous() != tree())
        {
            self.interrupted = before;
        }
    }

    /// Returns the name of the tree that has cut short a trip of `tree` since the last call, if any
    /// has.
    pub(super) fn take_rival_of(&mut self, tree: &str) -> Option<&'static str> {
        self.interrupted
            .take_if(|interrupted| interrupted() == tree)?;
        self.driver.map(|driver| driver())
    }

    pub(super) fn go(&mut self, to: Destination) -> MoveToken {
        let to = Destination::new(to.position, amount(to.speed), amount(to.stop_distance));
        let position = Vec3::from(to.position);
        // A follower sets its destination again before it reads the progress, and must not miss the
        // end.
        let slack = if self.manual { to.stop_distance } else { 0.0 };
        let end = self
            .trip
            .filter(|trip| !trip.told && position.distance(trip.to.position.into()) <= slack)
            .filter(|trip| to.stop_distance >= trip.to.stop_distance)
            .and_then(|trip| trip.end);
        let told = false;
        self.trip = position.is_finite().then_some(Trip { to, end, told });
        self.token = self.token.next();
        self.token
    }

    pub(crate) fn stop(&mut self) {
        self.trip = None;
    }

    fn finish(&mut self, end: End) {
        if let Some(trip) = &mut self.trip {
            trip.end.get_or_insert(end);
        }
    }
}

/// Returns the trip's progress for an agent at `position`. The mover is marked as changed only if
/// the trip ends.
pub(super) fn progress(mover: &mut Mut<'_, Mover>, position: Vec3, ground: Ground) -> Progress {
    let Some(trip) = mover.trip else {
        return Progress::Failed;
    };
    let Some(end) = trip.end_at(position, ground) else {
        return Progress::Moving;
    };
    mover.trip = Some(Trip {
        end: Some(end),
        told: true,
        ..trip
    });
    match end {
        End::Arrived => Progress::Arrived,
        End::Failed => Progress::Failed,
    }
}

/// The nearest number that is finite and not negative. NaN is 0.
fn amount(number: f32) -> f32 {
    if number > 0.0 {
        number.min(f32::MAX)
    } else {
        0.0
    }
}
