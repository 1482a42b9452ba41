//! The kinds with one child, apart from `when`.

use bt_core::Decorator;

use crate::run::*;

#[test]
fn invert_swaps_success_and_failure() {
    let mut run = run!(invert { task(Job('a')) });
    run.answers("R").given("a=S").answers("F");
    run.given("a=F").answers("S");
}

#[test]
fn succeed_hides_failure() {
    let mut run = run!(succeed { task(Job('a')) });
    run.answers("R").given("a=S").answers("S");
    run.given("a=F").answers("S");
}

#[test]
fn fail_hides_success() {
    let mut run = run!(fail { task(Job('a')) });
    run.answers("R").given("a=S").answers("F");
    run.given("a=F").answers("F");
}

#[test]
fn repeat_runs_its_child_once_a_tick_and_counts_afresh_on_each_start() {
    let mut run = run!(repeat(3) { task(Job('a')) });
    run.given("a=S").expect(Running, "+a a -a");
    run.given("a=R").answers("RR").given("a=S").answers("RSRR");
    run.given("a=F").answers("F").given("a=S").answers("RR");
    run.abort("").answers("RRS");
}

#[test]
fn repeat_goes_on_forever_by_default() {
    run!(repeat { true }).answers(&"R".repeat(300));
}

#[test]
fn retry_gives_up_after_three_failures_by_default() {
    let mut run = run!(retry { task(Job('a')) });
    run.given("a=F").expect(Running, "+a a -a").answers("RFRR");
    run.given("a=S").answers("S").given("a=F").answers("RRF");
    run!(retry(0) { false }).answers(&"R".repeat(300));
}

#[test]
fn until_fail_succeeds_when_its_child_fails() {
    let mut run = run!(until_fail { task(Job('a')) });
    run.given("a=S").expect(Running, "+a a -a").answers("RR");
    run.given("a=F").answers("S");
}

#[test]
fn until_success_succeeds_when_its_child_does() {
    let mut run = run!(until_success { task(Job('a')) });
    run.given("a=F").expect(Running, "+a a -a").answers("RR");
    run.given("a=S").answers("S");
}

#[test]
fn a_cooldown_starts_when_its_child_finishes_either_way() {
    let mut run = run!(cooldown { task(Job('a')) });
    run.answers("RRR").given("a=S").answers("S");
    run.expect(Failure, "");
    run.given("a=F").expect(Failure, "+a a -a");
    run.expect(Failure, "").expect(Failure, "+a a -a");
}

#[test]
fn an_abort_neither_starts_nor_clears_a_cooldown() {
    let mut run = run!(cooldown(5.0) { task(Job('a')) });
    run.answers("R").abort("!a").given("a=S").answers("S");
    run.abort("").answers("FFFFS");
}

#[test]
fn a_cooldown_is_as_exact_after_thirty_days_as_on_the_first() {
    let mut run = run!(cooldown(0.25) { true });
    // 0.25 seconds are 15.6 frames.
    let two_rounds = format!("{}S", "F".repeat(15)).repeat(2);
    run.dt(0.016).answers("S").answers(&two_rounds);
    run.dt(3600.0).answers(&"S".repeat(30 * 24));
    run.dt(0.016).answers(&two_rounds);
}

#[test]
fn a_throttle_repeats_either_result_for_its_time() {
    let mut run = run!(throttle(3.0) { task(Job('a')) });
    run.answers("RRRR").given("a=S").answers("S");
    run.given("a=F").expect(Success, "").expect(Success, "");
    run.expect(Failure, "+a a -a").given("a=S");
    run.expect(Failure, "").expect(Failure, "");
    run.expect(Success, "+a a -a");
}

#[test]
fn a_throttle_lasts_a_quarter_second_by_default() {
    let mut run = run!(throttle { task(Job('a')) });
    run.dt(0.125).given("a=S").answers("S");
    run.given("a=F").answers("SF");
}

#[test]
fn an_abort_neither_starts_nor_clears_a_throttle() {
    let mut run = run!(throttle(3.0) { task(Job('a')) });
    run.answers("R").abort("!a").given("a=S").answers("S");
    run.abort("").given("a=F").answers("SSF");
}

#[test]
fn a_throttle_says_what_it_remembers() {
    let mut run = run!(throttle(3.0) { true });
    let text = run.answers("SS").tree.explain().to_string();
    let expected = "throttle(3.0) remembers Success for 2.00 s";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_timeout_counts_its_first_tick_and_fails_only_above_its_limit() {
    let mut run = run!(timeout { task(Job('a')) });
    run.answers("RRRRR").expect(Failure, "!a");
    run.answers("RRRR").given("a=S").answers("S");
    run.dt(5.5).expect(Failure, "");
}

#[test]
fn once_remembers_the_first_result_and_no_abort() {
    let mut run = run!(once { task(Job('a')) });
    run.answers("R").abort("!a");
    run.given("a=F").expect(Failure, "+a a -a");
    run.given("a=S").abort("").expect(Failure, "");
    let mut run = run!(once { task(Job('a')) });
    run.given("a=S").answers("S").expect(Success, "");
}

#[test]
fn a_service_runs_on_start_before_its_child_and_then_when_due() {
    let mut run = run!(|cx| service(cx.note("s")) { task(Job('a')) });
    run.dt(0.25).expect(Running, "s +a a");
    run.expect(Running, "a").expect(Running, "s a");
    // What a late tick overshoots is not carried over.
    run.dt(9.0).expect(Running, "s a");
    run.dt(0.25).expect(Running, "a").abort("!a");
    run.expect(Running, "s +a a");
}

#[test]
fn a_service_draws_its_deviation_each_time() {
    let mut run = run!(|cx| service(cx.note("s"), every = 3.0, deviation = 2.0) { Running });
    run.game.draws = vec![0.0, 0.75];
    for log in ["s", "s", "", "", "", "s"] {
        run.expect(Running, log);
    }
}

#[test]
fn a_decorator_starts_before_its_child_and_ends_after_it() {
    let mut run = run!(decorate(Wrap('d')) { task(Job('a')) });
    run.expect(Running, "+d d +a a").expect(Running, "d a");
    run.given("a=F").expect(Failure, "d a -a -d");
    run.given("a=R").answers("R").abort("!a !d");
}

#[test]
fn a_decorator_that_answers_in_place_of_its_child_aborts_it() {
    let mut run = run!(decorate(Wrap('d')) { task(Job('a')) });
    run.answers("R").given("d=S").expect(Success, "d !a -d");
    run.expect(Success, "+d d -d");
    run.given("d=_").answers("R");
    run.given("d=R").expect(Running, "d !a");
    run.expect(Running, "d").abort("!d");
}

#[test]
fn a_decorator_changes_its_childs_result() {
    let mut run = run!(decorate(Wrap('d')) { task(Job('a')) });
    run.given("a=S D=R").expect(Running, "+d d +a a -a");
    run.expect(Running, "d +a a -a");
    run.given("a=R D=F").expect(Failure, "d +a a !a -d");
}

#[test]
fn a_decorator_keeps_its_state_and_takes_with() {
    #[derive(Clone)]
    struct Budget(u32);

    impl Decorator<u32> for Budget {
        fn before(&mut self, spent: &mut u32, _: f32) -> Option<Status> {
            *spent += 1;
            self.0 -= 1;
            (self.0 == 0).then_some(Failure)
        }
    }

    behavior_tree! {
        #[derive(Clone)]
        struct Spender { spent: u32 }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            decorate(Budget(3), with = self.spent) { Running }
        }
    }
    let mut run = Trial::new(Spender::new());
    assert_eq!(run.answers("RRFRRF").tree.spent, 6);
}
