//! The interpreter: a closure for each node of the checked model, and one agent's running state.
//!
//! Only control flow is here. What a leaf does and how time is counted come from bt-core.

mod bodies;
mod flows;
mod game;
mod holds;
mod identity;
mod kinds;
mod nodes;
mod observers;
#[cfg(feature = "serde")]
mod released;
mod sleep;
mod state;
mod walk;

use std::ops::Deref;
use std::sync::OnceLock;

pub(crate) use game::{Game, GameView, Holes};
pub(crate) use sleep::Lookahead;
pub(crate) use state::State;
pub(crate) use walk::{Node, Walk};
#[cfg(feature = "serde")]
pub(crate) use {
    identity::is_key_values,
    released::{SavedNodes, SavedShared},
};

use crate::run::version::Version;

/// A version with the code that runs it.
pub(crate) struct Program {
    version: Version,
    top: Node,
    /// A traced tick has a top node of its own, so that other ticks need not check for a listener.
    traced_top: OnceLock<Node>,
    /// These are made when a save or a reload first needs them.
    tables: OnceLock<identity::Tables>,
    /// A save of version 1 knows it by this.
    #[cfg(feature = "serde")]
    pub released_shape: OnceLock<String>,
}

impl Program {
    pub fn new(version: Version) -> Self {
        let top = kinds::prepare(&version, 0, |code| code);
        Self {
            version,
            top,
            traced_top: OnceLock::new(),
            tables: OnceLock::new(),
            #[cfg(feature = "serde")]
            released_shape: OnceLock::new(),
        }
    }

    pub fn identity(&self) -> bt_core::__private::Identity<'_> {
        self.tables
            .get_or_init(|| identity::Tables::new(&self.version))
            .identity()
    }

    #[inline]
    pub fn top(&self, is_traced: bool) -> &Node {
        let prepare = || kinds::prepare(&self.version, 0, walk::traced);
        if is_traced {
            self.traced_top.get_or_init(prepare)
        } else {
            &self.top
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
