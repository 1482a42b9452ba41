//! Checks every run of a behavior tree in a test.
//!
//! A tree is a small value, so an [`Explorer`] can visit every state that it and a small world can
//! be in. It runs the code that ships, and answers with a shortest run to each fault.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_explore::Explorer;
//! use serde::Serialize;
//!
//! #[derive(Clone, Default, Serialize)]
//! struct World { sees_enemy: bool, has_claim: bool }
//!
//! behavior_tree! {
//!     #[derive(Clone, Serialize)]
//!     struct Guard;
//!
//!     fn tick(&mut self, world: &mut World, dt: f32) {
//!         reactive_sequence {
//!             world.sees_enemy,
//!             sequence { world.has_claim = true, wait(1.0), world.has_claim = false },
//!         }
//!     }
//! }
//!
//! let report = Explorer::new(Guard::new(), World::default(), |guard, world, choice| {
//!     world.sees_enemy = choice.flag();
//!     let _ = guard.tick(world, 0.25);
//! })
//! .always("no claim in peace", |_, world| world.sees_enemy || !world.has_claim)
//! .run();
//!
//! assert!(report.is_complete());
//! // An abort skips the step that gives the claim back.
//! assert_eq!(report.failure("no claim in peace").map(|run| run.frames()), Some(2));
//! println!("{report}");
//! ```
//!
//! The repository's `docs/exploring.md` has the rules.

mod choice;
mod counterexample;
mod explorer;
mod graph;
mod key;
mod oscillation;
mod report;
mod search;
mod session;
mod story;
mod switch;

pub use choice::Choice;
pub use counterexample::Counterexample;
pub use explorer::{Explorer, Progress};
pub use oscillation::Oscillation;
pub use report::Report;

#[cfg(doctest)]
#[doc = include_str!("../../docs/exploring.md")]
struct Manual;
