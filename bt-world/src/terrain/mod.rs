//! The navigation mesh and the walls, which are built once from a scene's obstacles.

mod navmesh;
mod walls;

pub(crate) use navmesh::NavMesh;
pub(crate) use walls::Walls;
