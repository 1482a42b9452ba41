//! Ordinary gestures that must not lose work, or do what was not meant.

use serde_json::json;

use crate::editing::{Editor, SMALL};
use crate::input::{LEFT, MIDDLE};
use crate::requests::{act, post};

#[test]
fn closing_a_tab_discards_only_what_was_asked_about() {
    let files = [("A.tbt", SMALL), ("B.tbt", SMALL), ("C.tbt", SMALL)];
    let Some(mut editor) = Editor::open(&files, "A.tbt") else {
        return;
    };
    let url = editor.url.clone();
    let other_page_edits = |file, name| act(&url, file, &json!({ "Edit": [{ "Name": name }] }));
    post(&url, None, &json!({ "Open": "B.tbt" }));
    other_page_edits("C.tbt", "Kept");
    editor.page.expect("tabs", "C.tbt ●");

    // The halves of a double-click, with the next tab under the second.
    let at = editor.page.middle("[aria-label='Close A.tbt']");
    editor.page.click_at(at, LEFT, None);
    editor.page.until("!tabs.innerText.includes('A.tbt')");
    editor.page.click_again(at);
    editor.page.until("!store.isBusy");
    assert!(editor.page.text("tabs").contains("B.tbt"));

    // Another page edits a file that this one takes to be saved.
    editor.page.hold_requests();
    editor.page.click("[aria-label='Close B.tbt']");
    other_page_edits("B.tbt", "Newer");
    editor.page.release();
    editor.page.expect("message", "edited in the meantime");

    // It edits the file while this one is asking about it.
    editor.page.keys("q");
    editor.page.expect("dialog", "B.tbt has unsaved edits");
    other_page_edits("B.tbt", "Newest");
    editor.page.click("#dialog button:nth-child(2)");
    editor.page.expect("message", "edited in the meantime");

    // It closes the file while this one is asking, which must not make the answer apply to the next.
    editor.page.keys("q");
    editor.page.expect("dialog", "B.tbt has unsaved edits");
    let stamp = other_page_edits("B.tbt", "Last")["state"]["tabs"][0]["unsaved"].take();
    post(
        &url,
        None,
        &json!({ "Close": { "file": "B.tbt", "discards": stamp } }),
    );
    editor.page.click("#dialog button:nth-child(2)");
    editor
        .page
        .until("!store.isBusy && !tabs.innerText.includes('B.tbt')");
    assert!(editor.page.text("tabs").contains("C.tbt ●"));
}

#[test]
fn letters_go_where_they_were_meant() {
    let Some(mut editor) = Editor::open(&[("Small.tbt", SMALL), ("Dog.tbt", SMALL)], "Small.tbt")
    else {
        return;
    };
    editor.shows("root(sequence(wait bb.set))");
    editor.select(&[2]);
    editor.page.hold_requests();
    editor
        .page
        .keys("Ctrl+s a d e l x Backspace a y Enter Enter 7 Enter");
    editor.page.release();
    editor.shows("root(sequence(wait bb.set wait))");
    editor
        .page
        .until("canvas.current.node.slots[0].text == '7'");

    let before = editor.saved("Small.tbt");
    for list in [
        "#outline button:last-child",
        "#do-tidy",
        "#files button:last-child",
    ] {
        editor
            .page
            .evaluate(&format!("document.querySelector('{list}').focus()"));
        editor.page.keys("x t q Delete d");
    }
    editor
        .page
        .until("document.activeElement.innerText == 'Dog.tbt'");
    assert_eq!(editor.saved("Small.tbt"), before);

    // This is D on a Russian keyboard.
    editor.select(&[3]);
    editor.page.press_as("KeyD", 'в');
    editor.shows("root(sequence(~wait bb.set wait))");
}

#[test]
fn cut_and_paste_keep_all_and_the_middle_button_pastes_nothing() {
    let text = "node 1 root 0 0\n# Why a sequence\nnode 2 sequence 0 110\n# Why it waits\n# name 3 \"nap\"\n\
        node 3 wait 0 220 \"1\" \"0\" \"surplus\" 7 # at the end\nlink 1 2\n# Why the link\nlink 2 3 # linked\n";
    let Some(mut editor) = Editor::of(text) else {
        return;
    };
    editor.select(&[2]);
    editor.page.keys("z Ctrl+x");
    editor.shows("root");
    assert_eq!(editor.saved("Tree.tbt"), "node 1 root 0 0\n");

    let middle = editor.page.middle("#tree");
    editor
        .page
        .drag(middle, [middle[0] + 50.0, middle[1]], MIDDLE, None);
    // A headless browser has no selection to paste, so this is the event that X11 would cause.
    editor.page.evaluate(
        "const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', 'node 9 log 0 0');
        tree.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))",
    );
    editor.page.keys("Ctrl+v");
    editor.shows(r#"root sequence("nap")"#);
    let pasted = editor.saved("Tree.tbt");
    for kept in [
        "# Why a sequence\nnode 2 sequence",
        "# Why it waits\n# name 3 \"nap\"\nnode 3 wait",
        "\"1\" \"0\" \"surplus\" 7 # at the end\n",
        "# Why the link\nlink 2 3 # linked\n",
    ] {
        assert!(pasted.contains(kept), "{pasted}");
    }
}

#[test]
fn commands_keep_the_tree_and_reach_every_selected_node() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.select(&[3, 4]);
    editor.page.keys("t i");
    editor.answer("inverter");
    editor.shows("root(sequence(invert(wait) invert(bb.set)))");
    editor.page.keys("k");
    editor.answer("succeed");
    editor.shows("root(sequence(succeed(wait) succeed(bb.set)))");
    editor.page.keys("d");
    editor.shows("root(sequence(~succeed(wait) ~succeed(bb.set)))");
    editor.page.keys("x");
    editor.shows("root(sequence) succeed(wait) succeed(bb.set)");
    editor.page.keys(&["Ctrl+z"; 4].join(" "));
    editor.shows("root(sequence(wait bb.set))");

    editor.select(&[1]);
    editor.page.keys("a");
    editor.answer("log");
    editor.page.expect("message", "takes one child");
    editor.page.keys("a");
    editor.answer("fallback");
    editor.shows("root(selector(sequence(wait bb.set)))");
}
