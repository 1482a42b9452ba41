//! The composites that remember a place, count results or score on every tick.

use crate::run::*;

#[test]
fn a_resuming_sequence_keeps_its_place_until_it_succeeds() {
    let mut run = run!(|cx| resuming_sequence { cx.act('a'), task(Job('b')), cx.act('c') });
    run.given("a=S b=F").expect(Failure, "a +b b -b");
    assert!(run.tree.explain().to_string().contains("is at child 2"));
    run.given("b=R").expect(Running, "+b b").abort("!b");
    run.given("b=S c=S").expect(Success, "+b b -b c");
    run.expect(Success, "a +b b -b c");
}

#[test]
fn a_round_robin_begins_after_the_child_that_finished_last() {
    let mut run = run!(|cx| round_robin { cx.act('a'), cx.act('b'), task(Job('c')) });
    run.given("a=S b=F").expect(Success, "a");
    run.expect(Running, "b +c c").abort("!c");
    run.given("a=F c=F").expect(Failure, "+c c -c a b");
    run.given("c=S").expect(Success, "+c c -c");
    run.given("a=S").expect(Success, "a");
}

#[test]
fn a_random_sequence_runs_every_child_in_some_order() {
    let mut run = run!(|cx| random_sequence { cx.act('a'), cx.act('b'), cx.act('c') });
    run.given("a=S b=S c=S");
    let mut orders = std::collections::BTreeSet::new();
    for _ in 0..100 {
        assert_eq!(run.tick(), Success);
        orders.insert(run.game.take_log());
    }
    assert!(
        orders
            .iter()
            .eq(["a b c", "a c b", "b a c", "b c a", "c a b", "c b a"])
    );
    run.given("a=F b=F c=F");
    assert_eq!((run.tick(), run.game.log.len()), (Failure, 1));
}

#[test]
fn a_branch_resumes_at_the_running_child() {
    let mut run = run!(|cx| branch { cx.act('a'), cx.act('b'), cx.act('c') });
    run.expect(Running, "a");
    run.given("a=S").expect(Running, "a b");
    run.given("a=F b=F").expect(Failure, "b");
    run.given("c=S").expect(Success, "a c");
}

#[test]
fn a_quorum_decides_as_soon_as_it_can() {
    let mut run = run!(|cx| quorum(2) { cx.act('a'), cx.act('b'), task(Job('c')) });
    run.given("a=S").expect(Running, "a b +c c");
    run.given("b=S").expect(Success, "b c !c");
    run.given("a=F b=R").expect(Running, "a b +c c");
    run.given("b=F").expect(Failure, "b c !c");
}

#[test]
fn a_reactive_utility_aborts_the_displaced_child_after_its_successors_tick() {
    let mut run = run!(|cx| reactive_utility(inertia = 1.0) {
        2.0 => task(Job('a')),
        cx.yaw => task(Job('b')),
        cx.position[0] => cx.act('c'),
    });
    run.expect(Running, "+a a");
    run.game.yaw = 3.0;
    run.expect(Running, "a");
    run.game.yaw = 3.5;
    run.expect(Running, "+b b !a");
    run.game.position[0] = 9.0;
    run.given("c=F").expect(Running, "c b");
    run.game.yaw = f32::NAN;
    run.given("a=F").expect(Failure, "c +a a -a !b");
}

#[test]
fn a_wide_reactive_utility_keeps_ties_in_order() {
    macro_rules! wide {
        ($($name:literal)*) => {
            run!(|cx| reactive_utility { $(f32::from($name == 'm') => cx.act($name),)* })
        };
    }
    let mut run = wide!('a' 'b' 'c' 'd' 'e' 'f' 'g' 'h' 'i' 'j' 'k' 'l' 'm' 'n' 'o' 'p' 'q'
        'A' 'B' 'C' 'D' 'E' 'F' 'G' 'H' 'I' 'J' 'K' 'L' 'M' 'N' 'O' 'P' 'Q');
    run.given("m=F a=F").expect(Running, "m a b");
}

#[test]
fn a_cooldown_begins_on_its_trigger() {
    run!(|cx| cooldown_on(start, 2.0) { cx.act('a') })
        .answers("R")
        .abort("")
        .answers("FR");
    run!(|cx| cooldown_on(success, 2.0) { cx.act('a') })
        .given("a=F")
        .expect(Failure, "a")
        .given("a=S")
        .answers("SFS");
    run!(|cx| cooldown_on(failure, 2.0) { cx.act('a') })
        .given("a=S")
        .answers("SS")
        .given("a=F")
        .expect(Failure, "a")
        .expect(Failure, "");
    run!(cooldown_on(end, 2.0) { task(Job('a')) })
        .answers("RRR")
        .abort("!a")
        .answers("FR");
}

#[test]
fn a_group_shares_a_deadline_that_never_comes_forward() {
    let mut run = run!(|cx| parallel {
        repeat { succeed { cooldown_on(start, 4.0, "voice") { cx.act('a') } } },
        repeat { succeed { cooldown_on(success, 1.0, "voice") { cx.act('b') } } },
        repeat { succeed { cooldown_on(success, 1.0) { cx.act('c') } } },
    });
    run.given("a=S b=S c=S").expect(Running, "a c");
    run.expect(Running, "c")
        .expect(Running, "c")
        .expect(Running, "c");
    run.expect(Running, "a c");
}

#[test]
fn an_event_carries_a_value_into_a_key() {
    behavior_tree! {
        #[derive(Clone)]
        struct Target { damage: f32 }
        fn tick(&mut self, cx: &mut Game, dt: f32) { event_take("Hit", "damage") }
    }
    let mut run = Trial::new(Target::new());
    assert!(run.tree.send_event_with("Hit", Value::Number(7.0)));
    assert!(run.tree.explain().to_string().contains("event Hit with 7"));
    run.answers("SF");
    run.tree.send_event_with("Hit", Value::Flag(true));
    run.answers("F");
    assert_eq!(run.tree.damage, 7.0);

    let mut run = run!(event_take("Hit", "any"));
    run.tree.any = Value::Number(1.0);
    run.tree.send_event("Hit");
    run.answers("S");
    assert_eq!(run.tree.any, Value::Empty);
}
