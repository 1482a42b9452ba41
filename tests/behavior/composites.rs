//! Sequences, selectors, `parallel` and `race`.

use crate::run::*;

#[test]
fn a_sequence_goes_on_within_a_tick_and_resumes_at_the_running_child() {
    let mut run = run!(sequence { task(Job('a')), task(Job('b')), task(Job('c')) });
    run.given("a=S").expect(Running, "+a a -a +b b");
    run.given("a=F").expect(Running, "b");
    run.given("b=S c=S").expect(Success, "b -b +c c -c");
    run.expect(Failure, "+a a -a");
}

#[test]
fn a_selector_goes_on_within_a_tick_and_resumes_at_the_running_child() {
    let mut run = run!(selector { task(Job('a')), task(Job('b')), task(Job('c')) });
    run.given("a=F").expect(Running, "+a a -a +b b");
    run.given("a=S").expect(Running, "b");
    run.given("b=F c=F").expect(Failure, "b -b +c c -c");
    run.expect(Success, "+a a -a");
}

#[test]
fn an_abort_ends_only_what_runs_and_the_next_tick_starts_at_the_top() {
    let mut run = run!(|cx| sequence { cx.act('a'), task(Job('b')) });
    run.abort("").given("a=S").expect(Running, "a +b b");
    run.abort("!b").abort("").expect(Running, "a +b b");
}

#[test]
fn a_reactive_sequence_aborts_a_later_child_after_ticking_the_earlier() {
    let mut run = run!(reactive_sequence { task(Job('a')), task(Job('b')) });
    run.given("a=S").expect(Running, "+a a -a +b b");
    run.expect(Running, "+a a -a b");
    run.given("a=F").expect(Failure, "+a a -a !b");
    run.given("a=S").expect(Running, "+a a -a +b b");
    run.given("a=R").expect(Running, "+a a !b");
    run.given("a=S b=S").expect(Success, "a -a +b b -b");
}

#[test]
fn a_reactive_selector_aborts_a_later_child_after_ticking_the_earlier() {
    let mut run = run!(reactive_selector { task(Job('a')), task(Job('b')) });
    run.given("a=F").expect(Running, "+a a -a +b b");
    run.expect(Running, "+a a -a b");
    run.given("a=S").expect(Success, "+a a -a !b");
    run.given("a=F").expect(Running, "+a a -a +b b");
    run.given("a=R").expect(Running, "+a a !b");
    run.given("a=F b=F").expect(Failure, "a -a +b b -b");
}

#[test]
fn a_parallel_ticks_only_the_unfinished_and_succeeds_when_all_have() {
    let mut run = run!(parallel { task(Job('a')), task(Job('b')) });
    run.given("a=S").expect(Running, "+a a -a +b b");
    run.given("a=F").expect(Running, "b");
    run.given("b=S").expect(Success, "b -b");
    run.given("a=R b=R").expect(Running, "+a a +b b");
}

#[test]
fn a_parallel_ticks_every_child_before_it_decides() {
    let mut run = run!(parallel { task(Job('a')), task(Job('b')), task(Job('c')) });
    run.given("b=F");
    run.expect(Failure, "+a a +b b -b +c c !a !c");
}

#[test]
fn a_parallel_without_require_all_needs_one_success() {
    let mut run = run!(parallel(false) { task(Job('a')), task(Job('b')) });
    run.given("a=F").expect(Running, "+a a -a +b b");
    run.given("b=F").expect(Failure, "b -b");
    run.given("a=R b=S").expect(Success, "+a a +b b -b !a");
}

#[test]
fn an_aborted_parallel_aborts_left_to_right_and_forgets_its_results() {
    let mut run = run!(parallel { task(Job('a')), task(Job('b')), task(Job('c')) });
    run.given("b=S").answers("R").abort("!a !c");
    run.given("b=R").expect(Running, "+a a +b b +c c");
}

#[test]
fn the_first_to_finish_decides_a_race_at_once() {
    let mut run = run!(race { task(Job('a')), task(Job('b')), task(Job('c')) });
    run.expect(Running, "+a a +b b +c c");
    run.given("b=F c=S").expect(Failure, "a b -b !a !c");
    run.given("a=S").expect(Success, "+a a -a");
}

#[test]
fn a_file_answers_as_the_child_of_its_root() {
    include_tree! {
        "trees/Errand.tbt",
        #[derive(Clone)]
        struct Errand;
    }
    Trial::new(Errand::new()).answers("RSFF");
}

#[test]
fn each_use_of_a_subtree_shares_the_keys_and_has_its_own_memory() {
    let mut run = run!(sequence { subtree("trees/Errand.tbt"), subtree("trees/Errand.tbt") });
    run.answers("RRSF");
    assert_eq!(run.tree.errands, Value::Number(2.0));
}
