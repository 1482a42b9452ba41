//! `bt edit` loses nothing, and keeps to its folder.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::editing::{Editor, SMALL, WAIT};
use crate::game::Game;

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
    editor.click(WAIT, "left", 0, 1);
    editor.page.keys("Delete");
    editor.page.expect("tabs", "●");
    for restarts in [false, true] {
        if restarts {
            (editor.game, editor.url) = Game::within(Arc::clone(&editor.game.folder), "edit .");
        }
        editor.page.call(
            "Page.navigate",
            json!({ "url": format!("{}&again", editor.url) }),
        );
        editor.page.until("!window.canvas");
        editor.attach();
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
    assert!(!editor.game.path(".bt-drafts").exists());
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
    editor.click([40, 132], "left", 0, 2);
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

fn post(url: &str, file: Option<&str>, action: &Value) -> Value {
    let (address, query) = url.trim_start_matches("http://").split_once('/').unwrap();
    let body = json!({ "file": file, "revision": 0, "action": action }).to_string();
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST /private/edit{query} HTTP/1.0\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let body = response.split_once("\r\n\r\n").unwrap().1;
    body.parse().unwrap_or_else(|_| json!({ "refusal": body }))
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
        ("out", "in/.bt-drafts"),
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
            json!({ "Extract": [3, name] }),
            enter,
        ] {
            let refusal = post(&url, Some("Small.tbt"), &action)["refusal"].to_string();
            assert!(
                refusal.contains("is not a .tbt file in the folder"),
                "{action}: {refusal}"
            );
        }
    }
    assert!(post(&url, Some("notes.txt"), &json!("Save"))["refusal"].is_string());
    let answer = post(
        &url,
        Some("Small.tbt"),
        &json!({ "Edit": { "Name": "Other" } }),
    );
    assert_eq!(answer["state"]["files"], json!(["Small.tbt"]));
    assert!(answer["warning"].to_string().contains("will not outlive"));
    assert_eq!(fs::read_dir(game.path("out")).unwrap().count(), 1);

    let tokenless = url.split_once('?').unwrap().0;
    assert!(
        post(tokenless, Some("Small.tbt"), &json!("Save"))["refusal"]
            .to_string()
            .contains("token")
    );
    assert_eq!(game.read("in/Small.tbt"), SMALL);
}

#[test]
fn offered_paths_do_not_depend_on_the_folder_that_is_edited() {
    let files = [
        ("game/Cargo.toml", ""),
        ("game/bt.toml", "version = 1\nassets = 'assets'"),
        ("game/assets/AI/Guard.tbt", SMALL),
        ("game/mods/wild/Main.tbt", SMALL),
    ];
    let (game, url) = Game::with(&files, "edit .");
    let main = Some("game/mods/wild/Main.tbt");
    let answer = post(&url, main, &json!({ "Extract": [3, "Branch.tbt"] }));
    let sheet = &answer["state"]["sheet"];
    assert_eq!(sheet["newFile"], "Branch.tbt");
    assert_eq!(
        sheet["offers"]["file"],
        json!(["AI/Guard.tbt", "Branch.tbt", "Main.tbt"])
    );
    assert!(game.path("game/mods/wild/Branch.tbt").is_file());
}
