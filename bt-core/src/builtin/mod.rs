//! The built-in leaves, each a function named after its kind.

mod blackboard;
mod events;
mod moves;
mod senses;

pub use blackboard::*;
pub use events::*;
pub use moves::*;
pub use senses::*;

use crate::host::Random;

#[inline]
#[must_use]
pub fn log(text: &str) -> bool {
    log::info!(target: "bt", "{text}");
    true
}

#[inline]
pub fn chance<C: Random + ?Sized>(cx: &mut C, probability: f32) -> bool {
    cx.random() < probability
}
