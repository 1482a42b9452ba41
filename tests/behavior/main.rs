//! What compiled trees do when they run. `docs/nodes.md` has the rules that these tests hold them to.

#![expect(clippy::float_cmp, reason = "the numbers are exact in binary")]

#[macro_use]
mod run;
mod holds;
mod host;

mod blackboard;
mod clock;
mod composites;
mod control;
mod crowd;
mod decorators;
mod events;
mod inspection;
mod large;
mod latent;
mod leaves;
mod moves;
mod names;
mod nesting;
mod observers;
mod ordered;
mod pacing;
mod panics;
mod runner;
mod senses;
mod shared_storage;
mod sleep;
mod start_values;
mod timers;
mod tracing;
mod turns;
