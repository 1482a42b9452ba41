//! A benchmark of `bt edit` with 1,000 nodes. It is here since it drives the browser as the tests do.

#[expect(dead_code, reason = "the tests use the rest")]
mod driver;
#[expect(dead_code, reason = "the tests use the rest")]
mod game;
#[expect(dead_code, reason = "the tests use the rest")]
mod input;
#[expect(dead_code, reason = "the tests use the rest")]
mod page;

use std::fmt::Write;

use fantoccini::actions::PointerAction;

use game::Game;
use input::{LEFT, to};
use page::Page;

/// Returns a tree in which each parent has five children. The nodes stand in a grid, so that the
/// links are long.
fn tree() -> String {
    let (mut nodes, mut links) = (String::from("node 1 root 0 -110\n"), String::new());
    for index in 0..999 {
        let (id, x, y) = (index + 2, index % 40 * 220, index / 40 * 110);
        let (kind, settings) = if index < 200 {
            ("sequence", "")
        } else {
            ("wait", "\"1\" \"2\"")
        };
        _ = writeln!(nodes, "node {id} {kind} {x} {y} {settings}");
        _ = writeln!(
            links,
            "link {} {id}",
            if index == 0 { 1 } else { (index - 1) / 5 + 2 }
        );
    }
    nodes + &links
}

fn report(name: &str, page: &mut Page) {
    let mut times: Vec<f64> = serde_json::from_value(page.evaluate("times.splice(0)")).unwrap();
    times.sort_by(f64::total_cmp);
    let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
    println!("{name:32} median {median:5.1} ms, 95th percentile {slow:5.1} ms");
}

fn drag(name: &str, page: &mut Page) {
    page.keys("Ctrl+a");
    let grip = "const [{ sight, scale }, box, piece] = [canvas.camera, tree.getBoundingClientRect(), canvas.pieces[501]];
        [box.x + (piece.x + 40 - sight.x) * scale, box.y + (piece.y + 22 - sight.y) * scale]";
    let [x, y]: [f64; 2] = serde_json::from_value(page.evaluate(grip)).unwrap();
    page.mouse([to([x, y]), PointerAction::Down { button: LEFT }]);
    page.evaluate("window.isTiming = true");
    page.mouse((0..240).map(|step| to([x + f64::from(step % 60), y + 8.0])));
    page.evaluate("window.isTiming = false");
    page.mouse([to([x, y]), PointerAction::Up { button: LEFT }]);
    page.let_go();
    report(name, page);
}

fn main() {
    let program = driver::find().unwrap();
    let (_game, url) = Game::with(&[("Large.tbt", &tree())], "edit Large.tbt");
    let page = &mut Page::open(&program, &url);
    page.until("canvas.pieces.length == 1000");
    page.evaluate(
        "window.times = [];
        let last = 0;
        const frame = (now) => { if (window.isTiming) times.push(now - last); last = now; requestAnimationFrame(frame); };
        frame(0)",
    );
    page.keys("n");
    for _ in 0..40 {
        page.evaluate(
            "new Promise((done) => {
                const [start, { pieces }] = [performance.now(), canvas];
                tree.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp', shiftKey: true, bubbles: true }));
                const look = () => (canvas.pieces == pieces ? setTimeout(look) : done(times.push(performance.now() - start)));
                look();
            })",
        );
    }
    report("from a key to its checked result", page);
    page.keys("f");
    drag("a frame, dragging all from afar", page);
    page.evaluate("canvas.camera.zoom(1 / canvas.camera.scale); Object.assign(canvas.camera, { x: canvas.pieces[501].x, y: canvas.pieces[501].y })");
    drag("a frame, dragging all at 100%", page);
}
