//! Changes that reach across files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::editing::Editor;
use crate::game::Game;
use crate::requests::act;

const MAIN: &str = r#"node 1 root 0 0
node 2 sequence 0 110
node 3 see -220 220
node 4 subtree 0 220 "AI/Chase.tbt" "target"
node 5 subtree 220 220 "AI/Own.tbt"
node 6 log 440 220 "target"
node 7 bb.has 660 220 "target.position"
node 8 bb.set 880 220 "alert"
link 1 2
link 2 3
link 2 4
link 2 5
link 2 6
"#;
const CHASE: &str = "param prey key\nnode 1 root 0 0\nnode 2 sequence 0 110\nnode 3 nav.target 0 220 \"$prey\"\n\
    node 4 bb.clear 220 220 \"target\"\nnode 5 subtree 440 220 \"Own.tbt\"\nlink 1 2\nlink 2 3\nlink 2 4\nlink 2 5\n";
const OWN: &str =
    "local target object\nnode 1 root 0 0\nnode 2 bb.has 0 110 \"target\"\nlink 1 2\n";
const FILES: [(&str, &str); 3] = [
    ("Main.tbt", MAIN),
    ("AI/Chase.tbt", CHASE),
    ("AI/Own.tbt", OWN),
];

fn is_untouched(game: &Game) -> bool {
    FILES.iter().all(|(name, text)| game.read(name) == *text)
}

fn rename(url: &str, new: &str, stamp: &Value) -> Value {
    let rename = json!({ "RenameKey": { "old": "target", "new": new, "is_own": false } });
    act(url, "Main.tbt", &json!({ "Refactor": [rename, stamp] }))
}

#[test]
fn a_key_is_renamed_in_every_file_as_one_step() {
    let Some(mut editor) = Editor::open(&FILES, "Main.tbt") else {
        return;
    };
    editor.page.expect("outline", "see");
    editor.page.keys("r");
    editor.answer("target");
    editor.answer("alert");
    editor.page.expect("preview", "The two become one key");
    editor.page.keys("Escape r");
    editor.answer("target");
    editor.answer("foe");
    editor
        .page
        .expect("preview", "+ node 4 bb.clear 220 220 \"foe\"");
    assert!(is_untouched(&editor.game));
    editor.confirm("Change and save 2 files");
    editor.page.expect("message", "Changed 2 files");
    let main = editor.game.read("Main.tbt");
    for words in [
        r#""1.6" "foe""#,
        r#"Chase.tbt" "foe""#,
        "foe.position",
        r#"log 440 220 "target""#,
    ] {
        assert!(main.contains(words), "{main}");
    }
    assert_eq!(
        editor.game.read("AI/Chase.tbt"),
        CHASE.replace("\"target\"", "\"foe\"")
    );
    assert_eq!(editor.game.read("AI/Own.tbt"), OWN);

    editor.page.keys("Ctrl+z");
    editor
        .page
        .wait_until("the old files", |_| is_untouched(&editor.game));
    editor.page.keys("Ctrl+y");
    editor
        .page
        .wait_until("the new files", |_| editor.game.read("Main.tbt") == main);
    editor.page.until("!store.isBusy");
    fs::write(editor.game.path("AI/Chase.tbt"), OWN).unwrap();
    editor.page.keys("Ctrl+z");
    editor.confirm("AI/Chase.tbt has changed since");
    assert_eq!(editor.saved("Main.tbt"), MAIN);
    assert_eq!(editor.game.read("AI/Chase.tbt"), OWN);
}

#[test]
fn a_rename_that_cannot_be_made_everywhere_is_made_nowhere() {
    let (game, url) = Game::with(&FILES, "edit .");
    let refusal = |new, stamp: &Value| rename(&url, new, stamp)["refusal"].to_string();
    assert!(refusal("prey", &Value::Null).contains("means something else"));
    assert!(refusal("$", &Value::Null).contains("needs a letter"));

    let stamp = rename(&url, "foe", &Value::Null)["preview"]["stamp"].take();
    let chase = game.path("AI/Chase.tbt");
    for (text, why) in [
        ("# more", "changed since the preview"),
        ("<<<<<<< HEAD", "cannot be read in full"),
    ] {
        fs::write(&chase, format!("{CHASE}{text}\n")).unwrap();
        assert!(refusal("foe", &stamp).contains(why), "{why}");
    }
    fs::write(&chase, CHASE).unwrap();
    fs::set_permissions(&chase, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(refusal("foe", &stamp).contains("read-only"));
    assert!(is_untouched(&game));
}

#[test]
fn a_moved_file_keeps_its_callers_and_its_subtrees() {
    let Some(mut editor) = Editor::open(&FILES, ".") else {
        return;
    };
    editor.page.click("#files button");
    editor.page.expect("outline", "nav.target");
    editor.page.keys("F2");
    editor.answer("Hunting/Hunt");
    editor.confirm("AI/Chase.tbt → Hunting/Hunt.tbt");
    editor.page.expect("tabs", "Hunting/Hunt.tbt");
    assert!(!editor.game.path("AI/Chase.tbt").exists());
    assert_eq!(
        editor.game.read("Hunting/Hunt.tbt"),
        CHASE.replace("Own", "AI/Own")
    );
    assert_eq!(
        editor.game.read("Main.tbt"),
        MAIN.replace("AI/Chase", "Hunting/Hunt")
    );

    editor.page.keys("Ctrl+z");
    editor.page.expect("tabs", "AI/Chase.tbt");
    assert!(is_untouched(&editor.game));
    editor.page.keys("F2");
    editor.answer("Main");
    editor
        .page
        .expect("message", "There is a file Main.tbt already");
}

#[test]
fn a_local_is_renamed_in_its_own_file_alone() {
    let (game, url) = Game::with(&FILES, "edit .");
    let rename = json!({ "RenameKey": { "old": "target", "new": "mine", "is_own": true } });
    let ask = |stamp: &Value| act(&url, "AI/Own.tbt", &json!({ "Refactor": [rename, stamp] }));
    ask(&ask(&Value::Null)["preview"]["stamp"]);
    assert_eq!(
        FILES.map(|(name, _)| game.read(name)),
        [MAIN, CHASE, &OWN.replace("target", "mine")]
    );
}
