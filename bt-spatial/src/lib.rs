//! The spatial indexes of bt-bevy and bt-world: a [`Grid`] of objects and a [`NoiseMap`].
//!
//! This crate is internal. Any release may change its API.

mod grid;
mod layout;
mod nearest;
mod neighbors;
mod noises;
mod search;

pub use grid::{Grid, Point};
pub use neighbors::Neighbors;
pub use noises::{Made, NoiseMap};
pub use search::Reach;
