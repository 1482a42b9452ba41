//! Trees made from text.

mod extremes;
mod fields;
mod loading;
mod names;
mod running;
mod saves;
mod sets;
mod size;
mod types;

use std::io;

use bt_core::prelude::*;
use bt_live::{LoadError, Mod};
use bt_live_tests::editing::file;
use bt_live_tests::{Work, note};
use serde::{Deserialize, Serialize};

/// It has no host trait.
struct Ring;

impl Ring {
    #[expect(clippy::unused_self, reason = "files call methods")]
    fn bow(&mut self) {
        note("bow");
    }
}

behavior_tree! {
    #[derive(Clone, Serialize, Deserialize)]
    #[tree(mods, methods(bow))]
    struct Boxer { #[key] stamina: f32 = 5.0, #[key] rounds: u8 }

    fn tick(&mut self, ring: &mut Ring, dt: f32) { punch(1) }

    #[node("punch")]
    fn punch(force: f32, #[words("jab", "hook")] style: &'static str = "jab") {
        sequence { wait(0.5), note(format!("{style} {force}")) }
    }

    #[node("twice")]
    fn run_twice() { repeat(2) { child } }

    #[node("clinch")]
    fn clinch() { task(Work("clinch", 9)) }
}

/// The first file is the mod's own.
fn load(files: &[(&str, &str)]) -> Result<Mod<Boxer>, LoadError> {
    Mod::load(files[0].0, |path| {
        let found = files.iter().find(|(name, _)| *name == path);
        Ok(file(found.ok_or(io::ErrorKind::NotFound)?.1).into())
    })
}
