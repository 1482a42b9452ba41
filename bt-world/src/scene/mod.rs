//! What a world starts from.

mod check;
mod cue;
mod error;
mod point;
mod read;

use serde::{Deserialize, Serialize};

pub use cue::{Action, Cue};
pub use error::SceneError;

/// The ground, what stands on it, and a script. Build one in code or [`load`](Self::load) a file.
///
/// ```
/// use bt_world::{Action, Cue, ObjectSpec, Obstacle, Scene};
///
/// let scene = Scene::new(30.0, 20.0)
///     .with_obstacle(Obstacle::new([0.0, 0.0, 0.0], [1.0, 3.0, 8.0]))
///     .with_object(ObjectSpec::new("Crate", [5.0, 0.0, 0.0]))
///     .with_cue(Cue::new(3.0, "Crate", Action::noise(20.0)).every(10.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    version: u32,
    /// The ground's extent along x. Its middle is the origin.
    pub width: f32,
    /// The ground's extent along z.
    pub depth: f32,
    /// What every object's random numbers derive from.
    #[serde(default)]
    pub seed: u64,
    /// How far walkers keep from obstacles: 0.4 unless set.
    #[serde(default = "default_agent_radius")]
    pub agent_radius: f32,
    /// The seconds for which a noise is remembered: 10 unless set.
    #[serde(default = "default_noise_lifetime")]
    pub noise_lifetime: f32,
    /// Walls and cover.
    #[serde(default, rename = "obstacle")]
    pub obstacles: Vec<Obstacle>,
    /// The objects, which get their ids in this order, each before its children.
    #[serde(default, rename = "object")]
    pub objects: Vec<ObjectSpec>,
    /// The script.
    #[serde(default, rename = "cue")]
    pub cues: Vec<Cue>,
    /// Stand-ins are for `bt run` alone, so a saved world has none.
    #[doc(hidden)]
    #[serde(skip)]
    pub __stand_ins: Vec<StandInSpec>,
}

/// What `bt run` does in place of one of a game's kinds or methods.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandInSpec {
    pub name: String,
    #[serde(default)]
    pub fails: bool,
    #[serde(default, deserialize_with = "seconds")]
    pub seconds: f32,
}

fn seconds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let seconds = Some(f32::deserialize(deserializer)?).filter(|seconds| *seconds >= 0.0);
    seconds.ok_or_else(|| serde::de::Error::custom("`seconds` must be 0 or more"))
}

/// The version of the scene format that this crate reads.
const VERSION: u32 = 1;

fn default_agent_radius() -> f32 {
    0.4
}

fn default_noise_lifetime() -> f32 {
    10.0
}

impl Scene {
    /// Empty ground of this size, centered on the origin.
    #[must_use]
    pub fn new(width: f32, depth: f32) -> Self {
        Self {
            version: VERSION,
            width,
            depth,
            seed: 0,
            agent_radius: default_agent_radius(),
            noise_lifetime: default_noise_lifetime(),
            obstacles: Vec::new(),
            objects: Vec::new(),
            cues: Vec::new(),
            __stand_ins: Vec::new(),
        }
    }

    /// A yard with something for every built-in node: walls and low cover, an `Agent` to run a tree,
    /// a `Player` tagged `Player` and `Target` who walks about, a route named `Waypoints`, and a
    /// `Crate` that makes a noise every few seconds.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "the text is fixed, and tested")]
    pub fn sample() -> Self {
        include_str!("../../scenes/sample.toml")
            .parse()
            .expect("the sample scene is valid")
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds an obstacle.
    #[must_use]
    pub fn with_obstacle(mut self, obstacle: Obstacle) -> Self {
        self.obstacles.push(obstacle);
        self
    }

    /// Adds an object.
    #[must_use]
    pub fn with_object(mut self, object: ObjectSpec) -> Self {
        self.objects.push(object);
        self
    }

    /// Adds a line to the script.
    #[must_use]
    pub fn with_cue(mut self, cue: Cue) -> Self {
        self.cues.push(cue);
        self
    }
}

/// A box. Nobody walks through it, whatever its height, but a low one can be seen over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a table, such as `{ position = [0, 0, 0], size = [1, 3, 8] }`")]
#[non_exhaustive]
pub struct Obstacle {
    /// This is the middle of the box's base.
    #[serde(deserialize_with = "point::one")]
    pub position: [f32; 3],
    /// These are the box's width, height and depth.
    #[serde(deserialize_with = "point::one")]
    pub size: [f32; 3],
    /// The box is turned this many degrees about the vertical: at 90 its depth lies along x.
    #[serde(default)]
    pub facing: f32,
}

impl Obstacle {
    /// A box that is square to the axes.
    #[must_use]
    pub const fn new(position: [f32; 3], size: [f32; 3]) -> Self {
        Self {
            position,
            size,
            facing: 0.0,
        }
    }

    /// Sets the box's turn, in degrees.
    #[must_use]
    pub const fn facing(self, facing: f32) -> Self {
        Self { facing, ..self }
    }
}

/// An object as it starts out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a table, such as `{ position = [0, 0, 0] }`")]
#[non_exhaustive]
pub struct ObjectSpec {
    /// The object's name need not be unique, and may be empty.
    #[serde(default)]
    pub name: String,
    /// `#Tag` patterns find the object by these tags, which are written without the `#`.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The object's feet are here. A child's position is in the world, not relative to its parent.
    #[serde(deserialize_with = "point::one")]
    pub position: [f32; 3],
    /// The object faces this way, in degrees: 0 is +z, and 90 is +x.
    #[serde(default)]
    pub facing: f32,
    /// These are the object's children, which `nav_patrol` walks in this order.
    #[serde(default)]
    pub children: Vec<ObjectSpec>,
}

impl ObjectSpec {
    /// An object with no tags that faces +z.
    #[must_use]
    pub fn new(name: impl Into<String>, position: [f32; 3]) -> Self {
        Self {
            name: name.into(),
            tags: Vec::new(),
            position,
            facing: 0.0,
            children: Vec::new(),
        }
    }

    /// A route for `nav_patrol`: an object with a nameless child at each of the points.
    #[must_use]
    pub fn route(name: impl Into<String>, points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let waypoints = points.into_iter().map(|point| Self::new("", point));
        waypoints.fold(Self::new(name, [0.0; 3]), Self::with_child)
    }

    /// Adds a tag.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Adds a child.
    #[must_use]
    pub fn with_child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// Sets which way the object faces, in degrees.
    #[must_use]
    pub fn facing(self, facing: f32) -> Self {
        Self { facing, ..self }
    }
}
