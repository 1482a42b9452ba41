//! What generated code tells this crate about a tree, so that inspecting, comparing and saving it
//! can be ordinary functions.

mod lane;
mod leaf_type;
mod node_state;
mod probe;
mod reflect;
mod role;
mod state;

pub use lane::*;
pub use leaf_type::*;
pub use node_state::*;
pub use probe::*;
pub use reflect::*;
pub use role::*;
pub use state::*;
