//! A headless, deterministic world in which to run and test behavior trees.
//!
//! A [`Scene`] says what there is: flat ground, box obstacles, objects and a script. A [`World`]
//! runs it, and lends each object an [`Agent`], which implements every trait of [`bt_core::host`].
//! What happens is kept as a [story](World::story), and a [`Recording`] turns a run into an
//! animated SVG.
//!
//! ```
//! use bt_core::host::{Body, Destination, Navigate, Progress};
//! use bt_world::{ObjectSpec, Obstacle, Scene, World};
//!
//! let wall = Obstacle::new([0.0, 0.0, 0.0], [1.0, 3.0, 8.0]);
//! let mut world = World::new(&Scene::new(20.0, 20.0).with_obstacle(wall))?;
//! let scout = world.spawn(&ObjectSpec::new("Scout", [-5.0, 0.0, 0.0]))?;
//!
//! world.agent(scout).set_destination(Destination::new([5.0, 0.0, 0.0], 3.0, 0.3));
//! while world.agent(scout).progress() == Progress::Moving {
//!     world.step(0.1);
//! }
//! assert!(world.agent(scout).position()[0] > 4.6);
//! # Ok::<(), bt_world::SceneError>(())
//! ```

mod agent;
mod index;
mod mover;
mod noises;
mod object;
mod save;
mod scene;
mod script;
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

/// Seconds as the world counts them: exactly, however long it runs. Negative and NaN are 0.
fn duration(seconds: f32) -> std::time::Duration {
    std::time::Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(std::time::Duration::MAX)
}
