//! `uninterruptible`, `pause_while` and `states`.

use bt_core::Quiet;

use crate::run::*;

#[test]
fn nothing_above_an_uninterruptible_rechecks_until_its_child_is_done() {
    let mut run = run!(|cx| reactive_selector {
        cx.check('c'),
        sequence { uninterruptible { task(Job('a')) }, task(Job('b')) },
    });
    run.expect(Running, "c +a a")
        .given("c=S")
        .expect(Running, "a");
    run.given("a=S")
        .expect(Running, "a -a")
        .expect(Success, "c");
}

#[test]
fn its_answer_comes_a_tick_later_unless_the_child_finishes_at_once() {
    let mut run = run!(|cx| uninterruptible { cx.act('a') });
    run.answers("R").given("a=F").expect(Running, "a");
    run.expect(Failure, "").expect(Failure, "a");
}

#[test]
fn guards_and_scores_wait_too_but_not_those_beneath() {
    let mut run = run!(|cx| selector {
        when(cx.check('g'), aborts = lower_priority) { true },
        when(!cx.check('w'), aborts = own_branch) {
            reactive_utility {
                f32::from(u8::from(cx.check('s'))) => true,
                0.5 => uninterruptible { reactive_selector { cx.check('i'), idle } },
            }
        },
    });
    run.expect(Running, "g w s i").given("g=S w=S s=S");
    run.expect(Running, "i");
}

#[test]
fn a_timeout_still_ends_an_uninterruptible() {
    let mut run = run!(timeout(1.5) { uninterruptible { task(Job('a')) } });
    run.expect(Running, "+a a").expect(Failure, "!a");
}

#[test]
fn a_nested_tree_shields_the_tree_around_it() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Windup;
        fn tick(&mut self, cx: &mut Game, dt: f32) { uninterruptible { task(Job('a')) } }
    }
    let mut run = run!(|cx| reactive_selector { cx.check('c'), task(Windup::new()) });
    run.expect(Running, "c +a a")
        .given("c=S")
        .expect(Running, "a");
}

#[test]
fn a_pause_tells_each_task_once_and_an_abort_gives_no_resume() {
    let mut run = run!(|cx| pause_while(cx.check('p')) {
        decorate(Wrap('w')) { parallel { task(Job('a')), pause_while(cx.check('q')) { task(Job('b')) } } }
    });
    run.given("p=S").expect(Running, "p");
    run.given("p=F").expect(Running, "p +w w +a a q +b b");
    run.given("q=S").expect(Running, "p w a q (b");
    run.given("p=S")
        .expect(Running, "p (w (a")
        .expect(Running, "p");
    run.given("p=F q=F").expect(Running, "p w) a) w a q b) b");
    run.given("p=S").answers("R").abort("!a !b !w");
}

#[test]
fn timers_stand_still_in_a_pause() {
    let mut run = run!(|cx| pause_while(cx.check('p')) { timeout(3.5) { wait(3) } });
    run.answers("R").given("p=S").answers("RRRRR");
    assert!(run.tree.explain().to_string().contains(": paused"));
    run.given("p=F").answers("RS");
}

#[test]
fn a_move_halts_and_asks_again() {
    let mut run = run!(|cx| pause_while(cx.check('p')) { nav_position([50.0, 0.0, 0.0]) });
    run.answers("R").given("p=S").answers("RR");
    assert_eq!(run.game.going_to(), None);
    run.given("p=F").answers("R");
    assert_eq!(run.game.going_to(), Some([50.0, 0.0, 0.0]));
}

#[test]
fn a_paused_tree_keeps_the_agents_clock() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Taunts;
        fn tick(&mut self, cx: &mut Game, dt: f32) { repeat { succeed { cooldown(3.5) { cx.note("taunt") } } } }
    }
    let mut run = run!(pause_while { bb_flag("stunned"), task(Taunts::new()) });
    run.expect(Running, "taunt").tree.stunned = Value::Flag(true);
    run.answers("R");
    assert_eq!(run.tree.quiet_for(), f64::INFINITY);
    run.tree.sleep(1.0);
    run.tree.stunned = Value::Flag(false);
    run.expect(Running, "").expect(Running, "taunt");
}

#[test]
fn a_stun_by_an_event_is_slept_through_and_costs_the_wait_nothing() {
    let mut run = run!(pause_while { event_received("Stun", 4, consume = false), wait(3) });
    assert_eq!(run.answers("R").tree.quiet_for(), 2.0);
    run.tree.send_event("Stun");
    assert_eq!(run.answers("R").tree.quiet_for(), 4.0);
    run.tree.sleep(3.5);
    run.answers("RS");
}

#[test]
fn a_watching_pause_looks_only_when_a_field_has_changed() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Watcher { blows: u32 }
        fn tick(&mut self, cx: &mut Game, dt: f32) { pause_while(cx.check('p'), watch = [self.blows]) { wait(5) } }
    }
    let mut run = Trial::new(Watcher::new());
    run.expect(Running, "p").given("p=S").expect(Running, "");
    assert_eq!(run.tree.quiet_for(), 3.0);
    run.tree.blows = 1;
    assert_eq!(run.tree.quiet_for(), 0.0);
    assert_eq!(run.expect(Running, "p").tree.quiet_for(), f64::INFINITY);
}

#[test]
fn a_tree_sleeps_through_a_wait_that_nothing_can_interrupt() {
    let mut run = run!(|cx| reactive_selector { cx.check('c'), uninterruptible { wait(3) } });
    assert_eq!(run.answers("R").tree.quiet_for(), 2.0);
    assert_eq!(run.answers("RR").tree.quiet_for(), 0.0);
}

#[test]
fn a_state_lasts_through_finishes_and_aborts_until_a_goto() {
    let mut run = run!(|cx| states {
        calm => parallel { task(Job('a')), sequence { cx.act('x'), goto(angry) } },
        angry => task(Job('b')),
    });
    run.expect(Running, "+a a x")
        .given("x=S")
        .expect(Running, "a x !a");
    assert_eq!(run.tree.quiet_for(), 0.0);
    run.expect(Running, "+b b");
    assert_eq!(run.tree.is_doing("angry"), Ok(true));
    run.abort("!b").given("b=S").expect(Success, "+b b -b");
    let explanation = run.tree.explain().to_string();
    assert!(
        explanation.contains("states is in state(angry)"),
        "{explanation}"
    );
}

#[test]
fn the_first_goto_of_a_tick_wins_at_the_nearest_states_with_its_name() {
    let mut run = run!(#[tree(allow(unreachable_state))] |cx| states {
        one => states { inner => parallel { goto(three), goto(two) }, two => cx.act('i') },
        two => cx.act('o'),
        three => cx.act('t'),
    });
    run.expect(Running, "").expect(Running, "t");

    let mut run = run!(|cx| states {
        one => parallel { goto(three), goto(two) },
        two => cx.act('o'),
        three => cx.act('t'),
    });
    run.expect(Running, "").expect(Running, "t");
}

#[test]
fn a_games_own_goto_is_still_called() {
    fn goto(game: &mut Game, place: char) {
        game.note(place);
    }
    run!(|cx| goto(cx, 'p')).expect(Success, "p");
}
