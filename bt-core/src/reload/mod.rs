//! What generated code tells bt-live, so that a new version of a file, or a mod, can use the game's Rust.

mod bindings;
mod hosts;
mod kinds;
mod open_keys;
mod probe;
#[cfg(feature = "serde")]
mod saves;
mod versions;

pub use bindings::*;
pub use hosts::*;
pub use kinds::*;
pub use open_keys::*;
pub use probe::*;
#[cfg(feature = "serde")]
pub use saves::*;
pub use versions::*;
