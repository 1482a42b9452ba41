//! Breakpoints, changes and recordings.

use std::fs;
use std::sync::Arc;

use bt_core::prelude::*;
use bt_live::LiveView;

use crate::chromium::{self, Page};
use crate::game::{Game, bt};
use crate::{laps, tree};

pub fn select(page: &mut Page, words: &str) {
    page.expect("running", "wait");
    page.enter("find", &format!("{words:?}"));
    page.press("find", "Enter");
    page.evaluate("document.getElementById('tree').focus()");
}

#[test]
fn a_breakpoint_stops_the_world_and_the_page_changes_the_agent() {
    let Some(program) = chromium::wanted() else {
        return;
    };
    let (_game, url) = Game::start(&tree("Laps", "0.3", "0.4"));
    let page = &mut Page::open(&program, &url);
    select(page, "asleep");
    page.expect("why", "Turned down: bb.flag(\"<b>asleep</b>\") failed");
    select(page, "0.4");
    page.expect("notes", "s left");
    page.expect("counts", "runs");

    page.click("#break-start");
    page.expect("connection", "Stopped, and the game too");
    let current = |page: &mut Page, words: &str| {
        page.until(&format!(
            "document.querySelector('#events [aria-current=true]').innerText == {words:?}"
        ));
    };
    current(page, "wait(0.4) started");
    page.keys("[");
    current(page, "wait(0.3) succeeded");
    page.click("#previous-success");
    current(page, "wait(0.4) succeeded");
    page.click("#next-start");
    current(page, "wait(0.4) started");
    page.expect("notes", "0.38 s left");
    page.keys("s");
    page.expect("notes", "0.36 s left");

    page.click("#break-start");
    page.until("document.getElementById('break-start').ariaPressed == 'false'");
    page.enter("key-name", "'laps'");
    page.click("#key-value");
    page.write("500");
    page.keys("Enter");
    page.click("#pause");
    page.wait_until("the new count", |page| laps(page) >= 500.0);
    // The node's notes come and go, and would move the field from under the pointer.
    page.press("tree", "Escape");
    page.expect("inspector", "Select a node");
    page.click("#event-name");
    page.write("Bell");
    page.keys("Enter");
    page.expect("notice", "No node listens for Bell");

    select(page, "asleep");
    page.expect("inspector", "asleep");
    page.enter("force", "'success'");
    page.wait_until("nothing to run", |page| page.text("running").is_empty());
    page.enter("find", "'0.3'");
    page.press("find", "Enter");
    page.expect("why", "Not reached: bb.flag(\"<b>asleep</b>\") succeeded");
}

#[test]
fn branches_that_abort_each_other_are_warned_of() {
    let Some(program) = chromium::wanted() else {
        return;
    };
    let restless = "node 1 root 0 0\nnode 2 reactive.selector 0 0\nnode 3 cooldown 0 0 0.2\nnode 4 timeout 0 0 0.1\n\
        node 5 wait 0 0 5\nnode 6 wait 1 0 6\nlink 1 2\nlink 2 3\nlink 3 4\nlink 4 5\nlink 2 6\n";
    let (_game, url) = Game::start(restless);
    let page = &mut Page::open(&program, &url);
    page.expect(
        "warnings",
        "(Laps.tbt:3) and wait(6) (Laps.tbt:6) keep aborting each other",
    );
}

#[test]
fn a_recording_opens_up_to_its_cut() {
    let Some(program) = chromium::wanted() else {
        return;
    };
    let (game, _) = Game::start(&tree("Laps", "1", "1"));
    let run = bt(
        game.folder.path(),
        "run Laps.tbt --seconds 70 --record run.btrec",
    )
    .output();
    assert!(run.unwrap().status.success());
    let whole = fs::read(game.path("run.btrec")).unwrap();
    fs::write(game.path("cut.btrec"), &whole[..whole.len() * 5 / 7]).unwrap();
    let (_replay, url) = Game::within(Arc::clone(&game.folder), "replay cut.btrec");
    let page = &mut Page::open(&program, &url);
    page.expect("connection", "Recording");
    page.expect("title", "Laps · 30 to 5");
    page.wait_until("its last frame", |page| (24.0..28.0).contains(&laps(page)));
    page.expect("story", "starts wait(1)");

    page.enter("agents", "'0'");
    page.expect("title", "0 to 30 s");
    page.wait_until("the part's end", |page| (15.0..17.0).contains(&laps(page)));
    page.enter("scrub", "-30");
    page.expect("blackboard", "laps\n1");
    page.click("#pause");
    page.expect("blackboard", "laps\n2");
}

#[test]
fn version_1_of_a_recording_opens() {
    let Some(program) = chromium::wanted() else {
        return;
    };
    let plain = include_str!("v1.btrec");
    let from_windows = format!("\u{FEFF}{}", plain.replace('\n', "\r\n"));
    for text in [plain, &from_windows] {
        let (_replay, url) = Game::with(&[("v1.btrec", text)], "replay v1.btrec");
        let page = &mut Page::open(&program, &url);
        page.expect("running", "nav.wander");
        page.click("#running .tip");
        page.expect("counts", "runs");
        page.expect("story", "Guard starts");
    }
}

#[test]
fn a_nested_tree_appears_with_what_it_holds() {
    behavior_tree! {
        struct Haul { #[arg] sacks: u8 }
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { self.sacks += 1, wait(7.0) } }
    }
    behavior_tree! {
        struct Worker;
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { wait(1.0), task(Haul::new(2)), wait(3.0) } }
    }
    let Some(program) = chromium::wanted() else {
        return;
    };
    let (view, mut worker) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Worker::new());
    view.tick(0, &mut worker, &mut (), 0.5);
    let page = &mut Page::open(&program, &view.url());
    select(page, "Haul");
    page.expect("inspector", "Haul::new(2)");
    view.tick(0, &mut worker, &mut (), 0.5);
    page.expect("running", "task\nsequence\nwait(7.0)");
    page.expect("notes", "sacks\n3");
    page.keys("ArrowDown ArrowDown");
    page.expect("inspector", "self.sacks += 1");
    page.click("#earlier");
    page.expect("running", "wait(1.0)");
}
