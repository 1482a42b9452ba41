//! The interpreter: one agent's running state, and a walk over the checked model that ticks it.
//!
//! Only control flow is here. What a leaf does and how time is counted come from bt-core.

mod game;
mod kinds;
mod state;
mod walk;

pub(crate) use game::{Game, Host};
pub(crate) use state::State;
pub(crate) use walk::Walk;
