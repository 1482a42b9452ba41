//! The editor's server, with no browser, so on every system.

#[path = "../browser/game.rs"]
#[expect(dead_code, reason = "the tests in a browser use the rest")]
mod game;
#[path = "../browser/requests.rs"]
mod requests;

use std::fs;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::support::sequence;
use game::Game;
use requests::{act, post};

const MAIN: &str = "AI/Main.tbt";
const PART: &str = "AI/Parts/Nap.tbt";

fn editor() -> (Game, String) {
    let main = sequence(&["subtree AI/Parts/Nap.tbt"]).replace('\n', "\r\n");
    let files = [(MAIN, &*main), (PART, &sequence(&["wait 1"]))];
    Game::with(&files, "edit .")
}

#[track_caller]
fn accepted(url: &str, file: &str, action: &Value) -> Value {
    let answer = act(url, file, action);
    let objections = [&answer["refusal"], &answer["warning"]];
    assert_eq!(objections, [&Value::Null; 2], "{action}");
    answer
}

fn rename_tree(url: &str, name: &str) {
    accepted(url, MAIN, &json!({ "Edit": [{ "Name": name }] }));
}

#[test]
fn a_save_keeps_the_line_ends_and_leaves_no_other_file() {
    let (game, url) = editor();
    let before = game.read(MAIN);
    rename_tree(&url, "Sleeper");
    assert_eq!(game.read(MAIN), before);
    let state = &accepted(&url, MAIN, &json!("Save"))["state"];
    assert_eq!(game.read(MAIN), format!("tree \"Sleeper\"\r\n{before}"));
    assert_eq!(state["files"], json!([MAIN, PART]));
    assert_eq!(state["sheet"]["problems"], json!([]));
    assert_eq!(fs::read_dir(game.path("AI")).unwrap().count(), 2);
}

#[test]
fn unsaved_edits_come_back_but_only_to_one_editor() {
    let (first, url) = editor();
    rename_tree(&url, "Earlier");
    rename_tree(&url, "Later");
    let folder = Arc::clone(&first.folder);
    let name_in_a_new_editor = || {
        let (_game, url) = Game::within(Arc::clone(&folder), "edit AI/Main.tbt");
        post(&url, None, &json!("Look"))["state"]["sheet"]["name"].take()
    };
    assert_eq!(name_in_a_new_editor(), "Main");
    drop(first);
    assert_eq!(name_in_a_new_editor(), "Later");
}

#[test]
fn a_moved_file_takes_its_callers_along() {
    let (game, url) = editor();
    let text = game.read(PART);
    let ask = |stamp: &Value| {
        let action = json!({ "Refactor": [{ "Move": "AI/Rest/Doze" }, stamp] });
        accepted(&url, PART, &action)
    };
    ask(&ask(&Value::Null)["preview"]["stamp"]);
    assert_eq!(game.read("AI/Rest/Doze.tbt"), text);
    assert!(!game.path(PART).exists());
    assert!(game.read(MAIN).contains("\"AI/Rest/Doze.tbt\"\r\n"));
}

#[test]
fn a_branch_becomes_a_file_and_play_follows_its_unsaved_edits() {
    let (game, url) = editor();
    accepted(&url, PART, &json!({ "Extract": [3, "AI/Parts/Deep/Wait"] }));
    assert!(game.read("AI/Parts/Deep/Wait.tbt").contains("wait"));
    let play = accepted(&url, MAIN, &json!("Play"))["state"]["play"].take();
    let edit = json!({ "Edit": [{ "Wrap": [3, "once"] }] });
    let later = &accepted(&url, "AI/Parts/Deep/Wait.tbt", &edit)["state"]["play"];
    assert_eq!(later["isBehind"], false);
    assert_ne!(later["versions"], play["versions"]);
}

#[test]
fn a_file_outside_the_folder_is_refused() {
    let (game, _) = editor();
    let (_inner, url) = Game::within(Arc::clone(&game.folder), "edit AI/Parts");
    for name in ["../Main.tbt", game.path(MAIN).to_str().unwrap()] {
        let refusal = post(&url, None, &json!({ "Open": name }))["refusal"].to_string();
        assert!(refusal.contains("not a .tbt file in the folder"), "{name}");
    }
}

#[test]
fn a_folder_that_is_gone_is_named_as_a_user_would_write_it() {
    let (game, url) = editor();
    rename_tree(&url, "Sleeper");
    fs::remove_dir_all(game.path("AI")).unwrap();
    let refusal = act(&url, MAIN, &json!("Save"))["refusal"].to_string();
    assert!(refusal.contains("AI` has been moved"), "{refusal}");
    assert!(!refusal.contains('?'), "{refusal}");
}

/// Opens a file as another program would, which says what others may do with it meanwhile.
#[cfg(windows)]
fn hold(game: &Game, sharing: u32) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    let mut options = fs::File::options();
    let options = options.read(true).share_mode(sharing);
    options.open(game.path(MAIN)).unwrap()
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_has_open_is_saved_as_soon_as_that_allows_writing() {
    const READ: u32 = 1;
    const WRITE: u32 = 2;

    let (game, url) = editor();
    let before = game.read(MAIN);
    rename_tree(&url, "Sleeper");
    for sharing in [0, READ] {
        let held = hold(&game, sharing);
        let refusal = act(&url, MAIN, &json!("Save"))["refusal"].to_string();
        assert!(refusal.contains("Cannot write `AI/Main.tbt`"), "{refusal}");
        assert!(refusal.contains("os error 32"), "{refusal}");
        drop(held);
        assert_eq!(game.read(MAIN), before);
        assert_eq!(fs::read_dir(game.path("AI")).unwrap().count(), 2);
    }
    // C's `fopen` shares this much, which is too little to rename another file over it.
    let held = hold(&game, READ | WRITE);
    accepted(&url, MAIN, &json!("Save"));
    assert!(std::io::read_to_string(held).unwrap().contains("Sleeper"));
}
