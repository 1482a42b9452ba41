//! `include_tree!`, and where files are found.

use bt_core::prelude::*;

use crate::support::{Diary, answers, story};

mod short {
    bt_core::include_tree!("trees/Count.tbt");
    bt_core::include_tree!("trees/night watch-2.tbt",);
}

#[test]
fn the_short_form_is_a_public_struct_named_after_the_file() {
    let mut watch = short::NightWatch2::default();
    assert_eq!(story(&mut watch, &mut Diary::default(), 1), ["Awake"]);
    assert_eq!(
        (watch.tree_name(), watch.count),
        ("NightWatch2", Value::Number(1.0))
    );
}

#[test]
fn the_short_form_is_clone_debug_and_serializable() {
    let mut count = short::Count::new();
    count.tick(&mut (), 0.0);
    let saved = serde_json::to_string(&count.clone()).unwrap();
    let loaded: short::Count = serde_json::from_str(&saved).unwrap();
    assert!(format!("{loaded:?}").contains("count: Number(1.0)"));
}

#[test]
fn the_short_form_ticks_with_any_context_that_has_its_traits() {
    let (mut watch, mut diary) = (short::NightWatch2::new(), Diary::default());
    watch.tick(&mut diary, 0.0);
    watch.tick(&mut diary as &mut dyn bt_core::host::Events, 0.0);
    assert_eq!(diary.take(), "Awake, Awake");
}

#[test]
fn the_long_form_may_leave_tick_out() {
    include_tree! {
        "trees/Count.tbt",
        #[derive(Clone, Copy)]
        struct Tally { #[arg] count: f32 }
    }
    let mut tally = Tally::new(4.0);
    assert_eq!(
        answers(&mut tally, "any context".to_owned().as_mut_str(), 1),
        "S"
    );
    assert_eq!(tally.get_key("count"), Some(Value::Number(5.0)));
}

#[test]
fn a_path_is_looked_for_beside_the_caller_and_in_the_crates_root() {
    include_tree!("trees/Count.tbt", struct Beside;);
    include_tree!("tests/language/trees/Count.tbt", struct FromRoot;);
    include_tree!("Trees\\count.TBT", struct Sloppy;);
    for nodes in [
        Beside::new().nodes(),
        FromRoot::new().nodes(),
        Sloppy::new().nodes(),
    ] {
        assert_eq!(nodes[0].file(), "tests/language/trees/Count.tbt");
    }
}

#[test]
fn a_path_in_a_file_is_looked_for_in_each_folder_above() {
    include_tree!("trees/deep/Climber.tbt");
    let mut climber = Climber::new();
    climber.tick(&mut (), 0.0);
    assert_eq!(climber.count, Value::Number(1.0));
}

#[test]
fn assets_settles_which_of_two_files_is_meant() {
    include_tree! {
        "trees/deep/Torn.tbt",
        #[tree(assets = "tests/language/trees")]
        struct Upper;
    }
    include_tree! {
        "Torn.tbt",
        #[tree(assets = "tests/language/trees/deep")]
        struct Lower;
    }
    assert_eq!(Upper::new().keys(), ["count"]);
    assert_eq!(Lower::new().keys(), ["deep"]);
}

#[test]
fn text_from_a_file_stays_text() {
    const TEXT: &str = "{0} {Self} }{ \"quoted\" */ /* // \\ #\"\nsecond line \u{202e}";
    include_tree! {
        "trees/Hostile {0}.tbt",
        struct Hostile { x_y: f32 }
        fn tick(&mut self, diary: &mut Diary, dt: f32);

        #[node("game.{say}")]
        fn say(text: &'static str) { diary.say(text) }
    }
    let (mut hostile, mut diary) = (Hostile::new(), Diary::default());
    assert!(hostile.send_event(TEXT));
    assert_eq!(
        story(&mut hostile, &mut diary, 1),
        [format!("{TEXT}, {TEXT}")]
    );
    assert_eq!(hostile.keys(), ["{x}\n*/ \"y\"", "*/ {z}"]);
    assert_eq!((hostile.x_y, hostile.z), (1.0, Value::Flag(true)));
}
