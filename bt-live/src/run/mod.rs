//! Runs files: reloaded versions, mods, and trees that were never compiled.

pub(crate) mod error;
#[cfg(feature = "reload")]
pub(crate) mod files;
#[cfg(feature = "mods")]
mod interpret;
#[cfg(feature = "reload")]
pub(crate) mod interpreter;
#[cfg(feature = "mods")]
pub(crate) mod mods;
pub(crate) mod reloading;
#[cfg(feature = "mods")]
pub(crate) mod version;
#[cfg(feature = "mods")]
mod versions;
