//! The compiler behind `bt-core`'s macros and the `bt` command.
//!
//! Games depend on `bt-core`. This crate is the workspace's own machinery, and its API may change
//! in any release.

mod backing;
pub mod builds;
pub mod catalog;
pub mod diagnostic;
pub mod files;
pub mod fingerprint;
pub mod identity;
pub mod inboxes;
pub mod label;
pub mod limits;
pub mod lint;
pub mod manifest;
pub mod model;
pub mod names;
#[cfg(feature = "tools")]
pub mod palette;
#[cfg(feature = "picture")]
pub mod picture;
pub mod plan;
pub mod resolve;
pub mod source;
pub mod stack;
pub mod suggest;
pub mod syntax;
pub mod tbt;
pub mod words;
