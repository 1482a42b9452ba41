//! Drawing in `bt edit`.

use fantoccini::key::Key;
use serde_json::json;

use crate::driver;
use crate::game::{Game, bt};
use crate::input::{ALT, LEFT, MIDDLE, Point, RIGHT, SHIFT};
use crate::page::Page;

pub const SMALL: &str = "# Kept\r\ntree \"Small\"\r\nnode 1 root 0 0\r\nnode 2 sequence 0 110\r\n\
    node 3 wait -110 220 \"1\" # first\r\nnode 4 bb.set 110 220 \"<i>alert</i>\"\r\nlink 1 2\r\nlink 2 3\r\nlink 2 4\r\n";

pub struct Editor {
    pub page: Page,
    pub game: Game,
    pub url: String,
}

impl Editor {
    pub fn open(files: &[(&str, &str)], path: &str) -> Option<Self> {
        let program = driver::wanted()?;
        let (game, url) = Game::with(files, &format!("edit {path}"));
        let page = Page::open(&program, &url);
        Some(Self { page, game, url })
    }

    pub fn small() -> Option<Self> {
        let mut editor = Self::open(&[("Small.tbt", SMALL)], "Small.tbt")?;
        editor.shows("root(sequence(wait bb.set))");
        editor.page.until("canvas.camera.scale > 1");
        editor.page.keys("- - -");
        editor.page.until("canvas.camera.scale < 0.6");
        // The pointer moves by whole pixels, which must make whole distances in the file.
        editor.page.evaluate("canvas.camera.scale = 0.5");
        Some(editor)
    }

    /// Opens one tree, with this text.
    pub fn of(text: &str) -> Option<Self> {
        let mut editor = Self::open(&[("Tree.tbt", text)], "Tree.tbt")?;
        editor.page.until("canvas.pieces.length > 0");
        Some(editor)
    }

    /// Selects nodes by their ids, and waits for the panel to follow.
    pub fn select(&mut self, ids: &[i32]) {
        self.page.until("!store.isBusy");
        self.page.evaluate(&format!(
            "canvas.selected = {ids:?}.map((id) => canvas.find({{ Node: id }})); tree.focus(); new Promise(requestAnimationFrame)"
        ));
    }

    /// Waits for a dialog with some words, and takes its first choice.
    #[track_caller]
    pub fn confirm(&mut self, words: &str) {
        self.page.expect("dialog", words);
        self.page.keys("Enter");
    }

    /// Waits for a field of the panel to show a text.
    #[track_caller]
    pub fn field_shows(&mut self, name: &str, text: &str) {
        self.page.until(&format!(
            "document.getElementById('setting-{name}').value == {text:?}"
        ));
    }

    /// Waits for the canvas to have these trees, with `~` before what is switched off.
    #[track_caller]
    pub fn shows(&mut self, outline: &str) {
        let script = "const spell = (all) => all.map((piece) => (piece.node?.isOff ? '~' : '') + piece.title + (piece.below.length ? `(${spell(piece.below)})` : '')).join(' ');
            spell(canvas.pieces.filter((piece) => !piece.above))";
        self.page
            .wait_until(outline, |page| page.evaluate(script) == outline);
    }

    /// Converts a point of the drawing to a point on the screen.
    pub fn at(&mut self, x: i32, y: i32) -> Point {
        let script = format!(
            "new Promise(requestAnimationFrame).then(() => {{
                const [{{ sight, scale }}, box] = [canvas.camera, tree.getBoundingClientRect()];
                return [box.x + ({x} - sight.x) * scale, box.y + ({y} - sight.y) * scale];
            }})"
        );
        // The camera may still be moving.
        let mut last = json!(null);
        self.page.wait_until("the camera to rest", |page| {
            std::mem::replace(&mut last, page.evaluate(&script)) == last
        });
        serde_json::from_value(last).unwrap()
    }

    pub fn click(&mut self, [x, y]: [i32; 2], button: u64, held: Option<Key>) {
        let at = self.at(x, y);
        self.page.click_at(at, button, held);
    }

    pub fn drag(&mut self, from: [i32; 2], to: [i32; 2], held: Option<Key>) {
        let [from, to] = [from, to].map(|[x, y]| self.at(x, y));
        let to = [0, 1].map(|axis| from[axis].round() + (to[axis] - from[axis]).round());
        self.page.drag(from, to, LEFT, held);
    }

    /// Types into the dialog that has opened.
    #[track_caller]
    pub fn answer(&mut self, text: &str) {
        self.page.until("dialog.open");
        self.page.write(text);
        self.page.keys("Enter");
    }

    pub fn set(&mut self, name: &str, text: &str) {
        self.page.click(&format!("#setting-{name}"));
        self.page.evaluate("document.activeElement.select()");
        self.page.write(text);
    }

    #[track_caller]
    pub fn saved(&mut self, name: &str) -> String {
        self.page.evaluate("message.replaceChildren()");
        self.page.keys("Ctrl+s");
        self.page.expect("message", "Saved");
        self.game.read(name)
    }
}

/// These are points on the nodes of `SMALL`, and on their pins.
const ROOT: [i32; 2] = [40, 22];
const SEQUENCE: [i32; 2] = [40, 132];
const SEQUENCE_PIN: [i32; 2] = [94, 154];
pub const WAIT: [i32; 2] = [-70, 242];
const WAIT_PIN: [i32; 2] = [-16, 220];
const SET: [i32; 2] = [150, 242];

#[test]
fn the_pointer_adds_links_cuts_and_moves() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.drag(WAIT, [400, 242], None);
    editor.shows("root(sequence(bb.set wait))");
    assert_eq!(
        editor.saved("Small.tbt"),
        SMALL.replace("wait -110", "wait 360")
    );
    editor.page.keys("Ctrl+z");
    editor.shows("root(sequence(wait bb.set))");

    editor.drag(WAIT_PIN, SET, None);
    editor.page.expect("message", "bb.set takes no children");
    editor.drag(SEQUENCE_PIN, ROOT, None);
    editor.page.expect("message", "The root cannot be a child");
    editor.click(WAIT_PIN, LEFT, ALT);
    editor.shows("root(sequence(bb.set)) wait");
    editor.page.expect("problems", "warning");
    editor.drag(WAIT_PIN, [-200, 60], None);
    editor.page.expect("options", "Decorators");
    assert!(!editor.page.text("options").contains("nav.wander"));
    editor.answer("inv");
    editor.shows("root(sequence(bb.set)) invert(wait)");
    editor.drag(SEQUENCE_PIN, [-250, 82], None);
    editor.shows("root(sequence(invert(wait) bb.set))");

    editor.click([200, 40], RIGHT, None);
    editor.answer("detection");
    editor.shows("root(sequence(invert(wait) bb.set)) see");
    editor.page.keys("Delete");
    editor.click([-250, 82], LEFT, None);
    editor.page.keys("Ctrl+d");
    editor.shows("root(sequence(invert(wait) bb.set)) invert(wait)");
    editor.page.keys(&["Ctrl+z"; 6].join(" "));
    editor.shows("root(sequence(wait bb.set))");
    assert_eq!(editor.saved("Small.tbt"), SMALL);
    editor.page.keys("Ctrl+y");
    editor.shows("root(sequence(bb.set)) wait");
}

#[test]
fn selections_move_and_copy_and_the_camera_follows_any_device() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.drag([-200, 200], [400, 300], None);
    editor.page.until("canvas.selected.length == 2");
    editor.click(SEQUENCE, LEFT, SHIFT);
    editor.page.keys("Ctrl+c");
    editor.page.expect("message", "Copied");
    editor.click([-300, 0], LEFT, None);
    editor.drag(SEQUENCE, [40, 182], SHIFT);
    assert_eq!(
        editor.saved("Small.tbt"),
        SMALL
            .replace(" 220 ", " 270 ")
            .replace("0 110\r", "0 160\r")
    );

    let middle = editor.page.middle("#tree");
    editor.page.wheel(middle, [0, -120]);
    editor
        .page
        .until("window.x = canvas.camera.x; canvas.camera.scale > 0.6");
    editor.page.wheel(middle, [30, 7]);
    editor.page.until("canvas.camera.x > x + 20");
    editor
        .page
        .drag(middle, [middle[0] + 200.0, middle[1]], MIDDLE, None);
    editor.page.until("canvas.camera.x < x - 100");
    editor.page.click("#do-fit");
    editor.page.until("canvas.camera.fits");

    editor.page.click("#do-new");
    editor.answer("Other");
    editor.page.expect("tabs", "Other.tbt");
    editor.page.keys("Ctrl+a Delete");
    editor.shows("");
    editor.page.keys("Ctrl+v");
    editor.shows("sequence(wait bb.set)");
    editor.page.keys("Ctrl+x");
    editor.shows("");
}

#[test]
fn settings_are_checked_as_they_are_typed() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.click(WAIT, LEFT, None);
    editor.set("seconds", "soon");
    editor.page.expect("settings", "it is not a number");
    editor.page.expect("problems", "bad seconds");
    editor
        .page
        .until("document.activeElement.ariaInvalid == 'true' && canvas.current.alarm == 'failed'");
    assert!(editor.saved("Small.tbt").contains("\"soon\" # first"));
    editor.page.keys("Escape Ctrl+z");
    editor.page.until("problems.hidden");

    editor.page.keys("Ctrl+s / < i > a l Enter Escape r");
    editor.answer("alert");
    editor.page.expect("dialog", "Rename <i>alert</i>");
    editor.answer("alarm");
    editor.confirm("Change and save 1 file");
    editor
        .page
        .until("document.querySelector('#offers-key option').value == 'alarm'");
    editor.page.click("#settings [type=checkbox]");
    assert_eq!(
        editor.saved("Small.tbt"),
        SMALL.replace("\"<i>alert</i>\"", "\"alarm\" \"false\"")
    );
}

#[test]
fn a_guard_is_built_from_nothing_by_keyboard_and_plays() {
    let Some(mut editor) = Editor::open(&[("Guard.tbt", "")], ".") else {
        return;
    };
    editor.page.expect("files", "Guard.tbt");
    editor.page.keys("?");
    editor.page.expect("keys", "Extract the branch");
    editor.page.keys("Escape Ctrl+o");
    editor.answer("guard");
    for kind in [
        "root",
        "reactive selector",
        "sequence",
        "hear",
        "nav.target",
    ] {
        editor.page.keys("a");
        editor.answer(kind);
    }
    editor.page.expect("settings", "nav.target");
    editor.page.keys("Enter");
    editor
        .page
        .until("document.activeElement.id.startsWith('setting')");
    editor.page.write("noise");
    editor.page.keys("Enter ArrowUp ArrowUp a");
    editor.answer("wait");
    editor.page.keys("k");
    editor.answer("nav.wander");
    editor.page.keys("i");
    editor.answer("timeout");
    editor.page.keys("t Escape t c");
    editor.answer("Hears <b>all</b>");
    editor.shows(
        "root(reactive.selector(sequence(hear nav.target) timeout(nav.wander))) Hears <b>all</b>",
    );

    editor.page.keys("n n n x");
    editor.shows(
        "root(reactive.selector(timeout(nav.wander))) sequence(hear nav.target) Hears <b>all</b>",
    );
    editor.page.keys("l");
    editor.answer("reactive");
    editor.page.keys("Shift+ArrowLeft d");
    editor.shows(
        "root(reactive.selector(~sequence(hear nav.target) timeout(nav.wander))) Hears <b>all</b>",
    );

    editor.page.keys("p");
    editor.page.expect("story", "starts nav.wander");
    editor
        .page
        .wait_until("amber", |page| page.pixels("running") > 100);
    editor.page.keys("d");
    editor.page.expect("blackboard", "noise");
    editor.page.keys("Space");
    editor.page.expect("play-state", "paused");
    let last =
        "fetch('private/news').then((it) => it.json()).then((it) => it.frames.at(-1).serial)";
    let serial = editor.page.evaluate(last).as_u64().unwrap();
    editor.page.keys("s");
    editor
        .page
        .wait_until("one more tick", |page| page.evaluate(last) == serial + 1);
    assert_eq!(editor.game.read("Guard.tbt"), "");

    editor.page.keys("Shift+P e");
    editor.answer("Listen.tbt");
    editor.shows("root(reactive.selector(subtree timeout(nav.wander))) Hears <b>all</b>");
    editor.saved("Guard.tbt");
    editor.page.keys("o");
    editor.shows("root(sequence(hear nav.target))");
    let check = bt(
        editor.game.folder.path(),
        "check . --deny-warnings --engine",
    )
    .output()
    .unwrap();
    assert!(
        check.status.success(),
        "{}",
        String::from_utf8_lossy(&check.stderr)
    );
}
