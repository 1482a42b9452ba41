//! Finding one's way about a large tree.

use std::fmt::Write;

use fantoccini::actions::PointerAction;

use crate::driver;
use crate::game::Game;
use crate::input::{LEFT, to};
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

/// Keeps each text that the page draws in `drawn`, with its size on the screen.
fn note_texts(page: &mut Page) {
    page.evaluate(
        "const pen = CanvasRenderingContext2D.prototype, draw = pen.fillText;
        window.drawn = {};
        pen.fillText = function (text, ...rest) {
            drawn[text] = this.font.match(/([\\d.]+)px/)[1] * this.getTransform().a;
            draw.call(this, text, ...rest);
        }",
    );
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
