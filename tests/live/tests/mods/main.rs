//! Trees made from text.

mod extremes;
mod fields;
mod loading;
mod names;
mod running;
mod saves;
mod size;

use std::fmt::Write;
use std::io;

use bt_core::prelude::*;
use bt_live::{LoadError, Mod};
use bt_live_tests::note;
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
}

/// A file of nodes, each indented by a space for each level.
fn file(outline: &str) -> String {
    let (mut text, mut parents) = ("node 1 root 0 0\n".to_owned(), vec![1]);
    for (line, id) in outline.lines().zip(2..) {
        let node = line.trim_start();
        parents.truncate(line.len() - node.len() + 1);
        let (key, settings) = node.split_once(' ').unwrap_or((node, ""));
        let parent = parents[parents.len() - 1];
        writeln!(
            text,
            "node {id} {key} {id} 0 {settings}\nlink {parent} {id}"
        )
        .unwrap();
        parents.push(id);
    }
    text
}

/// The first file is the mod's own.
fn load(files: &[(&str, &str)]) -> Result<Mod<Boxer>, LoadError> {
    Mod::load(files[0].0, |path| {
        let found = files.iter().find(|(name, _)| *name == path);
        Ok(file(found.ok_or(io::ErrorKind::NotFound)?.1).into())
    })
}
