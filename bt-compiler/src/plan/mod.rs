//! From a checked tree to a flat state machine. `docs/internals.md` explains the design.
//!
//! `kinds` reduces each node to a flow and its `needs` of the state, `layout` gives that state
//! room, `parts` cuts a large tree into functions, and `lower` writes each as steps.

mod allocate;
mod blocks;
mod flow;
mod keys;
mod kinds;
mod layout;
mod lower;
mod needs;
mod operands;
mod parts;
mod shape;
mod steps;
#[cfg(feature = "text")]
mod text;

pub use flow::Role;
pub use keys::{key, word_methods};
pub use layout::{Array, Layout, Share, Storage};
pub use lower::{Function, Mode};
pub use shape::{Plan, Purpose};
pub use steps::{Blame, Label, Member, Place, Routine, Status, Step, Target, Term, Type, Usage};
