//! Behavior trees for games, compiled to flat state machines.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod host;
mod space;
mod value;

pub use value::{ObjectId, Value};
