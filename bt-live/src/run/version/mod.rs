//! One version of a file and its subtrees, checked and ready to run. All agents share it.

mod bind;
mod check;
mod intern;
mod rust;
mod table;

pub(crate) use bind::{Bound, Key};
pub(crate) use check::{check, digest};
pub(crate) use intern::{intern, kept_bytes};
pub(crate) use rust::Rust;
#[cfg(feature = "reload")]
pub use rust::{StandIn, StandIns};
pub(crate) use table::Version;
