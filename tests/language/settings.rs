//! How settings are written, and when each is evaluated.

use bt_core::prelude::*;

use crate::support::{Diary, answers, story};

/// A new tree of one node, whose context is a `Diary` of the given name.
macro_rules! tree {
    (|$diary:ident| $($node:tt)*) => {{
        behavior_tree! {
            struct Small;
            fn tick(&mut self, $diary: &mut Diary, dt: f32) { $($node)* }
        }
        Small::new()
    }};
}

fn told(mut tree: impl Task<Diary>, ticks: usize) -> Vec<String> {
    story(&mut tree, &mut Diary::default(), ticks)
}

fn answered(mut tree: impl Task<Diary>, ticks: usize) -> String {
    answers(&mut tree, &mut Diary::default(), ticks)
}

#[test]
fn settings_are_positional_then_named_and_the_rest_default() {
    assert_eq!(answered(tree!(|cx| wait), 1), "S");
    assert_eq!(answered(tree!(|cx| wait(2.0, 4.0)), 3), "RRS");
    assert_eq!(answered(tree!(|cx| wait(2.0, up_to = 4.0)), 3), "RRS");
    assert_eq!(
        answered(tree!(|cx| wait(up_to = 4.0, seconds = 2.0)), 3),
        "RRS"
    );
    assert_eq!(answered(tree!(|cx| wait(up_to = 3.0)), 2), "RS");
}

#[test]
fn any_numeric_literal_or_constant_is_a_number() {
    const PAUSE: f32 = 2.0;
    assert_eq!(answered(tree!(|cx| wait(2)), 2), "RS");
    assert_eq!(answered(tree!(|cx| wait(2f32)), 2), "RS");
    assert_eq!(answered(tree!(|cx| wait(20e-1)), 2), "RS");
    assert_eq!(answered(tree!(|cx| wait(-2)), 1), "S");
    assert_eq!(answered(tree!(|cx| wait(PAUSE)), 2), "RS");
    assert_eq!(answered(tree!(|cx| wait(f32::INFINITY)), 2), "RR");
    assert_eq!(answered(tree!(|cx| repeat(0x2) { true }), 2), "RS");
}

#[test]
fn a_comparison_is_not_a_named_setting() {
    const MODE: u8 = 1;
    assert_eq!(
        answered(tree!(|cx| parallel(MODE == 0) { true, false }), 1),
        "S"
    );
}

#[test]
fn a_wait_reads_its_settings_on_start() {
    let tree = tree!(|diary| wait(diary.note("seconds", 1.0), diary.note("up_to", 3.0)));
    assert_eq!(told(tree, 3), ["seconds, up_to", "", "seconds, up_to"]);
}

#[test]
fn a_cooldown_reads_its_seconds_when_its_child_finishes() {
    let tree = tree!(|diary| cooldown(diary.note("seconds", 5.0)) { sequence { wait(2), diary.say("child") } });
    assert_eq!(told(tree, 3), ["", "child, seconds", ""]);
}

#[test]
fn times_is_read_when_a_run_is_counted() {
    let repeat = tree!(|diary| repeat(diary.note("times", 2)) { wait(2) });
    assert_eq!(told(repeat, 4), ["", "times", "", "times"]);
    let retry = tree!(|diary| retry(diary.note("times", 2)) { fail { wait(2) } });
    assert_eq!(told(retry, 4), ["", "times", "", "times"]);
    assert_eq!(
        told(tree!(|diary| repeat(diary.note("times", 2)) { false }), 1),
        [""]
    );
}

#[test]
fn other_settings_are_read_on_each_tick_that_uses_them() {
    let timeout = tree!(|diary| timeout(diary.note("seconds", 5.0)) { wait(3) });
    assert_eq!(told(timeout, 2), ["seconds", "seconds"]);
    let parallel = tree!(|diary| parallel(diary.note("all", true)) { wait(3), true });
    assert_eq!(told(parallel, 2), ["all", "all"]);
    let store =
        tree!(|diary| bb_number("count", diary.note("value", 1.0), diary.note("add", true)));
    assert_eq!(told(store, 2), ["value, add", "value, add"]);
    let service = tree!(|diary| service(diary.say("run"), diary.note("every", 2.0)) { wait(9) });
    assert_eq!(told(service, 3), ["run, every", "", "run, every"]);
}

#[test]
fn scores_are_read_on_start() {
    let tree = tree!(|diary| utility_selector {
        diary.note("low", 1.0) => diary.say("never"),
        diary.note("high", 2.0) => wait(2),
    });
    assert_eq!(told(tree, 2), ["low, high", ""]);
}

#[test]
fn a_score_may_be_named_like_a_node() {
    fn chance(diary: &Diary) -> f32 {
        f32::from(diary.alarm)
    }
    let tree = tree!(|cx| utility_selector { chance(cx) => false, 1 => cx.say("best") });
    assert_eq!(told(tree, 1), ["best"]);
}

#[test]
fn a_lint_is_silenced_on_the_struct() {
    behavior_tree! {
        #[tree(allow(short_timeout, unreachable_node), allow(unused_subtree))]
        struct Hasty;
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { timeout(1) { wait(3) }, repeat { true }, true } }
        fn spare() { true }
    }
    assert_eq!(answers(&mut Hasty::new(), &mut (), 2), "RF");
}

#[test]
fn rusts_lints_are_silenced_on_tick_or_on_a_subtree() {
    behavior_tree! {
        struct Sloppy;

        #[allow(clippy::float_cmp)]
        fn tick(&mut self, cx: &mut f32, dt: f32) { sequence { *cx == dt, truncates(*cx) } }

        #[allow(clippy::cast_possible_truncation)]
        fn truncates(number: f32) { number as i32 == 1 }
    }
    behavior_tree! {
        struct Expectant;

        #[expect(clippy::float_cmp, reason = "it is exact")]
        fn tick(&mut self, cx: &mut f32, dt: f32) { sequence { *cx == dt, truncates(*cx) } }

        #[expect(clippy::cast_possible_truncation, reason = "it is small")]
        fn truncates(number: f32) { sequence { number > 0.0, number as i32 == 1 } }
    }
    assert_eq!(answers(&mut Sloppy::new(), &mut 1.0, 1), "S");
    assert_eq!(answers(&mut Expectant::new(), &mut 1.0, 1), "S");
}
