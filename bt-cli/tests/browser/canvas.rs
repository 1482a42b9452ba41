//! Finding one's way about a large tree.

use std::fmt::Write;

use fantoccini::actions::PointerAction;

use crate::driver;
use crate::game::Game;
use crate::input::{LEFT, Point, to};
use crate::page::Page;

/// Returns a tree of eight named branches, with 25 nodes in each.
fn large_tree() -> String {
    let mut text = "node 1 root 0 0\nnode 2 selector 4000 100\nlink 1 2\n".to_owned();
    for branch in 1..=8 {
        let (top, x) = (100 * branch, 900 * branch);
        writeln!(
            text,
            "# name {top} \"Plan {branch}\"\nnode {top} sequence {x} 300\nlink 2 {top}"
        )
        .unwrap();
        for step in 1..=24 {
            let (id, x) = (top + step, x + 200 * (step % 4) + step);
            let (kind, parent) = match step {
                1..=4 => ("parallel", top),
                _ => ("wait", top + 1 + (step - 1) % 4),
            };
            let y = 450 + 100 * ((step - 1) / 4);
            let settings = if kind == "wait" { "900" } else { "" };
            writeln!(
                text,
                "node {id} {kind} {x} {y} {settings}\nlink {parent} {id}"
            )
            .unwrap();
        }
    }
    text
}

/// Keeps each text that the page draws in `drawn`, with its size on the screen. `places` has
/// where it begins, and `cut` those that cross the canvas's sides.
pub fn note_texts(page: &mut Page) {
    page.evaluate(
        "const pen = CanvasRenderingContext2D.prototype, draw = pen.fillText;
        Object.assign(window, { drawn: {}, places: {}, cut: [] });
        pen.fillText = function (text, ...rest) {
            drawn[text] = this.font.match(/([\\d.]+)px/)[1] * this.getTransform().a;
            const { a, e, f } = this.getTransform(), left = a * rest[0] + e;
            places[text] = [left, a * rest[1] + f];
            if (left < 0 || left + a * this.measureText(text).width > this.canvas.width) cut.push(text);
            draw.call(this, text, ...rest);
        }",
    );
}

/// Clicks the first letter of a sign, which is far from its card. It needs `note_texts`.
pub fn click_sign(page: &mut Page, text: &str) -> Point {
    page.evaluate("places = {}");
    page.until(&format!("{text:?} in places"));
    let at = page.evaluate(&format!(
        "const [[x, y], box] = [places[{text:?}], tree.getBoundingClientRect()]; [box.x + x, box.y + y - 4]"
    ));
    let at = serde_json::from_value(at).unwrap();
    page.click_at(at, LEFT, None);
    at
}

#[test]
fn names_are_legible_from_afar_and_the_minimap_moves_the_view() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (_game, url) = Game::start(&large_tree());
    let page = &mut Page::open(&program, &url);
    page.expect("running", "wait(900)");
    note_texts(page);
    page.until("canvas.camera.scale < 0.4");
    page.until("[1, 2, 3, 4, 5, 6, 7, 8].every((it) => drawn[`Plan ${it}`] > 11.9)");
    page.until("document.getElementById('minimap').hidden");

    page.enter("find", "'Plan 2'");
    page.press("find", "Enter");
    page.until("drawn['seconds 900'] > 8");
    for sort in ["sequence", "parallel"] {
        page.wait_until("a card of its sort's color", |page| page.pixels(sort) > 100);
    }
    let before = page.evaluate("canvas.camera.x");
    let [x, y] = page.middle("#minimap");
    page.click_at([x + 80.0, y], LEFT, None);
    page.until(&format!("canvas.camera.x > {before} + 1000"));

    // This is F on a Russian keyboard.
    page.press_as("KeyF", 'а');
    page.until("canvas.camera.fits");
    let sign = click_sign(page, "Plan 7");
    page.until("canvas.camera.scale == 0.75");
    // The second half of a double-click finds something else there.
    page.mouse([to(sign), PointerAction::Down { button: LEFT }]);
    page.evaluate("tree.dispatchEvent(new MouseEvent('mousedown', { detail: 2 }))");
    page.let_go();
    assert_eq!(page.evaluate("canvas.selected.title"), "\"Plan 7\"");
}

/// Folds or unfolds the selected card, and waits until the last branch is this much further from it.
#[track_caller]
fn fold(page: &mut Page, change: &str) {
    let gap = "canvas.selected.parent.children.at(-1).x - canvas.selected.x";
    let before = page.evaluate(gap);
    page.press("tree", "Enter");
    page.until(&format!("{gap} - {before} {change}"));
}

#[test]
fn a_fold_closes_its_gap_and_still_works_when_the_game_is_gone() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, url) = Game::start(&large_tree());
    let page = &mut Page::open(&program, &url);
    page.expect("running", "wait(900)");
    page.click("#compact");
    page.enter("find", "'Plan 1'");
    page.press("find", "Enter");
    page.until("canvas.camera.scale == 0.75 && !canvas.selected.stacks");
    let on_screen = "Math.round(canvas.selected.x - canvas.camera.x)";
    let before = page.evaluate(on_screen);
    fold(page, "< -100");
    assert_eq!(page.evaluate(on_screen), before);

    // A game that a debugger holds does not answer, and does not hang up either.
    page.hold_requests();
    fold(page, "> 100");
    page.release();

    // A tab in the background draws nothing, and may first show a version after the game's end.
    page.evaluate(
        "window.nextFrame = requestAnimationFrame;
        window.requestAnimationFrame = (draw) => { window.draw = draw; };
        new Promise(nextFrame).then(() => new Promise(nextFrame))",
    );
    let layouts = "performance.getEntriesByType('resource').filter((it) => it.name.includes('/layout')).length";
    page.evaluate(
        "performance.clearResourceTimings(); performance.setResourceTimingBufferSize(1e5)",
    );
    game.save(&(large_tree() + "node 99 log 0 450 new\nlink 100 99\n"));
    page.until(&format!("{layouts} > 0"));
    drop(game);
    page.evaluate("window.requestAnimationFrame = nextFrame; nextFrame(draw)");
    page.expect("connection", "No answer");
    page.until("canvas.selected.children[0].title == 'log' && canvas.selected.children[0].y > 0");
    page.wait_until("its children", |page| page.pixels("parallel") > 100);
    for is_folded in [true, false] {
        fold(page, "== 0");
        page.wait_until("its children to go or come", |page| {
            (page.pixels("parallel") == 0) == is_folded
        });
    }
}

#[test]
fn a_drag_scrolls_at_the_edge() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (_editor, url) = Game::with(&[("Large.tbt", &large_tree())], "edit Large.tbt");
    let page = &mut Page::open(&program, &url);
    page.until("canvas.camera.scale < 0.4");
    let before = page.evaluate("canvas.camera.x");
    let corner = page.evaluate("const { right, top } = tree.getBoundingClientRect(); [right, top]");
    let [right, top]: [f64; 2] = serde_json::from_value(corner).unwrap();
    let (from, edge) = ([right - 100.0, top + 40.0], [right - 2.0, top + 60.0]);
    page.mouse([to(from), PointerAction::Down { button: LEFT }, to(edge)]);
    page.until(&format!("canvas.camera.x > {before} + 1000"));
    page.let_go();
}
