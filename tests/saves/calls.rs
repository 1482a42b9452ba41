//! A patch that calls another subtree is an edit. One that renames or tunes a subtree is not.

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
    let only_numbers_differ = calling! { |cx| { eat("soup") }
        fn eat(dish: &'static str) { sequence { cx.note(dish), chew2() } }
        fn chew2() { wait(60.0) }
    };
    restarts(eating(), &only_numbers_differ);
}

#[test]
fn renaming_or_tuning_a_local_subtree_is_no_edit() {
    let renamed = calling! { |cx| { dine("stew") }
        fn munch() { wait(2.0) }
        fn dine(dish: &'static str) { sequence { cx.note(dish), munch() } }
    };
    resumes(eating(), &renamed);
    let tuned = calling! { |cx| { eat("stew") }
        fn eat(dish: &'static str) { sequence { cx.note(dish.trim()), chew() } }
        fn chew() { wait(3.0) }
    };
    resumes(eating(), &tuned);
}

#[test]
fn another_file_is_an_edit_unless_it_says_the_same() {
    let eating = || tree!(subtree("trees/Eat.tbt"));
    restarts(eating(), &tree!(subtree("trees/Sleep.tbt")));
    resumes(eating(), &tree!(subtree("trees/Dine.tbt")));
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

#[test]
fn damaged_marks_of_calls_are_refused() {
    let mut tree = calling!(|cx| { nap() } fn nap() { wait(2.0) });
    let mut save = serde_json::to_value(&tree).unwrap();
    let marks = save["__bt"][2].as_str().unwrap().to_owned();
    let (nodes, calls) = marks.split_once(':').unwrap();
    let mut load = |marks: String| {
        save["__bt"][2] = marks.into();
        let loaded = Format::Json.load(&Format::Json.save(&save));
        loaded.map(|loaded| tree = loaded)
    };
    assert_eq!(load(nodes.to_owned()), Ok(()));
    let error = load(format!("{nodes}:{}", &calls[1..])).unwrap_err();
    assert!(error.contains("characters of marks"), "{error}");
}
