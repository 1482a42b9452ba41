//! `bt run --live`, `bt replay` and `bt edit`, as seen in a real browser.
#![cfg(unix)]

mod canvas;
mod causes;
mod debugging;
mod drafts;
mod driver;
mod editing;
mod faults;
mod files;
mod game;
mod input;
mod losses;
mod names;
mod page;
mod panel;
mod playing;
mod reading;
mod refactoring;
mod requests;
mod restarts;
mod thrown;

use game::Game;
use page::Page;

/// Returns a tree that counts its laps and waits twice in each. Its first node fails on every tick.
fn tree(name: &str, first: &str, second: &str) -> String {
    format!(
        r#"tree "{name}"
node 1 root 0 0
node 2 reactive.selector 0 0
node 3 bb.flag 0 0 "<b>asleep</b>"
node 4 sequence 1 0
node 5 bb.number 0 0 "laps" "1" "true"
node 6 wait 1 0 "{first}"
node 7 wait 2 0 "{second}"
link 1 2
link 2 3
link 2 4
link 4 5
link 4 6
link 4 7
"#
    )
}

fn laps(page: &mut Page) -> f32 {
    let board = page.text("blackboard");
    let mut words = board.split_whitespace().skip_while(|&word| word != "laps");
    words
        .nth(1)
        .and_then(|word| word.parse().ok())
        .unwrap_or(0.0)
}

#[test]
fn the_page_follows_a_game_through_edits() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, url) = Game::start(&tree("<i>Laps</i>", "0.7", "0.8"));
    let page = &mut Page::open(&program, &url);

    sees_the_tree_run(page);
    inspects_a_node(page);
    follows_edits(page, &game);
    scrubs_back(page);
    picks_another_agent(page);

    drop(game);
    page.expect("connection", "No answer from the game");
}

fn sees_the_tree_run(page: &mut Page) {
    for leaf in ["wait(0.7)", "wait(0.8)", "wait(0.7)"] {
        page.expect("running", leaf);
    }
    page.wait_until("amber on the canvas", |page| page.pixels("running") > 100);
    page.wait_until("red on the canvas", |page| page.pixels("failed") > 30);
    page.expect("story", "Agent starts wait(0.7)");
    page.expect("title", "<i>Laps</i> · Agent 0");
    page.expect("blackboard", "<b>asleep</b>");
}

fn inspects_a_node(page: &mut Page) {
    page.enter("find", "'0.8'");
    page.press("find", "Enter");
    for words in [
        "Succeeds after seconds",
        "seconds\n0.8",
        "0 (default)",
        "Laps.tbt:8",
    ] {
        page.expect("inspector", words);
    }
    page.press("tree", "ArrowUp");
    page.expect("inspector", "Laps.tbt:5");

    // A folded node shows its count on a pill of the selection's color.
    page.press("tree", "Enter");
    page.press("tree", "Escape");
    page.enter("find", "''");
    page.expect("inspector", "Select a node");
    page.wait_until("a fold", |page| page.pixels("accent") > 50);
    page.press("tree", "u");
    page.wait_until("no fold", |page| page.pixels("accent") == 0);
}

fn follows_edits(page: &mut Page, game: &Game) {
    // The run goes on through the edit, so the count need not rise. A new blackboard would have 1 at most.
    page.wait_until("a second lap", |page| laps(page) >= 2.0);
    let before = laps(page);
    game.save(&tree("Rounds", "0.5", "0.6"));
    page.expect("running", "wait(0.6)");
    page.expect("title", "Rounds");
    assert!(laps(page) >= before, "the blackboard is kept");
    assert_eq!(page.text("errors"), "");

    game.save(&tree("Rounds", "soon", "0.9"));
    page.expect("errors", "bad `seconds`");
    page.expect("errors", "Laps.tbt:7");
    let broken = laps(page);
    page.wait_until("the game to go on", |page| laps(page) > broken);
    page.expect("running", "wait(0.6)");

    game.save(&tree("Rounds", "0.5", "0.9"));
    page.expect("running", "wait(0.9)");
    page.wait_until("the error to go", |page| page.text("errors").is_empty());
}

fn scrubs_back(page: &mut Page) {
    let latest = laps(page);
    page.enter("scrub", "-30");
    page.expect("connection", "Paused");
    assert!(laps(page) < latest);
    page.press("tree", "Space");
    page.wait_until("the present", |page| laps(page) >= latest);
}

fn picks_another_agent(page: &mut Page) {
    page.expect("agents", "Agent 1");
    page.enter("agents", "input.options[1].value");
    page.expect("title", "Agent 1");
    page.wait_until("its first frame", |page| page.text("waiting").is_empty());
    page.expect("running", "wait(0.5)");
    page.expect("running", "wait(0.9)");
}
