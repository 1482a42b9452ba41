//! What each node of a tree does, in numbers.

mod oscillation;
pub(crate) mod outline;
mod tally;

pub use oscillation::Oscillation;
pub use tally::{NodeProfile, Profile};
