//! Carries an agent's progress from one version of its tree to another: through a save, a reload or
//! a new version of a mod. `docs/patches.md` has the rules.
//!
//! The old version lists its [`Memory`] and its run as [`Entry`]s, each with the keys that
//! bt-compiler has given its node. A [`Matcher`] looks those up in the new version. Both see their
//! tree as a [`Run`], so neither knows whether it is compiled or interpreted, and neither needs a heap.

mod compiled;
mod entries;
mod identity;
mod lost;
mod matcher;
mod memory;
mod node_set;
mod run;
mod shared;

pub use compiled::*;
pub use entries::*;
pub use identity::*;
pub use lost::*;
pub use matcher::*;
pub use memory::*;
pub use run::*;
pub use shared::*;

#[cfg(feature = "serde")]
pub(crate) use node_set::NodeSet;
