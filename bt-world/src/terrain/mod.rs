//! What is built from a scene's obstacles, once.

mod navmesh;
mod walls;

pub(crate) use navmesh::{NavMesh, Snap};
pub(crate) use walls::Walls;
