//! A call reads the same if it names the same subtree, with the same arguments but for numbers.

use crate::edits::{restarts, resumes};
use crate::formats::*;

/// A new tree of a top node and local subtrees.
macro_rules! calling {
    (|$cx:ident| { $($top:tt)* } $($locals:tt)*) => {{
        behavior_tree! {
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            struct Subject;

            fn tick(&mut self, $cx: &mut Game, dt: f32) { $($top)* }
            $($locals)*
        }
        Subject::new()
    }};
}

macro_rules! including {
    ($path:tt $($kinds:tt)*) => {{
        include_tree! {
            $path,
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            struct Subject;

            fn tick(&mut self, cx: &mut Game, dt: f32);
            $($kinds)*
        }
        Subject::new()
    }};
}

fn eating() -> impl Task<Game> + Tree + Serialize {
    calling! { |cx| { eat("soup") }
        fn eat(dish: &'static str) { sequence { cx.note(dish), chew() } }
        fn chew() { wait(2.0) }
    }
}

#[test]
fn another_local_subtree_is_an_edit() {
    let sleeping = calling! { |cx| { sleep("bed") }
        fn sleep(place: &'static str) { sequence { cx.note(place), chew() } }
        fn chew() { wait(2.0) }
    };
    restarts(eating(), &sleeping);
    let only_numbers_differ = calling! { |cx| { eat2("soup") }
        fn eat2(dish: &'static str) { sequence { cx.note(dish), chew() } }
        fn chew() { wait(2.0) }
    };
    restarts(eating(), &only_numbers_differ);
}

#[test]
fn tuning_a_local_subtree_is_no_edit() {
    let tuned = calling! { |cx| { eat("soup") }
        fn chew() { wait(3.0) }
        fn eat(dish: &'static str) { sequence { cx.note(dish), chew() } }
    };
    resumes(eating(), &tuned);
}

#[test]
fn another_file_is_an_edit() {
    let eating = || tree!(subtree("trees/Eat.tbt"));
    restarts(eating(), &tree!(subtree("trees/Sleep.tbt")));
    restarts(eating(), &tree!(subtree("trees/Dine.tbt")));
    restarts(
        including!("trees/Evening.tbt"),
        &including!("trees/Night.tbt"),
    );
}

#[test]
fn another_function_for_a_games_kind_is_an_edit() {
    let napping = || including!("trees/Rest.tbt" #[node("game.rest")] fn nap() { wait(2.0) });
    let sleeping = including!("trees/Rest.tbt" #[node("game.rest")] fn sleep() { wait(9.0) });
    restarts(napping(), &sleeping);
    let tuned = including!("trees/Rest.tbt" #[node("game.rest")] fn nap() { wait(9.0) });
    resumes(napping(), &tuned);
}
