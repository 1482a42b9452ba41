//! The lines of a scene's script.

use serde::{Deserialize, Serialize};

use super::point;

/// Something that objects do at a set time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a table, such as `{ object = \"Crate\", do = \"remove\" }`")]
#[non_exhaustive]
pub struct Cue {
    /// The cue is played this many seconds from the start.
    #[serde(default)]
    pub at: f32,
    /// The cue repeats at this interval, in seconds.
    #[serde(default)]
    pub every: Option<f32>,
    /// The cue applies to every object that matches this `Name`, `Prefix*` or `#Tag`.
    pub object: String,
    /// Each of those objects does this action.
    #[serde(rename = "do")]
    pub action: Action,
}

impl Cue {
    /// A cue that happens once.
    #[must_use]
    pub fn new(at: f32, object: impl Into<String>, action: Action) -> Self {
        Self {
            at,
            every: None,
            object: object.into(),
            action,
        }
    }

    /// Repeats the cue at this interval, in seconds.
    #[must_use]
    pub fn every(mut self, seconds: f32) -> Self {
        self.every = Some(seconds);
        self
    }
}

/// What a [`Cue`] makes an object do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
#[serde(expecting = "a table, as in `do.noise = { radius = 12 }`")]
#[non_exhaustive]
pub enum Action {
    /// Walk to each point in turn, around the obstacles.
    #[non_exhaustive]
    Walk {
        /// The object walks to these points.
        #[serde(deserialize_with = "point::many")]
        route: Vec<[f32; 3]>,
        /// The speed is in units a second.
        speed: f32,
        /// Whether to go on from the last point to the first.
        #[serde(default)]
        repeat: bool,
    },
    /// Make a noise where it stands.
    #[non_exhaustive]
    Noise {
        /// How far the noise carries.
        radius: f32,
    },
    /// Get an event of this name, for its tree: see [`World::take_events`](crate::World::take_events).
    Event(String),
    /// Jump to this position.
    Teleport(#[serde(deserialize_with = "point::one")] [f32; 3]),
    /// Leave the world, with its children.
    Remove,
}

impl Action {
    /// Walks the route once.
    #[must_use]
    pub fn walk(route: impl Into<Vec<[f32; 3]>>, speed: f32) -> Self {
        Self::Walk {
            route: route.into(),
            speed,
            repeat: false,
        }
    }

    /// Walks the route over and over.
    #[must_use]
    pub fn patrol(route: impl Into<Vec<[f32; 3]>>, speed: f32) -> Self {
        Self::Walk {
            route: route.into(),
            speed,
            repeat: true,
        }
    }

    /// Makes a noise that carries this far.
    #[must_use]
    pub const fn noise(radius: f32) -> Self {
        Self::Noise { radius }
    }
}
