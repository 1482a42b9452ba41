//! A tree that has not changed resumes exactly.

use std::collections::BTreeSet;

use bt_core::{NodeInfo, Runner, Trace};

use crate::everything::{Everything, Story};
use crate::formats::*;

const FRAMES: usize = 600;

#[test]
fn the_story_leads_through_every_kind() {
    let kinds: BTreeSet<_> = Everything::new()
        .nodes()
        .iter()
        .map(NodeInfo::kind)
        .collect();
    // The engine's 39 without `root`, the ten further kinds, and the four forms of Rust.
    assert_eq!(kinds.len(), 38 + 10 + 4, "{kinds:?}");

    let trace = Story::new(1).play(FRAMES).concat();
    for node in Everything::new().nodes() {
        let started = format!("({}, Started)", node.id());
        assert!(trace.contains(&started), "{node:?} never starts");
    }
}

#[test]
fn a_tree_saved_at_every_tick_is_equal_and_goes_on_alike() {
    for format in Format::ALL {
        let (mut unsaved, mut saved) = (Story::new(1), Story::new(1));
        for frame in 0..FRAMES {
            let loaded = saved.with(format.reload(&saved.save()));
            assert_eq!(loaded.runner, saved.runner, "{format:?}, frame {frame}");
            assert!(!loaded.runner.tree().lost_on_load().run);
            saved = loaded;
            assert_eq!(saved.play(1), unsaved.play(1), "{format:?}, frame {frame}");
        }
    }
}

#[test]
fn a_tree_loads_inside_a_flattened_or_tagged_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Enemy {
        Guard {
            #[serde(flatten)]
            brain: Everything,
        },
    }
    let mut story = Story::new(2);
    for _ in 0..50 {
        story.play(3);
        let brain = story.runner.tree().clone();
        let enemy = Enemy::Guard { brain };
        assert_eq!(Format::Json.reload::<Enemy>(&enemy), enemy);
    }
}

#[test]
fn the_short_form_of_include_tree_can_be_saved() {
    include_tree!("trees/Lookout.tbt");

    let lookout = ticked(Lookout::new());
    for format in Format::ALL {
        let mut loaded: Lookout = format.reload(&lookout);
        assert_eq!(loaded.tick(&mut (), 1.0), Running);
        assert_eq!(loaded.tick_traced(&mut (), 1.0, |_, _| {}), Success);
        assert_eq!(loaded.rounds, Value::Number(1.0));
    }
}

#[test]
fn a_runner_stays_disabled_or_done() {
    let mut game = Game::default();
    let mut done = Runner::new(tree!(true)).with_restart(false);
    let mut disabled = done.clone();
    done.tick(&mut game, 1.0);
    disabled.disable(&mut game);
    for format in Format::ALL {
        for runner in [&done, &disabled] {
            let mut loaded = format.round_trip(runner);
            assert_eq!((loaded.tick(&mut game, 1.0), &loaded), (None, runner));
        }
    }
}

#[test]
fn a_tree_split_into_functions_resumes_at_every_leaf() {
    macro_rules! doubled {
        ([x $($more:tt)*] $($each:tt)*) => { doubled!([$($more)*] $($each)* $($each)*) };
        ([] $($each:tt)*) => { tree!(sequence { $($each)* }) };
    }
    let mut tree = doubled!([x x x x x x x] wait(2.0), repeat(2) { true },);
    for _ in 0..256 {
        assert_eq!(tree.tick(&mut Game::default(), 1.0), Running);
        let before = tree.clone();
        tree = Format::Postcard.reload(&tree);
        assert_eq!(tree, before);
    }
    assert_eq!(tree.tick(&mut Game::default(), 1.0), Success);
}

#[test]
fn a_throttle_keeps_its_result_and_an_idle_its_place() {
    for format in Format::ALL {
        let mut game = Game::default();
        let mut tree = tree!(|cx| selector { throttle(2.0) { cx.yaw > 0.0 }, idle });
        assert_eq!(tree.tick(&mut game, 1.0), Running);
        game.yaw = 1.0;
        let saved = tree.clone();
        tree = format.reload(&saved);
        assert_eq!(tree, saved);
        assert_eq!(tree.tick(&mut game, 0.5), Running);
        tree.abort(&mut game);
        assert_eq!(tree.tick(&mut game, 0.5), Running, "it has failed lately");
        tree.abort(&mut game);
        assert_eq!(tree.tick(&mut game, 1.0), Success);
    }
}
