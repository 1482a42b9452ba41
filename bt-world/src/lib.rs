//! A headless, deterministic world in which to run and test behavior trees.
//!
//! A [`Scene`] says what there is: flat ground, box obstacles, objects and a script. A [`World`]
//! runs it, and lends each object an [`Agent`], which implements every trait of [`bt_core::host`].
//! What happens is kept as a [story](World::story), and a [`Recording`] turns a run into an
//! animated SVG.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_world::{Agent, ObjectSpec, Obstacle, Scene, World};
//!
//! behavior_tree! {
//!     struct Scout;
//!
//!     fn tick(&mut self, cx: &mut Agent<'_>, dt: f32) {
//!         sequence { nav_position([5.0, 0.0, 0.0]), event_send("Arrived") }
//!     }
//! }
//!
//! let wall = Obstacle::new([0.0, 0.0, 0.0], [1.0, 3.0, 8.0]);
//! let mut world = World::new(&Scene::new(20.0, 20.0).with_obstacle(wall))?;
//! let id = world.spawn(&ObjectSpec::new("Scout", [-5.0, 0.0, 0.0]))?;
//!
//! let mut scout = Scout::new();
//! while world.agent(id).tick(&mut scout, 0.1) == Status::Running {
//!     world.step(0.1);
//! }
//! // The way around the wall is 13.8 long, where the straight line is 10.
//! assert_eq!(world.story()[0].to_string(), "  4.60s  Scout sends Arrived");
//! # Ok::<(), bt_world::SceneError>(())
//! ```

mod agent;
mod index;
mod mover;
mod name_index;
mod noises;
mod object;
mod saved_ids;
mod scene;
mod state;
mod step;
mod story;
mod svg;
mod terrain;
mod world;

pub use agent::Agent;
pub use object::{Object, View};
pub use scene::{Action, Cue, ObjectSpec, Obstacle, Scene, SceneError};
pub use story::{Entry, Happening};
pub use svg::Recording;
pub use world::World;

/// Where a position lies on the ground.
fn flat([x, _, z]: [f32; 3]) -> glam::Vec2 {
    glam::Vec2::new(x, z)
}

/// Converts seconds to a `Duration`, which adds up exactly however long the world runs. Negative
/// and NaN become 0.
fn duration(seconds: f32) -> std::time::Duration {
    std::time::Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(std::time::Duration::MAX)
}
