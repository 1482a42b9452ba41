//! Tests the page with a Rust game whose agents come and go, and on awkward screens.

use bt_core::prelude::*;
use bt_live::LiveView;

use crate::debugging::select;
use crate::driver;
use crate::game::Game;
use crate::input::LEFT;
use crate::page::Page;
use crate::tree;

behavior_tree! {
    struct Miner { ore: Option<u32> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        parallel {
            wait(1000.0),
            sequence {
                bb_set("a key with a name so long that a label has no room for it, nor for the words in \"quotes\" that come after it"),
                wait(1.0),
                wait(2000.0),
            },
        }
    }
}

struct Mine {
    view: LiveView,
    miners: Vec<(u32, Miner)>,
    page: Page,
}

impl Mine {
    fn open() -> Option<Self> {
        let view = LiveView::serve_on("127.0.0.1:0").unwrap();
        let miners = (0..6).map(|id| (id, Miner::new())).collect();
        let page = Page::open(&driver::wanted()?, &view.url());
        let mut mine = Self { view, miners, page };
        mine.play_until("agents", "Miner · 5");
        mine.play_until("blackboard", "Some(0)");
        Some(mine)
    }

    fn tick(view: &LiveView, miners: &mut [(u32, Miner)], dt: f32) {
        for (id, miner) in miners {
            miner.ore = Some(*id);
            view.tick(*id, miner, &mut (), dt);
        }
    }

    #[track_caller]
    fn play_until(&mut self, id: &str, words: &str) {
        self.page.wait_until(words, |page| {
            Self::tick(&self.view, &mut self.miners, 0.0);
            page.text(id).contains(words)
        });
    }
}

/// How much of the canvas the cards take.
fn picture(page: &mut Page) -> u64 {
    page.pixels("card")
}

#[test]
fn an_agent_that_has_left_shows_nothing_of_another() {
    let Some(mut mine) = Mine::open() else { return };
    mine.miners.pop();
    mine.page.enter("agents", "input.options[5].value");
    mine.play_until("title", "Miner · 5");
    mine.play_until("connection", "Not ticking");
    assert_eq!(
        ["blackboard", "running"].map(|id| mine.page.text(id)),
        ["", ""]
    );
}

#[test]
fn a_pause_outlives_its_agent() {
    let Some(mut mine) = Mine::open() else { return };
    mine.page.click("#pause");
    mine.miners.remove(0);
    mine.play_until("agent-count", "5");
    mine.page
        .until("document.getElementById('agents').selectedIndex == 0");
    for (id, words) in [
        ("connection", "Paused"),
        ("title", "Miner · 0"),
        ("blackboard", "Some(0)"),
    ] {
        assert!(mine.page.text(id).contains(words), "{id}");
    }
    mine.page.keys("Space");
    mine.play_until("blackboard", "Some(1)");
}

#[test]
fn the_keyboard_goes_where_it_is_meant_to() {
    let Some(mut mine) = Mine::open() else { return };
    mine.page.keys("Tab");
    assert_eq!(mine.page.evaluate("document.activeElement.id"), "tree");
    mine.page.click("#earlier");
    mine.play_until("connection", "Paused");
    mine.page.keys("Space");
    mine.play_until("pause", "Pause");

    mine.page
        .evaluate("document.getElementById('agents').focus()");
    for _ in 0..5 {
        mine.page.keys("ArrowDown");
        // Long enough for the list to be refreshed in between.
        mine.page
            .evaluate("new Promise((done) => setTimeout(done, 110))");
    }
    mine.play_until("blackboard", "Some(5)");
}

#[test]
fn follow_search_and_timers_keep_to_the_game() {
    let Some(mut mine) = Mine::open() else { return };
    mine.page.enter("find", r#"'in "quotes" that'"#);
    mine.page.expect("matches", "1 found");

    select(&mut mine.page, "1000");
    mine.page.expect("connection", "Last ticked 2");
    let timer = mine.page.text("node-state");
    mine.page.expect("connection", "Last ticked 3");
    assert_eq!(mine.page.text("node-state"), timer);

    // So close that only one node is in sight, and then that one is selected by a click.
    mine.page.keys("Escape = = = = = = r");
    Mine::tick(&mine.view, &mut mine.miners, 1.5);
    mine.play_until("running", "wait(2000.0)");
    let middle = mine.page.middle("#tree");
    mine.page.wait_until("the new tip in the middle", |page| {
        page.click_at(middle, LEFT, None);
        page.text("inspector").contains("2000")
    });
}

#[test]
fn a_small_light_touch_screen_works() {
    let Some(Mine {
        mut page,
        view: _view,
        ..
    }) = Mine::open()
    else {
        return;
    };
    page.resize(683, 640);
    page.until("innerWidth == 683 && fit.getBoundingClientRect().right <= stage.getBoundingClientRect().right");
    let contrast = page.evaluate(
        "const style = getComputedStyle(document.body);
        const light = (name) => [1, 3, 5].map((at) => parseInt(style.getPropertyValue(name).substr(at, 2), 16) / 255)
            .reduce((sum, channel, at) => sum + [0.2126, 0.7152, 0.0722][at] * ((channel + 0.055) / 1.055) ** 2.4, 0.05);
        Math.min(...['--running', '--succeeded', '--failed', '--aborted', '--muted'].map((color) => light('--ground') / light(color)))",
    );
    assert!(contrast.as_f64().unwrap() >= 4.5, "{contrast}");

    page.wait_until("the light cards", |page| picture(page) > 100);
    let (before, middle) = (picture(&mut page), page.middle("#tree"));
    page.pinch(middle);
    page.wait_until("smaller cards", |page| picture(page) < before / 3);
}

#[test]
fn a_reload_shows_its_warnings_and_keeps_folds_and_the_selection() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (game, url) = Game::start(&tree("Laps", "0.7", "0.8"));
    let page = &mut Page::open(&program, &url);
    select(page, "sequence");
    page.keys("Enter");
    game.save(
        &(tree("Laps", "0.5", "0.6") + "node 8 bb.flag -1 0 new\nlink 2 8\nnode 9 wait 9 9\n"),
    );
    page.expect("warnings", "Laps.tbt:17");
    page.expect("running", "wait(0.6)");
    page.expect("inspector", "Laps.tbt:5");
    page.keys("Escape");
    page.enter("find", "''");
    page.expect("inspector", "Select a node");
    assert!(page.pixels("accent") > 50, "the fold's pill");
}

#[test]
fn the_world_has_the_traced_agent_and_this_tick_s_story() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let agents = r#"{ name = "Agent", position = [0, 0, 0] },"#.repeat(230);
    let files = [
        ("Laps.tbt", &*tree("Laps", "0.7", "0.8")),
        (
            "scene.toml",
            &format!("version = 1\nwidth = 20\ndepth = 20\nobject = [{agents}]"),
        ),
    ];
    let (_game, url) = Game::with(&files, "run Laps.tbt --scene scene.toml --live");
    let page = &mut Page::open(&program, &url);
    page.expect("agents", "Agent 1");
    page.enter("agent-search", "'229'");
    page.expect("agent-count", "1 of");
    page.enter("agents", "input.options[0].value");
    page.expect("title", "Agent 229");
    select(page, "0.8");
    page.click("#break-start");
    page.expect("connection", "Stopped");
    page.until("/starts wait\\(0.8\\)[^\\n]*$/.test(story.innerText)");
    page.until("fetch('private/news').then((it) => it.json()).then((it) => JSON.parse(it.frames.at(-1).moment).things[0].name == 'Agent 229')");
}
