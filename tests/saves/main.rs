//! Saving and loading running trees. `docs/patches.md` has the rules.

#[path = "../behavior/host.rs"]
#[allow(dead_code, reason = "the behavior tests use the rest")]
mod host;

#[macro_use]
mod formats;
#[macro_use]
mod patching;
mod everything;

mod calls;
mod clocks;
mod damaged;
mod damaged_version_1;
mod edits;
mod fields;
mod fixtures;
mod flow;
mod heap;
mod holds;
mod lost;
mod matrix;
mod memory;
mod mutations;
mod numbers;
mod positions;
mod released;
mod resuming;
mod runners;
mod runs;
mod tickets;
mod values;
