//! Getting from place to place.

use crate::space;

/// The agent's mover, which has one destination at a time.
///
/// The tree only sets destinations and asks how things stand. The game moves the agent between ticks.
///
/// ```
/// use bt_core::host::{Destination, MoveToken, Navigate, Progress};
///
/// #[derive(Default)]
/// struct Mover {
///     x: f32,
///     destination: Option<Destination>,
///     latest: MoveToken,
/// }
///
/// impl Navigate for Mover {
///     fn set_destination(&mut self, destination: Destination) -> MoveToken {
///         self.destination = Some(destination);
///         self.latest = self.latest.next();
///         self.latest
///     }
///
///     fn latest_move(&self) -> MoveToken {
///         self.latest
///     }
///
///     fn progress(&mut self) -> Progress {
///         match self.destination {
///             Some(to) if (to.position[0] - self.x).abs() <= to.stop_distance => Progress::Arrived,
///             Some(_) => Progress::Moving,
///             None => Progress::Failed,
///         }
///     }
///
///     fn stop(&mut self) {
///         self.destination = None;
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node moves the agent, but `{Self}` cannot navigate",
    label = "needs `bt_core::host::Navigate`"
)]
pub trait Navigate {
    /// Replaces the destination, and returns a token unlike the last one. A move that follows its
    /// target calls this on every tick, so plan a path again only if the point has moved.
    fn set_destination(&mut self, destination: Destination) -> MoveToken;

    /// The token that [`set_destination`](Self::set_destination) returned last. An aborted move
    /// stops the mover only while this is its own, so it never strands its successor. A running move
    /// fails once this is another's. [`stop`](Self::stop) does not change it.
    fn latest_move(&self) -> MoveToken;

    /// How the way to the latest destination stands. It is asked in the same tick as the
    /// destination is set, and must not answer for an earlier one.
    fn progress(&mut self) -> Progress;

    /// Stops, and forgets the destination.
    fn stop(&mut self);

    /// A random point within `radius` of `center` that the agent can reach, for `nav_wander`.
    /// With `None`, the default, the node draws one uniformly from the disc, and fails if the agent
    /// cannot get there.
    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        let _ = (center, radius);
        None
    }
}

/// Where to go, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, PartialEq)
)]
#[non_exhaustive]
pub struct Destination {
    #[cfg(feature = "serde")]
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    version: crate::save::Version,
    /// The point to go to.
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float::position"))]
    pub position: [f32; 3],
    /// The speed is in units per second.
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float"))]
    pub speed: f32,
    /// How close counts as having arrived.
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float"))]
    pub stop_distance: f32,
}

impl Destination {
    /// A destination for a task of your own to set.
    #[must_use]
    pub const fn new(position: [f32; 3], speed: f32, stop_distance: f32) -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: crate::save::Version,
            position,
            speed,
            stop_distance,
        }
    }

    /// Returns `Arrived` if `position` is within the stop distance, and otherwise `Moving`. The
    /// distance is that of a straight line, height included.
    #[must_use]
    pub fn progress_from(&self, position: [f32; 3]) -> Progress {
        if space::distance(position, self.position) <= self.stop_distance {
            Progress::Arrived
        } else {
            Progress::Moving
        }
    }

    /// Returns where an agent at `position` is after `dt` seconds of moving here in a straight line.
    /// It never overshoots the point, and an agent that has arrived stays where it is.
    ///
    /// ```
    /// use bt_core::host::{Destination, Progress};
    ///
    /// let door = Destination::new([4.0, 0.0, 0.0], 2.0, 1.0);
    /// assert_eq!(door.step_from([0.0; 3], 0.5), [1.0, 0.0, 0.0]);
    /// assert_eq!(door.step_from([0.0; 3], 60.0), door.position);
    /// assert_eq!(door.step_from([0.0; 3], -1.0), [0.0; 3]);
    /// assert_eq!(door.step_from([3.0, 0.0, 0.0], 0.5), [3.0, 0.0, 0.0]);
    /// assert_eq!(door.progress_from([3.0, 0.0, 0.0]), Progress::Arrived);
    /// assert_eq!(door.progress_from([4.0, 3.0, 0.0]), Progress::Moving);
    /// ```
    #[must_use]
    pub fn step_from(&self, position: [f32; 3], dt: f32) -> [f32; 3] {
        let distance = space::distance(position, self.position);
        let step = (self.speed * dt).max(0.0);
        if distance <= self.stop_distance {
            position
        } else if distance <= step {
            self.position
        } else {
            let share = step / distance;
            [0, 1, 2].map(|axis| position[axis] + (self.position[axis] - position[axis]) * share)
        }
    }
}

/// Tells one call of [`Navigate::set_destination`] from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    all(feature = "serde", not(feature = "explore")),
    derive(serde::Serialize)
)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, PartialEq)
)]
pub struct MoveToken(pub u32);

impl MoveToken {
    /// The token after this one.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// How the way to a destination stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// The agent is under way, or still waiting for its path.
    Moving,
    /// The agent is within the stop distance.
    Arrived,
    /// There is no way there, or no destination.
    Failed,
}

/// The routes that `nav_patrol` walks.
///
/// ```
/// struct Level;
///
/// impl bt_core::host::Waypoints for Level {
///     fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
///         let walls = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 9.0]];
///         walls.get(index).copied().filter(|_| route == "Walls")
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node walks a route, but `{Self}` knows no waypoints",
    label = "needs `bt_core::host::Waypoints`"
)]
pub trait Waypoints {
    /// The position of a waypoint, counted from 0, such as that child of the object named `route`.
    /// `None` past the last one, or if there is no such route.
    ///
    /// The default is for a game that has no routes. It returns `None`, so `nav_patrol` fails.
    ///
    /// ```
    /// use bt_core::host::Waypoints;
    ///
    /// struct Level;
    ///
    /// impl Waypoints for Level {}
    ///
    /// assert_eq!(Level.waypoint("Walls", 0), None);
    /// ```
    fn waypoint(&mut self, route: &str, index: usize) -> Option<[f32; 3]> {
        let _ = (route, index);
        None
    }
}
