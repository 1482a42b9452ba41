//! The language of the two macros, as `docs/language.md` describes it.
//!
//! The workspace's lints apply to these trees, so clippy also checks the code that they become.

mod arguments;
mod contexts;
mod derives;
mod elsewhere;
mod fields;
mod files;
mod keys;
mod kinds;
mod leaves;
mod names;
mod reentry;
mod sets;
mod settings;
mod support;
mod tasks;
mod words;
mod wrappers;
