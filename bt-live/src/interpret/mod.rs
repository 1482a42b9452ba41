//! The interpreter: a closure for each node of the checked model, and one agent's running state.
//!
//! Only control flow is here. What a leaf does and how time is counted come from bt-core.

mod flows;
mod game;
mod kinds;
mod state;
mod walk;

use std::ops::Deref;

pub(crate) use game::{Game, Host};
pub(crate) use state::State;
pub(crate) use walk::{Node, Walk};

use crate::version::Version;

/// A version with the code that runs it.
pub(crate) struct Program {
    version: Version,
    pub top: Node,
}

impl Program {
    pub fn new(version: Version) -> Self {
        let top = kinds::prepare(&version, 0);
        Self { version, top }
    }
}

impl Deref for Program {
    type Target = Version;

    #[inline]
    fn deref(&self) -> &Version {
        &self.version
    }
}
