//! `bt edit` loses nothing, and keeps to its folder.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;

use serde_json::json;

use crate::editing::{Editor, SMALL, WAIT};
use crate::game::Game;
use crate::input::LEFT;
use crate::requests::{act, post};

#[test]
fn unsaved_edits_survive_a_reload_a_restart_and_a_change_on_disk() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    fs::write(
        editor.game.path("Small.tbt"),
        SMALL.replace("sequence", "selector"),
    )
    .unwrap();
    editor.shows("root(selector(wait bb.set))");
    editor.click(WAIT, LEFT, None);
    editor.page.keys("Delete");
    editor.page.expect("tabs", "●");
    for restarts in [false, true] {
        if restarts {
            let folder = Arc::clone(&editor.game.folder);
            drop(editor.game);
            (editor.game, editor.url) = Game::within(folder, "edit .");
        }
        editor.page.visit(&format!("{}&again", editor.url));
        editor.shows("root(selector(bb.set))");
    }

    fs::write(editor.game.path("Small.tbt"), SMALL).unwrap();
    editor.page.keys("Ctrl+s");
    editor.page.expect("message", "changed on disk");
    editor.page.click("#take-disk");
    editor.shows("root(sequence(wait bb.set))");
    editor.page.keys("Ctrl+z");
    editor.shows("root(selector(bb.set))");
    fs::write(editor.game.path("Small.tbt"), "").unwrap();
    editor.page.click("#keep-mine");

    let mode = |mode| {
        fs::set_permissions(
            editor.game.path("Small.tbt"),
            fs::Permissions::from_mode(mode),
        )
        .unwrap();
    };
    mode(0o444);
    editor.page.keys("Ctrl+s");
    editor.page.expect("message", "read-only");
    mode(0o644);
    editor.page.keys("q");
    editor.page.click("#dialog button");
    editor.page.expect("waiting", "Open a tree");
    assert!(editor.game.read("Small.tbt").contains("selector"));
    assert_eq!(crate::drafts::count(&editor.game), 0);
}

#[test]
fn subtrees_open_or_are_made_and_a_broken_file_is_left_alone() {
    let caller = "node 1 root 0 0\nnode 2 subtree 0 110 \"AI/Later.tbt\"\nlink 1 2\n";
    let broken = "node 1 root 0 0\n<<<<<<< HEAD\nnode 2 wait 0 110\nlink 1 2\n";
    let Some(mut editor) = Editor::open(&[("AI/Caller.tbt", caller), ("Broken.tbt", broken)], ".")
    else {
        return;
    };
    editor.page.click("#files button");
    editor.page.expect("problems", "Later.tbt");
    let subtree = editor.at(40, 132);
    editor.page.click_at(subtree, LEFT, None);
    editor.page.click_again(subtree);
    editor.page.expect("dialog", "There is no AI/Later.tbt");
    editor.page.keys("Enter");
    editor.shows("root(wait)");
    editor.page.keys("[");
    editor.shows("root(subtree)");
    assert_eq!(editor.page.text("problems"), "");

    editor.page.click("#files button:last-child");
    editor.page.expect("trouble", "cannot be read in full");
    editor.page.expect("problems", "Broken.tbt:2");
    editor.page.keys("t");
    editor.page.expect("message", "Mend it");
    assert_eq!(editor.saved("Broken.tbt"), broken);
}

#[test]
fn only_trees_beneath_the_folder_are_reached_and_only_with_the_token() {
    let files = [
        ("in/Small.tbt", SMALL),
        ("in/notes.txt", SMALL),
        ("out/Other.tbt", SMALL),
    ];
    let (game, url) = Game::with(&files, "edit in/Small.tbt");
    for (target, link) in [
        ("out", "in/door"),
        ("out/Other.tbt", "in/Link.tbt"),
        ("out/None.tbt", "in/Loose.tbt"),
        ("in/notes.txt", "in/Notes.tbt"),
    ] {
        symlink(game.path(target), game.path(link)).unwrap();
    }
    let absolute = game.path("out/New.tbt");
    for name in [
        "../out/Other.tbt",
        "../New.tbt",
        "new/../../New.tbt",
        "door/Other.tbt",
        "door/New.tbt",
        "Link.tbt",
        "Loose.tbt",
        "Notes.tbt",
        absolute.to_str().unwrap(),
    ] {
        let enter = json!({ "Enter": { "path": name, "creates": true } });
        for action in [
            json!({ "Open": name }),
            json!({ "Create": name }),
            json!({ "OnFile": ["Small.tbt", { "Extract": [3, name] }] }),
            json!({ "OnFile": ["Small.tbt", { "SaveAs": name }] }),
            json!({ "OnFile": ["Small.tbt", { "Refactor": [{ "Move": name }, null] }] }),
            json!({ "OnFile": ["Small.tbt", enter] }),
        ] {
            let refusal = post(&url, Some("Small.tbt"), &action)["refusal"].to_string();
            assert!(
                refusal.contains("is not a .tbt file in the folder"),
                "{action}: {refusal}"
            );
        }
    }
    assert!(act(&url, "notes.txt", &json!("Save"))["refusal"].is_string());
    let answer = act(&url, "Small.tbt", &json!({ "Edit": [{ "Name": "Other" }] }));
    assert_eq!(answer["state"]["files"], json!(["Small.tbt"]));
    assert_eq!(fs::read_dir(game.path("out")).unwrap().count(), 1);

    let tokenless = url.split_once('?').unwrap().0;
    assert!(
        act(tokenless, "Small.tbt", &json!("Save"))["refusal"]
            .to_string()
            .contains("token")
    );
    assert_eq!(game.read("in/Small.tbt"), SMALL);
}

#[test]
fn a_branch_is_extracted_beside_its_file_wherever_that_is() {
    for (edited, prefix) in [(".", "game/mods/wild/"), ("game/mods/wild", "")] {
        let files = [
            ("game/Cargo.toml", ""),
            ("game/bt.toml", "version = 1\nassets = 'assets'"),
            ("game/assets/mods/Main.tbt", SMALL),
            ("game/mods/wild/Main.tbt", SMALL),
        ];
        let (game, url) = Game::with(&files, &format!("edit {edited}"));
        let extract = json!({ "Extract": [3, format!("{prefix}Branch")] });
        let answer = act(&url, &format!("{prefix}Main.tbt"), &extract);
        let sheet = &answer["state"]["sheet"];
        assert_eq!(
            sheet["nodes"][3]["slots"][0]["text"], "Branch.tbt",
            "{answer}"
        );
        assert!(game.read("game/mods/wild/Branch.tbt").contains("# first"));
    }
}

#[test]
fn a_mod_in_the_asset_folder_gets_paths_that_it_can_load() {
    let files = [
        ("bt.toml", "version = 1\nassets = 'assets'"),
        ("assets/mods/wild/Main.tbt", SMALL),
    ];
    let Some(mut editor) = Editor::open(&files, "assets/mods/wild/Main.tbt") else {
        return;
    };
    editor.shows("root(sequence(wait bb.set))");
    editor.select(&[3]);
    editor.page.keys("e");
    editor.confirm("Extract to the file");
    editor.shows("root(sequence(subtree bb.set))");
    assert!(
        editor
            .saved("assets/mods/wild/Main.tbt")
            .contains(" \"Branch.tbt\"")
    );
    assert!(editor.game.path("assets/mods/wild/Branch.tbt").is_file());
    assert!(!editor.page.text("problems").contains("error"));
}

#[test]
fn a_file_that_is_gone_says_so_and_a_moved_folder_is_not_made_again() {
    let Some(mut editor) = Editor::open(&[("AI/Small.tbt", SMALL)], ".") else {
        return;
    };
    editor.page.click("#files button");
    editor.shows("root(sequence(wait bb.set))");
    fs::remove_file(editor.game.path("AI/Small.tbt")).unwrap();
    editor.page.expect("tabs", "(gone)");
    editor.page.click("#restore");
    editor.page.until("gone.hidden");
    assert_eq!(editor.game.read("AI/Small.tbt"), SMALL);

    editor.select(&[3]);
    editor.page.keys("Delete");
    editor.page.expect("tabs", "●");
    fs::rename(editor.game.path("AI"), editor.game.path("Brains")).unwrap();
    editor.page.expect("gone", "deleted or moved");
    editor.page.keys("Ctrl+s");
    editor.page.expect("message", "has been moved or deleted");
    editor.page.click("#save-as");
    editor.answer("Brains/Small");
    editor.page.expect("tabs", "Brains/Small.tbt");
    assert!(!editor.game.read("Brains/Small.tbt").contains("wait"));
    assert!(!editor.game.path("AI").exists());
}

#[test]
fn undo_reaches_every_version_around_a_conflict() {
    let theirs = SMALL.replace("Small", "Theirs");
    for (undoes_first, takes_disk) in [(false, false), (false, true), (true, false), (true, true)] {
        let (game, url) = Game::with(&[("Small.tbt", SMALL)], "edit Small.tbt");
        let name_after = |action| act(&url, "Small.tbt", &action)["state"]["sheet"]["name"].clone();
        let undo = || name_after(json!({ "Travel": { "is_back": true, "is_alone": false } }));
        name_after(json!({ "Edit": [{ "Name": "Mine" }] }));
        fs::write(game.path("Small.tbt"), &theirs).unwrap();
        post(&url, None, &json!("Look"));
        if undoes_first {
            undo();
        }
        assert_eq!(
            post(&url, None, &json!("Look"))["state"]["hasConflict"],
            true
        );
        let settled = name_after(json!({ "Settle": { "takes_disk": takes_disk } }));
        let seen = [settled, undo(), undo(), undo(), undo()];
        for name in ["Mine", "Theirs", "Small"] {
            assert!(
                seen.contains(&json!(name)),
                "{undoes_first} {takes_disk}: {seen:?}"
            );
        }
    }
}
