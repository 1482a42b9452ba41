//! Explores small trees whose answers are known.

mod brute_force;
mod draws;
mod forms;
mod holds;
mod limits;
mod oscillation;
mod properties;
mod sameness;
mod stories;

use bt_explore::{Counterexample, Report};

/// A tree that can be explored, with `$cx` for its context.
macro_rules! tree {
    ($(#[$option:meta])? $name:ident, |$cx:ident: $context:ty| $($nodes:tt)*) => {
        bt_core::behavior_tree! {
            #[derive(Clone, serde::Serialize)]
            $(#[$option])?
            struct $name;

            fn tick(&mut self, $cx: &mut $context, dt: f32) { $($nodes)* }
        }
    };
}
use tree;

fn frames(report: &Report<'_>, name: &str) -> Option<usize> {
    report.failure(name).map(Counterexample::frames)
}

fn never_started(report: &Report<'_>) -> Vec<&'static str> {
    report
        .never_started()
        .iter()
        .map(|node| node.label())
        .collect()
}

/// A host whose own draws an explorer must never ask for.
#[derive(Clone, Default, serde::Serialize)]
struct Dice {
    log: Vec<u8>,
}

impl bt_core::host::Random for Dice {
    fn random(&mut self) -> f32 {
        unreachable!("the explorer decides each draw")
    }
}
