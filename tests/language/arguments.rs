//! Local subtrees and their arguments.

use bt_core::prelude::*;

use crate::support::{Chore, Diary, answers, story};

#[test]
fn arguments_are_positional_then_named_and_the_rest_default() {
    behavior_tree! {
        struct Caller { volume: u8 = 9 }
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence { shout("a"), shout("b", 2), shout("c", volume = 3), shout(times = 4, word = "d") }
        }
        fn shout(word: &str, times: u32 = 1, volume: u8 = self.volume) {
            cx.say(format!("{word} {times} {volume}"))
        }
    }
    assert_eq!(
        story(&mut Caller::new(), &mut Diary::default(), 1),
        ["a 1 9, b 2 9, c 1 3, d 4 9"]
    );
}

#[test]
fn arguments_are_evaluated_once_when_the_subtree_starts() {
    behavior_tree! {
        struct Counter { count: u32 }
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            show(cx.note("first", self.count), cx.note("unused", ()))
        }
        fn show(count: u32, unused: ()) {
            repeat(2) { { self.count += 1; cx.say(count.to_string()) } }
        }
    }
    let told = story(&mut Counter::new(), &mut Diary::default(), 3);
    assert_eq!(told, ["first, unused, 0", "0", "first, unused, 2"]);
}

#[test]
fn a_literal_takes_no_state_even_when_passed_on() {
    behavior_tree! {
        struct Literal;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { outer(-7, "far", [1, 2, 3.5], 'x') }
        fn outer(count: i64, name: &str, spot: [f32; 3], mark: char) { inner(count, name, spot, mark) }
        fn inner(count: i64, name: &str, spot: [f32; 3], mark: char, scale: f64 = 2) {
            cx.note(&format!("{count} {name} {spot:?} {mark} {scale}"), Status::Running)
        }
    }
    assert_eq!(size_of::<Literal>(), 1);
    assert_eq!(
        story(&mut Literal::new(), &mut Diary::default(), 1),
        ["-7 far [1.0, 2.0, 3.5] x 2"]
    );
}

#[test]
fn a_literal_keeps_its_own_type_where_the_parameter_is_no_setting() {
    type Tile = [i32; 3];
    behavior_tree! {
        struct Typed;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { outer([1, 2, 3], [0.1, 0.2, 0.3], u64::MAX, b"ab", [7; 2]) }
        fn outer(tile: Tile, fine: [f64; 3], big: u64, bytes: &[u8], pair: [u8; 2]) {
            inner(tile, fine, big, bytes, pair)
        }
        fn inner(tile: Tile, fine: [f64; 3], big: u64, bytes: &[u8], pair: [u8; 2]) {
            cx.say(format!("{tile:?} {fine:?} {big} {bytes:?} {pair:?}"))
        }
    }
    let told = story(&mut Typed::new(), &mut Diary::default(), 1);
    assert_eq!(
        told,
        ["[1, 2, 3] [0.1, 0.2, 0.3] 18446744073709551615 [97, 98] [7, 7]"]
    );
}

#[test]
fn an_argument_that_is_passed_on_is_stored_once() {
    behavior_tree! {
        struct Once;
        fn tick(&mut self, cx: &mut u64, dt: f32) { inner(*cx) }
        fn inner(id: u64) { until_fail { id == *cx } }
    }
    behavior_tree! {
        struct Twice;
        fn tick(&mut self, cx: &mut u64, dt: f32) { outer(*cx) }
        fn outer(id: u64) { inner(id) }
        fn inner(id: u64) { until_fail { id == *cx } }
    }
    assert_eq!(size_of::<Twice>(), size_of::<Once>());
    let mut twice = Twice::new();
    assert_eq!(
        [4, 4, 5].map(|mut id| answers(&mut twice, &mut id, 1)),
        ["R", "R", "S"]
    );
}

#[test]
fn a_literal_argument_may_name_a_key_an_event_or_a_file() {
    behavior_tree! {
        struct Signaller;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { sequence { raise("fire"), raise("flood") } }
        fn raise(what: &str, file: &str = "trees/Count.tbt") {
            sequence { bb_set(what), event_send(what), subtree(file) }
        }
    }
    let mut tree = Signaller::new();
    assert_eq!(story(&mut tree, &mut Diary::default(), 1), ["fire, flood"]);
    assert_eq!(
        [tree.fire, tree.flood, tree.count],
        [true.into(), true.into(), 2.0.into()]
    );
}

#[test]
fn a_subtree_does_not_see_its_callers_parameters() {
    fn level() -> u8 {
        1
    }
    behavior_tree! {
        struct Scoped;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { outer(level() + 1, 3) }
        fn outer(level: u8, other: u8) { inner(other = level, level2 = other) }
        fn inner(level2: u8, other: u8) { cx.say(format!("{} {other} {level2:other$}", level(), other = usize::from(other))) }
    }
    assert_eq!(
        story(&mut Scoped::new(), &mut Diary::default(), 1),
        ["1 2  3"]
    );
}

#[test]
fn a_question_mark_in_an_argument_fails_the_call() {
    behavior_tree! {
        struct Seeker;
        fn tick(&mut self, spots: &mut Vec<u8>, dt: f32) { search(spots.pop()?) }
        fn search(spot: u8) { wait(f32::from(spot)) }
    }
    assert_eq!(answers(&mut Seeker::new(), &mut vec![2], 3), "RSF");
}

#[test]
fn each_use_has_its_own_state() {
    behavior_tree! {
        struct Gunner;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { selector { fire("left"), fire("right") } }
        fn fire(gun: &str) { cooldown(10) { cx.say(gun) } }
    }
    assert_eq!(
        story(&mut Gunner::new(), &mut Diary::default(), 3),
        ["left", "right", ""]
    );
}

behavior_tree! {
    struct Rivals { urgent: u32 }

    fn tick(&mut self, cx: &mut Diary, dt: f32) {
        reactive_selector { attempt(self.urgent + 100), work(self.urgent + 1) }
    }

    fn attempt(id: u32) {
        sequence { cx.alarm, work(id) }
    }

    fn work(id: u32) {
        task(Chore::new("work", 9), with = *{ cx.say(id.to_string()); &mut *cx })
    }
}

#[test]
fn an_argument_outlives_a_failed_attempt_to_preempt() {
    let (mut rivals, mut diary) = (Rivals::new(), Diary::default());
    assert_eq!(
        story(&mut rivals, &mut diary, 1),
        ["1, start work, 1, work"]
    );
    rivals.urgent = 5;
    assert_eq!(story(&mut rivals, &mut diary, 1), ["1, work"]);
    rivals.abort(&mut diary);
    assert_eq!(diary.take(), "1, abort work");
}

#[test]
fn a_preempted_task_is_aborted_with_its_own_argument() {
    let (mut rivals, mut diary) = (Rivals::new(), Diary::default());
    story(&mut rivals, &mut diary, 1);
    diary.alarm = true;
    let told = story(&mut rivals, &mut diary, 2);
    assert_eq!(
        told,
        ["100, start work, 100, work, 1, abort work", "100, work"]
    );
}

#[test]
fn a_parameter_may_share_its_name_with_a_subtree() {
    behavior_tree! {
        struct Counter { total: u32 }

        fn tick(&mut self, cx: &mut (), dt: f32) { twice(3) }

        fn twice(count: u32) { sequence { count(count), count(count + 1) } }

        fn count(step: u32) { self.total += step }
    }
    let mut counter = Counter::new();
    assert_eq!(counter.tick(&mut (), 0.1), Status::Success);
    assert_eq!(counter.total, 7);
}
