//! Proves that the boss lands every blow that it winds up, leaves no animation playing, and never
//! dithers.
//!
//! `cargo test --example boss --features proofs`

use bt_core::prelude::*;
use bt_explore::{Counterexample, Explorer, Report};
use serde::Serialize;

use super::Boss;
use super::fight::{Arena, Swing};

const COMMITS: &str = "no wind-up is called off";
const RELEASES: &str = "an abort stops the animation";

#[derive(Clone, Default, Serialize)]
struct Stage {
    arena: Arena,
    /// Three hits fell the boss, and more would only add states.
    hits: u8,
    is_winding_up: bool,
    has_called_off: bool,
}

impl Stage {
    fn read_news(&mut self) {
        for news in self.arena.news.drain(..) {
            if news.contains("lands") {
                self.is_winding_up = false;
            } else if !news.contains("freezes") && !news.contains("goes on") {
                self.has_called_off |= self.is_winding_up;
                self.is_winding_up = news.contains("winds up");
            }
        }
    }
}

/// On each frame the players hit the boss, stun it or do nothing.
fn explore(boss: impl Tree + Task<Arena> + Clone + Serialize + Send + 'static) -> Report<'static> {
    Explorer::new(boss, Stage::default(), |boss, stage, choice| {
        match choice.below(3) {
            1 if stage.hits < 3 => {
                stage.hits += 1;
                boss.send_event_with("Hit", Value::Number(40.0));
            }
            2 => _ = boss.send_event("Stun"),
            _ => {}
        }
        let _ = boss.tick(&mut stage.arena, 1.0);
        stage.read_news();
    })
    .always(COMMITS, |_, stage| !stage.has_called_off)
    .always(RELEASES, |boss, stage| {
        let mut arena = stage.arena.clone();
        boss.clone().end(&mut arena, true);
        arena.animations == 0
    })
    .run()
}

#[test]
fn every_blow_lands_every_animation_stops_and_no_branch_oscillates() {
    let report = explore(Boss::new());
    report.assert_ok();
    assert!(report.never_started().is_empty(), "{report}");
}

behavior_tree! {
    /// Flinches in the middle of a wind-up, and stops its own animation in a step that an abort skips.
    #[derive(Clone, Serialize)]
    struct Careless;

    fn tick(&mut self, arena: &mut Arena, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit"), arena.tell("flinches") },
            sequence {
                task(Swing::new("swipe", 2.0)),
                arena.animations = 1,
                wait(2.0),
                arena.animations = 0,
            },
        }
    }
}

#[test]
fn a_careless_boss_fails_both() {
    let report = explore(Careless::new());
    let frames = |name| report.failure(name).map(Counterexample::frames);
    assert_eq!(
        [COMMITS, RELEASES].map(frames),
        [Some(2), Some(2)],
        "{report}"
    );
}
