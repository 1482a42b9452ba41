//! What generated code tells this crate about a tree, so that inspecting, comparing and saving it
//! can be ordinary functions.

mod dyn_tree;
mod lane;
mod leaf_type;
mod node_state;
mod observer;
mod probe;
mod role;
mod state;

pub use dyn_tree::*;
pub use lane::*;
pub use leaf_type::*;
pub use node_state::*;
pub use observer::*;
pub use probe::*;
pub use role::*;
pub use state::*;
