//! The interpreter: a closure for each node of the checked model, and one agent's running state.
//!
//! Only control flow is here. What a leaf does and how time is counted come from bt-core.

mod bodies;
mod flows;
mod game;
mod kinds;
mod observers;
#[cfg(feature = "serde")]
mod save;
mod state;
mod walk;

use std::ops::Deref;

pub(crate) use game::{Game, Holes};
#[cfg(feature = "serde")]
pub(crate) use save::{SavedNodes, SavedShared};
pub(crate) use state::State;
pub(crate) use walk::{Node, Walk};

use crate::version::Version;

/// A version with the code that runs it.
pub(crate) struct Program {
    version: Version,
    pub top: Node,
    /// What a save knows it by, once one has asked.
    #[cfg(feature = "serde")]
    pub shape: std::sync::OnceLock<String>,
}

impl Program {
    pub fn new(version: Version) -> Self {
        let top = kinds::prepare(&version, 0);
        Self {
            version,
            top,
            #[cfg(feature = "serde")]
            shape: std::sync::OnceLock::new(),
        }
    }
}

impl Deref for Program {
    type Target = Version;

    #[inline]
    fn deref(&self) -> &Version {
        &self.version
    }
}
