//! Play in `bt edit`.

use crate::editing::Editor;

/// Waits for these nodes, and no others, to be drawn as running.
#[track_caller]
fn expect_running(editor: &mut Editor, ids: &str) {
    let script = "new Promise((done) => {
        canvas.draw = (glows) => {
            delete canvas.draw;
            done(canvas.pieces.filter((it) => glows[it.id]?.tone == 'running').map((it) => it.node.id).join(' '));
        };
    })";
    editor
        .page
        .wait_until(ids, |page| page.evaluate(script) == ids);
}

#[test]
fn colors_stay_on_their_nodes_through_edits_in_a_pause() {
    let text = "node 1 root 0 0\nnode 2 selector 0 110\nnode 3 bb.flag -220 220 \"a\"\n\
        node 4 bb.flag 0 220 \"b\"\nnode 5 wait 220 220 \"900\"\nnode 6 idle 440 220\n\
        link 1 2\nlink 2 3\nlink 2 4\nlink 2 5\nlink 2 6\n";
    let Some(mut editor) = Editor::of(text) else {
        return;
    };
    editor.page.keys("p");
    expect_running(&mut editor, "2 5");
    editor.page.keys("Space");
    editor.page.expect("play-state", "paused");
    for (id, left) in [(3, "bb.flag wait idle"), (4, "wait idle"), (5, "idle")] {
        editor.select(&[id]);
        editor.page.keys("Delete");
        editor.shows(&format!("root(selector({left}))"));
        expect_running(&mut editor, if id == 5 { "2" } else { "2 5" });
    }
    editor.page.keys("s");
    expect_running(&mut editor, "2 6");
}
