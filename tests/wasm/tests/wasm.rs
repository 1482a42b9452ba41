//! Trees, saves and mods with no clock, no threads, no files and a 32-bit `usize`.

#[path = "../../live/tests/saves/smiths.rs"]
mod smiths;

use std::fmt::Write;

use bt_compiler::limits::MAX_DEPTH;
use bt_core::Crowd;
use bt_core::prelude::*;
use bt_live::{Listener, Mod, Profile, Reloading};
use serde::{Deserialize, Serialize};

use smiths::{Smith, smiths};

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Ringer;

    fn tick(&mut self, rings: &mut u32, dt: f32) { sequence { wait(1.0), *rings += 1 } }
}

#[test]
fn a_crowd_sleeps_and_wakes() {
    let (mut crowd, mut rings) = (Crowd::new(), 0);
    crowd.insert(Ringer::new());
    crowd.tick(0.5, |_, ringer, dt| ringer.tick(&mut rings, dt));
    assert_eq!((crowd.awake(), rings), (0, 0));
    crowd.tick(0.5, |_, ringer, dt| ringer.tick(&mut rings, dt));
    assert_eq!(rings, 1);
}

#[test]
fn a_run_goes_on_from_a_save() {
    let (mut ringer, mut rings) = (Ringer::new(), 0);
    assert_eq!(ringer.tick(&mut rings, 0.5), Status::Running);
    let save = serde_json::to_string(&ringer).unwrap();
    let mut loaded: Ringer = serde_json::from_str(&save).unwrap();
    assert_eq!(loaded.tick(&mut rings, 0.5), Status::Success);
}

#[test]
fn a_mod_resumes_from_a_save_of_a_64_bit_game() {
    let expected = smiths();
    let save = include_str!("../../live/tests/saves/fixtures/v2_mod.json");
    let mut loaded: (_, Reloading<Smith>) = serde_json::from_str(save).unwrap();
    assert_eq!(loaded, expected);
    let mut profile = Profile::new();
    let answers = [0.5, 1.5].map(|dt| profile.tick(&mut loaded.1, &mut (), dt));
    assert_eq!(answers, [Status::Running, Status::Success]);
}

#[test]
fn the_deepest_mod_runs_and_keeps_its_place_when_it_is_reloaded() {
    let deep = |leaf: &str| {
        let mut text = "node 0 root 0 0\n".to_owned();
        for id in 1..=MAX_DEPTH {
            let node = if id < MAX_DEPTH { "parallel 0 0" } else { leaf };
            writeln!(text, "node {id} {node}\nlink {} {id}", id - 1).unwrap();
        }
        Ok(text.into())
    };
    let tower = Mod::load("Tower.tbt", |_| deep("wait 0 0 2")).unwrap();
    let mut smith = tower.spawn(Smith::new());
    assert_eq!(smith.tick(&mut (), 1.0), Status::Running);
    let error = tower.reload(|_| deep("wiat 0 0")).unwrap_err();
    assert!(error.to_string().contains("unknown kind `wiat`"));
    tower.reload(|_| deep("wait 0 0 9")).unwrap();
    assert_eq!(smith.tick(&mut (), 1.0), Status::Success);
}
