//! Finding one's way about a large project in `bt edit`.

use std::fmt::Write;

use crate::canvas::{click_sign, note_texts};
use crate::editing::{Editor, SMALL, WAIT};
use crate::input::RIGHT;

/// Returns a tree of 1,002 nodes in 40 named branches, each of which begins by testing a flag.
fn large_tree() -> String {
    let mut text = "node 1 root 0 0\nnode 2 selector 0 110\nlink 1 2\n".to_owned();
    for branch in 1..=40 {
        let (top, x) = (100 * branch, 700 * (branch - 20));
        _ = writeln!(
            text,
            "# name {top} \"Plan {branch}\"\nnode {top} sequence {x} 300\nlink 2 {top}"
        );
        for step in 1..=24 {
            let (id, x, y) = (top + step, x + 20 * step, 350 + 60 * step);
            _ = match step {
                1 => writeln!(text, "node {id} bb.flag {x} {y} \"wants {branch}\""),
                _ => writeln!(text, "node {id} wait {x} {y}"),
            };
            _ = writeln!(text, "link {top} {id}");
        }
    }
    text
}

/// Returns a script that tells whether a row is in sight in a list, whose current row is `it`.
fn is_listed(list: &str, row: &str) -> String {
    format!(
        "const it = {list}.querySelector('[aria-current=true]');
        const [frame, box] = [{list}, {row}].map((one) => one.getBoundingClientRect());
        box.top >= frame.top && box.bottom <= frame.bottom"
    )
}

#[test]
fn a_branch_and_the_writer_of_its_key_are_found_among_500_files() {
    let small = |number| {
        (
            format!("Small{number}.tbt"),
            SMALL.replace("<i>alert</i>", &format!("wants {number}")),
        )
    };
    let files: Vec<_> = (1..500)
        .map(small)
        .chain([("Large.tbt".into(), large_tree())])
        .collect();
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    let Some(mut editor) = Editor::open(&files, ".") else {
        return;
    };
    editor.page.keys("g");
    editor.answer("plan 27");
    editor
        .page
        .until("path.textContent == 'rootselectorPlan 27'");
    editor
        .page
        .until(&is_listed("outline", "it.nextSibling.nextSibling"));
    // The tree is 15 times as wide as it is high, and still fills the minimap.
    editor.page.until(
        "minimap.getContext('2d').getImageData(0, minimap.height * 0.8, minimap.width, 4).data.filter(Boolean).length > 200",
    );
    editor.page.keys("ArrowDown u");
    editor.confirm("Selected node\nwants 27");
    editor
        .page
        .expect("dialog", "Reads\nbb.flag wants 27\nLarge.tbt");
    editor.confirm("Writes\nbb.set wants 27\nSmall27.tbt");
    editor.page.expect("settings", "bb.set · node 4");
    editor.page.until(&is_listed("files", "it"));
    editor.page.click("#settings [type=checkbox]");

    editor.page.keys("Escape , r");
    editor.confirm("Selected node\nwants 27");
    editor.answer("hungry");
    editor.confirm("Change and save 2 files");
    editor.page.expect("path", "bb.flag hungry");
    assert!(
        editor
            .game
            .read("Small27.tbt")
            .contains(r#""hungry" "false""#)
    );
    editor.page.press_as("Period", 'ю');
    editor.page.expect("path", "bb.set hungry");

    // From afar, the names at the sides are whole.
    editor.page.keys(", f");
    editor.page.until("canvas.camera.scale < 0.1");
    note_texts(&mut editor.page);
    editor.page.until("'Plan 1' in drawn && cut.length == 0");
    editor.page.keys("Shift+z");
    click_sign(&mut editor.page, "Plan 1 +24");
    editor
        .page
        .until("canvas.current.node.id == 100 && canvas.camera.scale == 0.75");
}

#[test]
fn a_fold_hides_a_branch_and_stands_for_it() {
    let Some(mut editor) = Editor::small() else {
        return;
    };
    editor.page.click("#outline div:nth-child(2) .twisty");
    editor
        .page
        .until("canvas.visible.length == 2 && outline.children.length == 2");
    editor.drag([40, 132], [40, 182], None);
    assert!(editor.saved("Small.tbt").contains("wait -110 270"));

    // What an undo changes is selected, and so comes into sight.
    editor.page.keys("Ctrl+z");
    editor
        .page
        .until("canvas.selected.length == 3 && outline.children.length == 4");
    editor.page.keys("Escape");
    editor.click(WAIT, RIGHT, None);
    editor.page.expect("dialog", "Insert above");
    editor.answer("off");
    editor.shows("root(sequence(~wait bb.set))");

    editor.select(&[2]);
    editor.page.keys("z / n o d e Space 4 Enter");
    editor.page.expect("outline", "bb.set <i>alert</i>");
    editor.page.keys("Escape c");
    editor.answer(&"w".repeat(60));
    editor.page.until("canvas.current.lines.length > 2");

    the_widest_tree_fits_and_its_error_shows(&mut editor);
}

fn the_widest_tree_fits_and_its_error_shows(editor: &mut Editor) {
    let text = "node 1 root 0 0\nnode 2 sequence 0 110\nnode 3 wait -1000000 220\n\
        node 4 game.dance 1000000 200000 7\nlink 1 2\nlink 2 3\nlink 2 4\n";
    editor.saved("Small.tbt");
    std::fs::write(editor.game.path("Small.tbt"), text).unwrap();
    let page = &mut editor.page;
    page.expect("problems", "input · --kind");
    page.until("canvas.find({ Node: 4 }).detail == '7'");
    page.press("tree", "f");
    page.until("canvas.camera.sight.width > 2000000");
    page.wait_until("the error's mark", |page| page.pixels("failed") > 20);
}
