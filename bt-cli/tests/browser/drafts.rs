//! Unsaved edits outlive `bt edit`.

use std::fs;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::editing::SMALL;
use crate::game::Game;
use crate::requests::{act, post};

const DRAFTS: &str = ".local/state/bt/drafts";
const FILE: &str = "project/AI/Small.tbt";

pub fn count(game: &Game) -> usize {
    let entries = fs::read_dir(game.path(DRAFTS)).unwrap().flatten();
    entries
        .filter(|entry| entry.path().extension() == Some("json".as_ref()))
        .count()
}

fn rename_tree(url: &str, file: &str, name: &str) -> Value {
    act(url, file, &json!({ "Edit": [{ "Name": name }] }))
}

/// Ends a process, starts another in a folder, and returns what a new page would show.
fn restart(game: Game, edited: &str) -> (Game, String, Value) {
    let folder = Arc::clone(&game.folder);
    drop(game);
    let (game, url) = Game::within(folder, &format!("edit {edited}"));
    let state = post(&url, None, &json!("Look"))["state"].take();
    (game, url, state)
}

#[test]
fn a_draft_is_outside_the_project_and_comes_back_from_any_folder() {
    let (mut game, url) = Game::with(&[(FILE, SMALL)], "edit project/AI");
    rename_tree(&url, "Small.tbt", "Kept");
    std::os::unix::fs::symlink(game.path("project"), game.path("link")).unwrap();
    for (edited, name) in [("project", "AI/Small.tbt"), ("link/AI", "Small.tbt")] {
        let state;
        (game, _, state) = restart(game, edited);
        assert_eq!([&state["file"], &state["sheet"]["name"]], [name, "Kept"]);
    }
    assert_eq!(
        walkdir::WalkDir::new(game.path("project"))
            .into_iter()
            .count(),
        3
    );
}

#[test]
fn two_processes_keep_a_draft_each() {
    let (first, first_url) = Game::with(&[(FILE, SMALL)], "edit project/AI");
    rename_tree(&first_url, "Small.tbt", "First");
    let (second, url) = Game::within(Arc::clone(&first.folder), "edit project/AI/Small.tbt");
    assert_eq!(
        post(&url, None, &json!("Look"))["state"]["sheet"]["name"],
        "Small"
    );
    rename_tree(&url, "Small.tbt", "Second");
    assert_eq!(count(&first), 2);
    act(&url, "Small.tbt", &json!("Save"));
    drop(second);

    let (game, _, state) = restart(first, "project/AI");
    assert_eq!(state["sheet"]["name"], "First");
    assert_eq!(state["hasConflict"], true);
    assert!(game.read(FILE).contains("Second"));
}

#[test]
fn released_drafts_are_taken_over_from_above_and_below() {
    let edited = SMALL.replace("Small", "Kept");
    for (owner, name, started) in [
        ("project/AI", "Small.tbt", "project"),
        ("project", "AI/Small.tbt", "project/AI"),
    ] {
        let [draft, base] =
            ["edited", "base"].map(|part| format!("{owner}/.bt-drafts/{part}/{name}"));
        let (game, _) = Game::with(
            &[(FILE, SMALL), (&draft, &edited), (&base, SMALL)],
            &format!("edit {started}"),
        );
        assert!(!game.path(owner).join(".bt-drafts").exists());
        let (_game, _, state) = restart(game, started);
        assert_eq!(state["sheet"]["name"], "Kept");
        assert_eq!(state["hasConflict"], false);
    }
}

#[test]
fn a_draft_of_version_2_opens_and_a_later_one_is_left_alone() {
    let later = format!("{DRAFTS}/later.json");
    let (game, _) = Game::with(
        &[(FILE, "tree \"Saved\"\n"), (&later, r#"{"version":3}"#)],
        "edit project",
    );
    let project = game.path("project").canonicalize().unwrap();
    let draft = include_str!("draft_v2.json").replace("/project", project.to_str().unwrap());
    fs::write(game.path(DRAFTS).join("old.json"), draft).unwrap();
    let (game, url, state) = restart(game, "project");
    assert_eq!(state["sheet"]["name"], "Kept");
    act(&url, "AI/Small.tbt", &json!("Save"));
    assert!(
        fs::read(game.path(FILE))
            .unwrap()
            .starts_with(b"\xFF\xFEt\0")
    );
    assert_eq!((count(&game), game.path(&later).exists()), (1, true));
}

#[test]
fn a_draft_that_cannot_be_kept_is_a_warning() {
    let (_game, url) = Game::with(&[(FILE, SMALL), (".local", "")], "edit project/AI");
    let answer = rename_tree(&url, "Small.tbt", "Other");
    assert!(answer["warning"].to_string().contains("will not outlive"));
}
