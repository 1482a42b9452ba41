//! Trees that a shipped game makes from text.

mod load;
mod modded;
#[cfg(feature = "serde")]
mod save;

pub use load::Mod;
pub use modded::Modded;
