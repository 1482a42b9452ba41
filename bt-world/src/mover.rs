//! Walks an object along a path.

use bt_core::host::{Destination, MoveToken, Progress};
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::flat;
use crate::terrain::NavMesh;

/// A mover walks one object. Distances are on the ground: heights play no part in walking.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mover {
    token: u32,
    /// The trip is `None` when the mover is stopped, or when there is no path.
    trip: Option<Trip>,
    /// The scripted walk that the trip is a leg of.
    pub(crate) route: Option<Box<Route>>,
    /// This caches the last search that left the object standing, and whether that was because it
    /// had arrived.
    #[serde(skip)]
    standstill: Option<Box<Standstill>>,
}

/// A search holds all the inputs that a path depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Search {
    from: Vec2,
    goal: Vec2,
    stop_distance: f32,
}

#[derive(Clone, Copy, Debug)]
struct Standstill {
    search: Search,
    has_arrived: bool,
}

/// A scripted walk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    points: Vec<[f32; 3]>,
    /// The point after the one that is being walked to.
    next: usize,
    speed: f32,
    repeat: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Trip {
    goal: [f32; 2],
    speed: f32,
    stop_distance: f32,
    /// The corners still ahead, the next one last. Empty on arrival. Most ways are short enough to
    /// be held in place, which spares each step a cache miss.
    #[serde(serialize_with = "save_corners", deserialize_with = "load_corners")]
    corners: Corners,
}

type Corners = SmallVec<[[f32; 2]; 2]>;

fn save_corners<S: Serializer>(corners: &Corners, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(corners)
}

fn load_corners<'de, D: Deserializer<'de>>(from: D) -> Result<Corners, D::Error> {
    Vec::deserialize(from).map(Corners::from_vec)
}

impl Mover {
    pub(crate) fn token(&self) -> MoveToken {
        MoveToken(self.token)
    }

    pub(crate) fn progress(&self) -> Progress {
        match &self.trip {
            None => Progress::Failed,
            Some(trip) if trip.corners.is_empty() => Progress::Arrived,
            Some(_) => Progress::Moving,
        }
    }

    pub(crate) fn stop(&mut self) {
        (self.trip, self.route) = (None, None);
    }

    /// Replaces the trip. Without a mesh to walk on, it fails.
    pub(crate) fn go(&mut self, mesh: Option<&NavMesh>, from: [f32; 3], to: Destination) {
        self.token = self.token().next().0;
        let goal = flat(to.position);
        let (speed, stop_distance) = (amount(to.speed), amount(to.stop_distance));
        // A follower asks on every tick, but needs a new path only if its target has moved.
        let known = self.trip.take().filter(|trip| {
            let same =
                goal == trip.goal.into() && stop_distance.total_cmp(&trip.stop_distance).is_eq();
            same && !trip.corners.is_empty()
        });
        self.trip = match known {
            Some(trip) => Some(Trip { speed, ..trip }),
            None => {
                let search = Search {
                    from: flat(from),
                    goal,
                    stop_distance,
                };
                let corners = mesh.and_then(|mesh| self.find_way(mesh, search));
                corners.map(|corners| Trip {
                    goal: goal.into(),
                    speed,
                    stop_distance,
                    corners,
                })
            }
        };
    }

    pub(crate) fn start_route(&mut self, points: Vec<[f32; 3]>, speed: f32, repeat: bool) {
        let route = Route {
            points,
            next: 0,
            speed,
            repeat,
        };
        (self.trip, self.route) = (None, Some(Box::new(route)));
    }

    /// Begins the next leg of a scripted walk, if one is due. Returns the leg's end if there is no
    /// path to it.
    pub(crate) fn follow_route(&mut self, mesh: &NavMesh, from: [f32; 3]) -> Option<[f32; 3]> {
        if self.route.is_none() || self.progress() == Progress::Moving {
            return None;
        }
        let mut route = self.route.take()?;
        if route.repeat && route.next >= route.points.len() {
            route.next = 0;
        }
        let point = *route.points.get(route.next)?;
        route.next += 1;
        self.go(Some(mesh), from, Destination::new(point, route.speed, 0.0));
        if self.progress() == Progress::Failed {
            return Some(point);
        }
        self.route = Some(route);
        None
    }

    /// Finds the path again after a teleport.
    pub(crate) fn replan(&mut self, mesh: &NavMesh, from: [f32; 3]) {
        if let Some(trip) = self.trip.take_if(|trip| !trip.corners.is_empty()) {
            let search = Search {
                from: flat(from),
                goal: trip.goal.into(),
                stop_distance: trip.stop_distance,
            };
            self.trip = self
                .find_way(mesh, search)
                .map(|corners| Trip { corners, ..trip });
        }
    }

    fn find_way(&mut self, mesh: &NavMesh, search: Search) -> Option<Corners> {
        let Search {
            from,
            goal,
            stop_distance,
        } = search;
        let distance = Some(from.distance(goal)).filter(|distance| distance.is_finite())?;
        if distance <= stop_distance {
            return Some(Corners::new());
        }
        // A follower that can get no nearer asks the same on every tick.
        if let Some(last) = self.standstill.as_deref()
            && last.search == search
        {
            return last.has_arrived.then(Corners::new);
        }
        let mut way = mesh.path(from, goal, stop_distance);
        // The object is already as near as the obstacles allow.
        if let Some(corners) = &mut way
            && matches!(corners[..], [end] if end.distance(from) <= MIN_HEADING)
        {
            corners.clear();
        }
        let stands = way.as_ref().is_none_or(Vec::is_empty);
        let has_arrived = way.is_some();
        self.standstill = stands.then(|| {
            Box::new(Standstill {
                search,
                has_arrived,
            })
        });
        Some(way?.into_iter().map(Vec2::into).collect())
    }

    /// Walks for `dt` seconds, facing ahead. Returns whether there was any way left to go.
    pub(crate) fn advance(&mut self, position: &mut [f32; 3], yaw: &mut f32, dt: f32) -> bool {
        let Some(trip) = self.trip.as_mut().filter(|trip| !trip.corners.is_empty()) else {
            return false;
        };
        let mut here = flat(*position);
        let mut stride = trip.speed * dt;
        let mut heading = None;
        while let Some(&corner) = trip.corners.last().filter(|_| stride > 0.0) {
            let ahead = Vec2::from(corner) - here;
            let length = ahead.length();
            // On a last leg that ends at the goal, a long stride must not overrun the stop.
            let short = if Vec2::from(corner) == trip.goal.into() {
                trip.stop_distance * STOP_MARGIN
            } else {
                0.0
            };
            if length > MIN_HEADING {
                heading = Some(ahead);
            }
            let left = (length - short).max(0.0);
            if stride < left {
                here += ahead * (stride / length);
                break;
            }
            here = if short > 0.0 {
                here + ahead.normalize_or_zero() * left
            } else {
                corner.into()
            };
            stride -= left;
            trip.corners.pop();
        }
        if here.distance(trip.goal.into()) <= trip.stop_distance {
            trip.corners.clear();
        }
        (position[0], position[2]) = here.into();
        if let Some(heading) = heading {
            *yaw = libm::atan2f(heading.x, heading.y);
        }
        true
    }

    /// Returns whether every number is one that walking could have produced.
    pub(crate) fn is_sound(&self, on_ground: impl Fn(Vec2) -> bool) -> bool {
        self.trip.as_ref().is_none_or(|trip| {
            let amounts = [trip.speed, trip.stop_distance];
            Vec2::from(trip.goal).is_finite()
                && amounts
                    .iter()
                    .all(|amount| (0.0..=f32::MAX).contains(amount))
                && trip.corners.iter().all(|&corner| on_ground(corner.into()))
        })
    }
}

/// A walker stops a hair inside its stop distance, so that `within` agrees despite rounding.
const STOP_MARGIN: f32 = 0.999;

/// A leg shorter than this has no direction worth facing.
const MIN_HEADING: f32 = 0.02;

/// The nearest number that is finite and not negative. NaN is 0.
pub(crate) fn amount(number: f32) -> f32 {
    if number > 0.0 {
        number.min(f32::MAX)
    } else {
        0.0
    }
}
