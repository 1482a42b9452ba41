//! Compiles and runs the Rust examples of the manual: `cargo test -p bt --doc`.
//!
//! An example can use the root package's dev-dependencies, and names files from the root folder.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/language.md")]
mod language {}

#[doc = include_str!("../../docs/control-flow.md")]
mod control_flow {}

#[doc = include_str!("../../docs/composing.md")]
mod composing {}

#[doc = include_str!("../../docs/crowds.md")]
mod crowds {}

#[doc = include_str!("../../docs/reacting.md")]
mod reacting {}

#[doc = include_str!("../../docs/holding.md")]
mod holding {}

#[doc = include_str!("../../docs/running.md")]
mod running {}

#[doc = include_str!("../../docs/saving.md")]
mod saving {}

#[doc = include_str!("../../docs/patches.md")]
mod patches {}

#[doc = include_str!("../../docs/hosts.md")]
mod hosts {}

#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}
