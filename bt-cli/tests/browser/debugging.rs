//! Breakpoints, changes and recordings.

use std::fs;
use std::sync::Arc;

use bt_core::prelude::*;
use bt_live::LiveView;

use crate::causes::pick;
use crate::driver;
use crate::game::{Game, bt};
use crate::page::Page;
use crate::{laps, tree};

pub fn select(page: &mut Page, words: &str) {
    page.expect("running", "wait");
    page.enter("find", &format!("{words:?}"));
    page.press("find", "Enter");
    page.evaluate("document.getElementById('tree').focus()");
}

#[test]
fn a_breakpoint_stops_the_world_and_the_page_changes_the_agent() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (_game, url) = Game::start(&tree("Laps", "0.3", "0.4"));
    let page = &mut Page::open(&program, &url);
    select(page, "asleep");
    page.expect(
        "why",
        "Last run failed: the key \"<b>asleep</b>\" was empty",
    );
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
    page.expect(
        "why",
        "Not reached: bb.flag(\"<b>asleep</b>\") succeeded (the live view forced it to)",
    );
}

#[test]
fn branches_that_abort_each_other_are_warned_of_while_they_do() {
    behavior_tree! {
        struct Restless { is_afraid: bool }

        fn tick(&mut self, cx: &mut (), dt: f32) {
            reactive_selector { reactive_sequence { self.is_afraid, wait(50.0) }, wait(60.0) }
        }
    }
    let Some(program) = driver::wanted() else {
        return;
    };
    let (view, mut agent) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Restless::new());
    for _ in 0..8 {
        agent.is_afraid ^= true;
        view.tick(0, &mut agent, &mut (), 0.1);
    }
    let page = &mut Page::open(&program, &view.url());
    page.expect("warnings", "keep aborting each other: 7 times in a row");
    view.tick(0, &mut agent, &mut (), 5.0);
    page.wait_until("no warning", |page| page.text("warnings").is_empty());
}

/// Shows a moment of a recording, by its seconds from the start.
fn seek(page: &mut Page, seconds: f32) {
    page.enter("scrub", &format!("+input.min + {seconds}"));
}

#[test]
fn a_recording_is_one_timeline_up_to_its_cut() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, _) = Game::start(&tree("Laps", "0.99", "0.97"));
    let run = bt(
        game.folder.path(),
        "run Laps.tbt --seconds 90 --record run.btrec",
    )
    .output();
    assert!(run.unwrap().status.success());
    let whole = game.read("run.btrec");
    let cut = whole.find("\"time\":70.").unwrap();
    fs::write(game.path("cut.btrec"), &whole[..cut]).unwrap();
    let (_replay, url) = Game::within(Arc::clone(&game.folder), "replay cut.btrec");
    let page = &mut Page::open(&program, &url);
    page.expect("connection", "Recording, cut short at 70.0 s");
    page.expect("blackboard", "laps\n36");
    page.expect("story", "starts wait(0.99)");

    // A lap is counted as it starts, so the counts of any moment must agree with the blackboard.
    pick(page, "bb.number");
    for (seconds, lap) in [(0.0, 1), (46.0, 24), (15.0, 8), (60.0, 31)] {
        seek(page, seconds);
        page.expect("clock", &format!("{seconds}.02 s"));
        page.expect("counts", &format!("runs\n{lap}: ✓ {lap} "));
        page.expect("blackboard", &format!("laps\n{lap}"));
    }
    page.click("#pause");
    page.wait_until("it to play", |page| laps(page) > 31.0);
    seek(page, 3.0);
    page.expect("pause", "Play");
    page.expect("clock", "3.02 s");
    page.expect("counts", "runs\n2: ");

    // The second wait started long before the frames that the page has at the end.
    let rare = game.read("Laps.tbt").replace("0.97", "500");
    fs::write(game.path("Rare.tbt"), rare).unwrap();
    let run = "run Rare.tbt --seconds 70 --record rare.btrec";
    assert!(
        bt(game.folder.path(), run)
            .output()
            .unwrap()
            .status
            .success()
    );
    let (_replay, url) = Game::within(Arc::clone(&game.folder), "replay rare.btrec");
    let page = &mut Page::open(&program, &url);
    page.expect("clock", "70.00 s");
    assert_eq!(page.text("connection"), "Recording");
    pick(page, "wait(500)");
    page.expect("counts", "time\n69.0 s");
    page.click("#previous-start");
    page.expect("clock", "1.00 s");
    page.expect("events", "wait(500) started");
}

#[test]
fn a_paused_page_keeps_its_counts_and_changes_no_other_agent() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (_game, url) = Game::start(&tree("Laps", "0.1", "0.2"));
    let page = &mut Page::open(&program, &url);
    pick(page, "bb.number");
    page.wait_until("a few laps", |page| laps(page) >= 6.0);
    page.click("#pause");
    page.expect("connection", "Paused");
    let lap = laps(page);

    let other = &mut Page::open(&program, &url);
    other.wait_until("more laps", |other| laps(other) > lap + 5.0);
    page.expect("counts", &format!("runs\n{lap}: "));
    other.expect("agents", "Agent 1");
    other.enter("agents", "input.options[1].value");
    other.expect("title", "Agent 1");
    page.enter("key-name", "'laps'");
    page.click("#key-value");
    page.write("500");
    page.keys("Enter");
    page.expect("notice", "Not done: Agent 1 is traced now");
}

#[test]
fn set_knows_types_objects_and_decimal_commas() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let file = "key speed number\nkey foe object\nkey mood word\nkey alert flag\nkey post position\n\
        node 1 root 0 0\nnode 2 wait 0 0 900\nlink 1 2\n";
    let (_game, url) = Game::with(&[("T.tbt", file)], "run T.tbt --live");
    let page = &mut Page::open(&program, &url);
    page.expect("blackboard", "speed");
    for (key, value, notice) in [
        ("speed", "0,5", "Set speed to 0.5"),
        (
            "speed",
            "true",
            "Cannot set speed: it has the type `number`",
        ),
        ("foe", "Player", "Set foe to Player (object "),
        ("foe", "3", "Cannot set foe: it has the type `object`"),
        ("mood", "Angry", "Set mood to angry"),
        ("alert", "1", "Set alert to true"),
        ("post", "1,5 0 2,5", "Set post to 1.50, 0.00, 2.50"),
        ("post", "4,0,-2", "Set post to 4.00, 0.00, -2.00"),
        ("foe", "", "Set foe to empty"),
    ] {
        page.enter("key-name", &format!("'{key}'"));
        page.enter("key-value", &format!("'{value}'"));
        page.click("#key-form button");
        page.expect("notice", notice);
    }
    page.expect("blackboard", "speed\n0.5");
}

#[test]
fn a_breakpoint_stays_on_its_node_through_a_reload() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, url) = Game::start(&tree("Laps", "900", "0.4"));
    let page = &mut Page::open(&program, &url);
    pick(page, "wait(0.4)");
    page.click("#break-start");
    page.until("document.getElementById('break-start').ariaPressed == 'true'");
    // Two new nodes end the long wait and move the other one down, which is edited too.
    let above = "node 8 succeed 1 0\nnode 9 timeout 0 0 0.1\nlink 4 8\nlink 8 9\nlink 9 6";
    game.save(&tree("Laps", "900", "0.5").replace("link 4 6", above));
    page.expect("connection", "Stopped, and the game too");
    page.until(
        "document.querySelector('#events [aria-current=true]').innerText == 'wait(0.5) started'",
    );
}

#[test]
fn a_slot_shows_its_fields_between_runs() {
    behavior_tree! {
        struct Haul { sacks: u8 }
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { self.sacks += 1, wait(2.0) } }
    }
    behavior_tree! {
        struct Worker { haul: Haul }
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { wait(1.5), slot(self.haul), wait(90.0) } }
    }
    let Some(program) = driver::wanted() else {
        return;
    };
    let (view, mut worker) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Worker::new());
    view.tick(0, &mut worker, &mut (), 1.0);
    let page = &mut Page::open(&program, &view.url());
    page.expect("blackboard", "Haul › sacks\n0");
    for _ in 0..3 {
        view.tick(0, &mut worker, &mut (), 1.0);
    }
    page.expect("running", "wait(90.0)");
    pick(page, "slot(self.haul)");
    page.expect("notes", "sacks\n1");
}

#[test]
fn version_1_of_a_recording_opens() {
    let Some(program) = driver::wanted() else {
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
    let Some(program) = driver::wanted() else {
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
