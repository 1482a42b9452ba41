//! Which names are nodes, and that the game's names never meet the macro's.

use bt_core::prelude::*;

use crate::support::{Diary, answers};

#[test]
fn a_name_is_a_node_only_if_the_item_ends_there() {
    mod log {
        macro_rules! info {
            ($diary:expr) => {
                $diary.say("macro")
            };
        }
        pub(crate) use info;
    }
    struct Probe {
        range: u8,
    }
    impl Probe {
        fn hits(&self) -> bool {
            self.range == 3
        }
    }
    fn wait(diary: &mut Diary) -> bool {
        diary.note("function", true)
    }
    behavior_tree! {
        struct Rusty;
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence {
                log::info!(cx),
                Probe { range: 3 }.hits(),
                { wait(cx) },
                (wait(cx)),
                wait(cx) && !cx.alarm,
                wait(cx).then_some(()),
                wait(2.0),
            }
        }
    }
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Rusty::new(), &mut diary, 2), "RS");
    assert_eq!(
        diary.take(),
        "macro, function, function, function, function"
    );
}

#[test]
fn a_local_name_wins_over_a_kind_and_both_over_a_function() {
    fn rest(diary: &mut Diary) {
        diary.say("function");
    }
    behavior_tree! {
        struct Shadowed;
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence { wait(5), rest, { rest(cx) }, @wait(2.0) }
        }
        fn wait(turns: u8) { cx.say(format!("local {turns}")) }
        fn rest() { cx.say("subtree") }
    }
    let mut diary = Diary::default();
    assert_eq!(answers(&mut Shadowed::new(), &mut diary, 2), "RS");
    assert_eq!(diary.take(), "local 5, subtree, function");
}

#[test]
fn empty_parentheses_and_trailing_commas_are_optional() {
    behavior_tree! {
        struct Terse;
        fn tick(&mut self, cx: &mut (), dt: f32,) {
            /// A node may have a doc comment.
            sequence() { wait, wait(), wait(1,) {}, r#move, r#move(2,), },
        }
        fn r#move(r#in: f32 = 1.0,) { wait(r#in * 1.0) }
    }
    assert_eq!(answers(&mut Terse::new(), &mut (), 2), "RS");
}

#[test]
fn generated_variables_and_labels_hide_nothing() {
    fn status() -> bool {
        true
    }
    fn listener() -> bool {
        true
    }
    behavior_tree! {
        struct Plain { state: u8, lane0: u8, clock: u8 }
        fn tick(&mut self, value: &mut u8, left: f32) {
            cooldown(left) { busy(*value, self.state + self.lane0 + self.clock) }
        }
        fn busy(ticket: u8, argument: u8) {
            sequence {
                wait(left + f32::from(*value)),
                latent(|_| *value += ticket + argument + u8::from(status() && listener())),
            }
        }
    }
    let mut value = 1;
    assert_eq!(answers(&mut Plain::new(), &mut value, 2), "RR");
    assert_eq!(value, 3);
}

/// Every name here means something else to the macros.
mod lookalikes {
    #![expect(
        dead_code,
        unused_macros,
        reason = "they are here to be mistaken for others"
    )]

    pub struct State;
    pub struct Lane0;
    pub struct Cell0;
    pub struct Context;
    pub struct Option;
    pub struct Some;
    pub struct None;
    pub struct Result;
    pub struct Ok;
    pub struct Err;
    pub struct Status;
    pub struct Success;
    pub struct Failure;
    pub struct Running;
    pub struct Value;
    pub struct Task;
    pub struct Tree;
    pub struct Default;
    pub struct Clone;
    pub struct Sized;
    pub struct FnMut;
    pub struct Idle;
    pub struct T;
    pub struct S;
    pub struct D;
    mod core {}
    mod std {}
    mod serde {}
    mod bt_core {}
    macro_rules! matches {
        () => {};
    }
    macro_rules! unreachable {
        () => {};
    }
    macro_rules! include_bytes {
        () => {};
    }
    macro_rules! file {
        () => {};
    }

    ::bt_core::behavior_tree! {
        #[derive(Debug, PartialEq, ::core::clone::Clone, ::serde::Serialize, ::serde::Deserialize)]
        pub struct Busy { #[key] pub speed: f32 = 2.0 }
        fn tick(&mut self, cx: &mut crate::support::Diary, dt: f32) {
            parallel {
                when(self.speed > 0.0, aborts = own_branch, watch = [self.speed]) { rest(self.speed) },
                random_selector { event_received("Hit"), subtree("trees/Count.tbt") },
                retry(2) { once { cooldown { "1".parse::<u8>()? == 1 } } },
                task(Context2::new()),
            }
        }
        fn rest(seconds: f32) { timeout { wait(seconds) } }
    }

    ::bt_core::include_tree! {
        "trees/Count.tbt",
        #[derive(Debug, PartialEq, ::core::clone::Clone, ::serde::Serialize, ::serde::Deserialize)]
        pub struct Context2;
    }

    ::bt_core::include_tree!("trees/Count.tbt");
}

#[test]
fn the_games_items_may_be_named_like_ours() {
    assert_eq!(
        answers(&mut lookalikes::Busy::new(), &mut Diary::default(), 2),
        "RS"
    );
    assert_eq!(answers(&mut lookalikes::Count::new(), &mut (), 1), "S");
}

#[test]
fn a_tree_may_be_named_like_a_type_parameter_of_ours() {
    include_tree!("trees/Count.tbt", struct Context;);
    include_tree!(
        "trees/Count.tbt",
        #[derive(serde::Serialize, serde::Deserialize)]
        struct S;
    );
    include_tree!(
        "trees/Count.tbt",
        struct Generic<Context> {
            held: Option<Context>,
        }
    );
    assert_eq!(answers(&mut Context::new(), &mut (), 1), "S");
    assert_eq!(answers(&mut S::new(), &mut (), 1), "S");
    assert!(Generic::<u8>::new().held.is_none());
}

#[test]
fn a_tree_may_have_methods_named_like_hidden_ones() {
    behavior_tree! {
        struct Keeper;
        fn tick(&mut self, cx: &mut (), dt: f32) { bb_number("count", self.get() + self.state()) }
    }
    trait Extras {
        fn get(&self) -> f32 {
            1.0
        }

        fn state(&self) -> f32 {
            2.0
        }
    }
    impl Extras for Keeper {}
    let mut keeper = Keeper::new();
    keeper.tick(&mut (), 0.0);
    assert_eq!(keeper.count, Value::Number(3.0));
}

#[test]
fn the_games_items_may_be_named_like_primitives_and_variables() {
    #![expect(
        dead_code,
        non_camel_case_types,
        non_upper_case_globals,
        reason = "that is the point"
    )]
    type bool = ();
    type str = ();
    type u8 = ();
    type u16 = ();
    type usize = ();
    const status: () = ();
    const value: () = ();
    const state: () = ();
    const place: () = ();

    behavior_tree! {
        #[derive(Clone, Debug, PartialEq)]
        struct Plain;
        fn tick(&mut self, cx: &mut (), dt: f32) {
            sequence { bb_set("done"), when(true) { repeat(2) { wait(1.0) } }, latent(|_| ()) }
        }
    }
    include_tree!("trees/Count.tbt");
    assert_eq!(answers(&mut Plain::new(), &mut (), 1), "R");
    assert!(serde_json::to_string(&Count::new()).is_ok());
}

#[test]
fn a_call_that_cannot_be_the_kind_is_the_games_function() {
    fn score(diary: &mut Diary) -> bool {
        diary.note("score", true)
    }
    fn idle(diary: &mut Diary) -> bool {
        diary.note("idle", false)
    }
    fn throttle(amount: f32) -> bool {
        amount > 0.0
    }
    behavior_tree! {
        struct Driver;
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence { throttle(9.0) { score(cx) }, throttle(0.5), selector { idle(cx), idle } }
        }
    }
    let (mut driver, mut diary) = (Driver::new(), Diary::default());
    assert_eq!(driver.tick(&mut diary, 1.0), Status::Running);
    assert_eq!(diary.take(), "score, idle");
}

#[test]
fn a_parameter_may_have_the_name_of_a_kind_that_is_not_reserved() {
    behavior_tree! {
        struct Teacher { total: u32 }
        fn tick(&mut self, score: &mut u32, dt: f32) { sequence { grade(2, 3), credit(4) { self.total += 1 } } }
        fn grade(child: u32, branch: u32) { *score += child * branch }
        fn credit(child: u32) { sequence { *score += child, @child } }
    }
    let (mut teacher, mut score) = (Teacher::new(), 0);
    assert_eq!(teacher.tick(&mut score, 1.0), Status::Success);
    assert_eq!((score, teacher.total), (10, 1));
}
