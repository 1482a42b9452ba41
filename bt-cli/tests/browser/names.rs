//! The names of nodes, in the editor and in a recording.

use std::sync::Arc;

use crate::debugging::select;
use crate::driver;
use crate::editing::{Editor, SMALL, WAIT};
use crate::game::{Game, bt};
use crate::input::LEFT;
use crate::page::Page;
use crate::tree;

#[test]
fn a_designer_sets_finds_changes_and_clears_a_name() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.click(WAIT, LEFT, None);
    editor.page.expect("settings", "node name");
    editor.set("node-name", "<i>a nap");
    editor.shows(r#"root(sequence("<i>a nap" bb.set))"#);
    let named = SMALL.replace("node 3", "# name 3 \"<i>a nap\"\r\nnode 3");
    assert_eq!(editor.saved("Small.tbt"), named);
    editor.page.enter("find", "'a nap'");
    editor.page.expect("matches", "1 found");

    editor.set("node-name", "doze");
    editor.shows(r#"root(sequence("doze" bb.set))"#);
    editor.page.keys("Enter Ctrl+z");
    editor.field_shows("node-name", "<i>a nap");
    editor.set("node-name", " ");
    editor.shows("root(sequence(wait bb.set))");
    assert_eq!(editor.saved("Small.tbt"), SMALL);
}

#[test]
fn a_recording_shows_and_finds_a_name() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, _) = Game::start(&(tree("Laps", "9", "1") + "# name 6 \"<i>nap\""));
    let run = bt(
        game.folder.path(),
        "run Laps.tbt --seconds 2 --record run.btrec",
    )
    .output();
    assert!(run.unwrap().status.success());
    let (_replay, url) = Game::within(Arc::clone(&game.folder), "replay run.btrec");
    let page = &mut Page::open(&program, &url);
    page.expect("running", r#""<i>nap" wait(9)"#);
    select(page, "nap");
    page.expect("inspector", "\"<i>nap\"\n");
    page.expect("inspector", "Laps.tbt:7");
}
