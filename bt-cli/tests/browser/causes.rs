//! What the page says of why a node does not run, in a game and in its recording.

use bt_core::prelude::*;
use bt_live::{Listener, LiveView, Recorder};
use tempfile::TempDir;

use crate::driver;
use crate::game::Game;
use crate::page::Page;

/// Selects the first node that has these words.
pub fn pick(page: &mut Page, words: &str) {
    page.until("document.getElementById('waiting').hidden");
    page.enter("find", &format!("{words:?}"));
    page.wait_until("a match", |page| page.text("matches") != "0 found");
    page.press("tree", "Escape");
    page.press("find", "Enter");
    page.expect("inspector", words);
}

fn expect_why(page: &mut Page, node: &str, words: &str) {
    pick(page, node);
    page.expect("why", words);
}

#[test]
fn a_waiting_branch_says_what_holds_it_up() {
    behavior_tree! {
        #[tree(allow(unreachable_node, short_timeout))]
        struct Guard { alert: bool }

        fn tick(&mut self, cx: &mut (), dt: f32) {
            parallel {
                reactive_selector { repeat { wait(50.0) }, wait(1.0) },
                selector { sequence { bb_flag("alert"), wait(2.0) }, wait(60.0) },
                repeat { succeed { reactive_selector {
                    sequence { self.alert && dt > 9.0, wait(3.0) },
                    timeout(1.5) { wait(70.0) },
                } } },
            }
        }
    }
    let Some(program) = driver::wanted() else {
        return;
    };
    let folder = TempDir::new().unwrap();
    let mut recorder = Recorder::create(folder.path().join("run.btrec")).unwrap();
    let (view, mut guard) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Guard::new());
    for _ in 0..3 {
        (view.agent(0), &mut recorder).tick(&mut guard, &mut (), 1.0);
        guard.alert = true;
    }
    recorder.finish().unwrap();
    let (_replay, replayed) = Game::within(folder.into(), "replay run.btrec");
    for url in [view.url(), replayed] {
        let page = &mut Page::open(&program, &url);
        page.expect("blackboard", "alert\ntrue");
        expect_why(page, "wait(1.0)", "Not reached: wait(50.0) is running");
        page.click("#why-skipped");
        page.expect("inspector", "wait(50.0)");
        assert_eq!(page.text("why"), "");

        let held = "selector is held in a later child, wait(60.0), and will not ask again";
        expect_why(page, "wait(2.0)", held);
        assert!(!page.text("why").contains("alert"));
        let timed_out = "Last run aborted because timeout(1.5) ran out of time";
        expect_why(page, "wait(70.0)", timed_out);
        assert_eq!(page.text("why-skipped"), "");
    }
}

#[test]
fn stuns_commitments_and_phases_are_explained() {
    behavior_tree! {
        struct Boss { is_stunned: bool, is_hurt: bool }

        fn tick(&mut self, cx: &mut (), dt: f32) {
            pause_while(self.is_stunned) {
                states {
                    calm => reactive_selector {
                        sequence { self.is_hurt, log("Ouch"), goto(angry) },
                        sequence { uninterruptible { wait(3.0) }, wait(40.0) },
                    },
                    angry => wait(50.0),
                }
            }
        }
    }
    let Some(program) = driver::wanted() else {
        return;
    };
    let (view, mut boss) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Boss::new());
    view.tick(0, &mut boss, &mut (), 1.0);
    boss.is_hurt = true;
    view.tick(0, &mut boss, &mut (), 1.0);
    let page = &mut Page::open(&program, &view.url());
    expect_why(page, "self.is_hurt", "uninterruptible holds off the checks");
    expect_why(page, "wait(50.0)", "Not chosen: states is in state(calm)");

    boss.is_stunned = true;
    view.tick(0, &mut boss, &mut (), 1.0);
    let paused = "Paused: the condition of pause_while(self.is_stunned) holds";
    expect_why(page, "wait(3.0)", paused);
    page.expect("node-state", "paused");
    page.expect("running", "(paused)");

    boss.is_stunned = false;
    for _ in 0..3 {
        view.tick(0, &mut boss, &mut (), 1.0);
    }
    page.expect("running", "wait(50.0)");
    expect_why(
        page,
        "uninterruptible",
        "Not chosen: states is in state(angry)",
    );
    page.expect(
        "why",
        "aborted because sequence took over, after self.is_hurt succeeded",
    );
    expect_why(
        page,
        "state(calm)",
        "aborted because goto(angry) switched the state",
    );
    pick(page, "states");
    page.expect("notes", "is in state(angry)");
}
