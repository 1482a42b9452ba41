//! Saving and loading running trees. `docs/saving.md` has the rules and the format.

#[path = "../behavior/host.rs"]
#[expect(dead_code, reason = "the behavior tests use the rest")]
mod host;

#[macro_use]
mod formats;
mod everything;

mod calls;
mod clocks;
mod damaged;
mod edits;
mod fields;
mod fixtures;
mod flow;
mod matrix;
mod numbers;
mod patches;
mod resuming;
mod runners;
