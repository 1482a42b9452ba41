//! `when`.

use crate::run::*;

/// A [`Trial`] of a tree with fields to watch.
macro_rules! watching {
    (|$this:ident, $cx:ident| { $($node:tt)* } $($locals:tt)*) => {{
        behavior_tree! {
            #[derive(Clone)]
            struct Watcher { signal: u32, #[key] name: Value }

            fn tick(&mut $this, $cx: &mut Game, dt: f32) { $($node)* }

            $($locals)*
        }
        Trial::new(Watcher::new())
    }};
}

#[test]
fn without_aborts_the_condition_counts_only_on_start() {
    let mut run = run!(|cx| when(cx.check('c')) { task(Job('a')) });
    run.expect(Failure, "c");
    run.given("c=S").expect(Running, "c +a a");
    run.given("c=F").expect(Running, "a");
}

#[test]
fn own_branch_rechecks_before_the_child() {
    let mut run = run!(|cx| when(cx.check('c'), aborts = own_branch) { task(Job('a')) });
    run.given("c=S").expect(Running, "c +a a");
    run.expect(Running, "c a");
    run.given("c=F").expect(Failure, "c !a");
}

#[test]
fn a_preempted_task_has_ended_before_its_replacement_starts() {
    let mut run = run!(|cx| selector {
        when(cx.check('c'), aborts = lower_priority) { task(Job('a')) },
        task(Job('b')),
    });
    run.expect(Running, "c +b b").expect(Running, "c b");
    run.given("c=S").expect(Running, "c !b +a a");
    run.given("c=F").expect(Running, "a");
}

#[test]
fn a_condition_that_stays_true_over_a_failing_branch_does_not_oscillate() {
    let mut run = run!(|cx| selector {
        when(cx.check('c'), aborts = lower_priority) { task(Job('a')) },
        task(Job('b')),
    });
    run.given("a=F").answers("R");
    run.given("c=S").expect(Running, "c !b +a a -a +b b");
    for _ in 0..10 {
        run.expect(Running, "c b");
    }
    run.given("c=F").expect(Running, "c b");
    run.given("c=S").expect(Running, "c !b +a a -a +b b");
}

#[test]
fn the_leftmost_guard_that_turns_wins_and_both_observes_both_ways() {
    let mut run = run!(|cx| selector {
        when(cx.check('c'), aborts = both) { task(Job('a')) },
        when(cx.check('d'), aborts = both) { task(Job('b')) },
        task(Job('z')),
    });
    run.expect(Running, "c d +z z");
    run.given("c=S d=S").expect(Running, "c !z +a a");
    run.given("c=F").expect(Running, "c !a d +b b");
    run.expect(Running, "c d b");
    run.given("c=S").expect(Running, "c !b +a a");
}

#[test]
fn a_patrol_under_watched_guards_evaluates_no_condition_in_a_thousand_ticks() {
    let mut run = watching!(|self, cx| {
        selector {
            when(cx.check('c'), aborts = both, watch = [self.signal]) { task(Job('a')) },
            when(cx.check('d'), aborts = both, watch = [self.signal, self.name]) { nav_patrol },
        }
    });
    run.game.waypoints = vec![[9.0; 3]];
    run.given("d=S").expect(Running, "c d go");
    for _ in 0..1000 {
        run.expect(Running, "");
    }
    run.given("c=S").tree.name = Value::Flag(true);
    run.expect(Running, "d").expect(Running, "").tree.signal = 1;
    run.expect(Running, "c stop +a a").expect(Running, "a");
}

#[test]
fn a_change_that_is_undone_between_ticks_is_none() {
    let mut run = watching!(|self, cx| {
        when(cx.check('c'), aborts = own_branch, watch = [self.signal, self.name]) { Running }
    });
    run.given("c=S").expect(Running, "c");
    run.tree.set_key("name", Value::Flag(true)).unwrap();
    run.tree.set_key("name", Value::Empty).unwrap();
    run.given("c=F").expect(Running, "").tree.signal = 1;
    run.expect(Failure, "c");
}

#[test]
fn restart_starts_the_own_branch_again_in_the_same_tick() {
    let mut run = watching!(|self, cx| {
        when(cx.check('c'), aborts = own_branch, watch = [self.signal], restart = true) {
            task(Job('a'))
        }
    });
    run.given("c=S").answers("RR").tree.signal = 1;
    run.expect(Running, "c !a +a a").expect(Running, "a");
}

#[test]
fn restart_counts_a_change_as_a_turn() {
    let mut run = watching!(|self, cx| {
        selector {
            when(cx.check('c'), aborts = lower_priority, watch = [self.signal], restart = true) {
                task(Job('a'))
            },
            task(Job('b')),
        }
    });
    run.given("c=S a=F").answers("RR").tree.signal = 1;
    run.given("a=R").expect(Running, "c !b +a a").tree.signal = 2;
    run.expect(Running, "a");
}

#[test]
fn a_guard_in_local_subtrees_is_rechecked_with_their_arguments() {
    let mut run = watching!(|self, cx| {
            selector { outer(self.signal + 1), outer(self.signal + 2), idle(self.signal + 9) }
        }

        fn outer(number: u32) { inner(char::from_digit(number, 10)?) }

        fn inner(name: char) { when(cx.check(name), aborts = both) { task(Job('a')) } }

        fn idle(number: u32) { { cx.note(number.to_string()); Running } }
    );
    run.expect(Running, "1 2 9").tree.signal = 4;
    run.expect(Running, "1 2 9").tree.signal = 0;
    run.given("2=S").expect(Running, "1 2 +a a").tree.signal = 4;
    run.expect(Running, "1 2 a");
    run.given("2=F").expect(Running, "1 2 !a 13");
}

#[test]
fn a_guard_whose_arguments_failed_is_not_rechecked() {
    let mut run = watching!(|self, cx| {
            selector { guarded(char::from_digit(self.signal, 10)?), task(Job('b')) }
        }

        fn guarded(name: char) { when(cx.check(name), aborts = lower_priority) { Running } }
    );
    run.expect(Running, "0 +b b").abort("!b").tree.signal = 99;
    run.given("0=S")
        .expect(Running, "+b b")
        .expect(Running, "b");
}
