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
use crate::machine::observer;

#[inline]
#[must_use]
pub fn log(text: &str) -> bool {
    log::info!(target: "bt", "{text}");
    true
}

#[inline]
pub fn chance<C: Random + ?Sized>(cx: &mut C, probability: f32) -> bool {
    match observer() {
        Some(observer) if probability > 0.0 => probability >= 1.0 || observer.outcome(2) == 1,
        Some(_) => false,
        None => cx.random() < probability,
    }
}
