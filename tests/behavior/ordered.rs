//! The selectors that decide their order on start.

use std::collections::BTreeMap;

use crate::run::*;

/// Checks that each order of children that all fail comes up as often as it should.
#[track_caller]
fn assert_shares<T: Task<Game>>(mut run: Trial<T>, shares: &[(&str, f64)]) {
    const RUNS: u32 = 24_000;
    run.game.answers = "abcde".chars().map(|name| (name, Failure)).collect();
    let mut counts = BTreeMap::<_, f64>::new();
    for _ in 0..RUNS {
        assert_eq!(run.tree.tick(&mut run.game, 1.0), Failure);
        *counts.entry(run.game.take_log()).or_default() += 1.0;
    }
    assert_eq!(counts.len(), shares.len(), "{counts:?}");
    for &(order, share) in shares {
        let expected = share * f64::from(RUNS);
        let deviation = (expected * (1.0 - share)).sqrt();
        let error = (counts[order] - expected).abs();
        assert!(error < 4.0 * deviation, "{order}: {counts:?}");
    }
}

#[test]
fn a_random_selector_is_uniform_over_all_orders() {
    let run = run!(|cx| random_selector { cx.act('a'), cx.act('b'), cx.act('c') });
    let orders = ["a b c", "a c b", "b a c", "b c a", "c a b", "c b a"];
    assert_shares(run, &orders.map(|order| (order, 1.0 / 6.0)));
}

#[test]
fn a_random_selector_keeps_its_order_while_it_runs() {
    let mut run = run!(|cx| random_selector { cx.act('a'), cx.act('b'), cx.act('c') });
    for _ in 0..20 {
        let mut tried = Vec::new();
        run.given("a=R b=R c=R");
        while run.tick() == Running {
            let running = run.game.log.pop().unwrap();
            assert_eq!(run.game.take_log(), *tried.last().unwrap_or(&String::new()));
            run.expect(Running, &running).given(&format!("{running}=F"));
            tried.push(running);
        }
        run.game.log.clear();
        tried.sort();
        assert_eq!(tried, ["a", "b", "c"]);
    }
}

#[test]
fn a_weighted_selector_draws_by_weight_among_those_left() {
    let run = run!(|cx| weighted_selector {
        1.0 => cx.act('a'),
        2.0 => cx.act('b'),
        0.0 => cx.act('d'),
        5.0 => cx.act('c'),
        cx.yaw - 1.0 => cx.act('e'),
    });
    let shares = [
        ("a b c", 1.0 / 8.0 * 2.0 / 7.0),
        ("a c b", 1.0 / 8.0 * 5.0 / 7.0),
        ("b a c", 2.0 / 8.0 * 1.0 / 6.0),
        ("b c a", 2.0 / 8.0 * 5.0 / 6.0),
        ("c a b", 5.0 / 8.0 * 1.0 / 3.0),
        ("c b a", 5.0 / 8.0 * 2.0 / 3.0),
    ];
    assert_shares(run, &shares);
}

#[test]
fn a_weighted_selector_with_nothing_to_try_fails() {
    run!(|cx| weighted_selector { cx.yaw => cx.act('a'), f32::NAN => cx.act('b') })
        .expect(Failure, "");
}

#[test]
fn a_utility_selector_goes_by_falling_score_and_keeps_ties_in_order() {
    let mut run = run!(|cx| utility_selector {
        f32::NEG_INFINITY => cx.act('a'),
        -0.0 => cx.act('b'),
        f32::NAN => cx.act('c'),
        0.0 => cx.act('d'),
        2.0 => cx.act('e'),
    });
    run.given("a=F b=F d=F e=F").expect(Failure, "e b d a");
    run.given("b=S").expect(Success, "e b");
}

#[test]
fn a_utility_selector_scores_only_on_start() {
    let mut run = run!(|cx| utility_selector { 1.0 => task(Job('a')), cx.yaw => task(Job('b')) });
    run.expect(Running, "+a a").game.yaw = 2.0;
    run.expect(Running, "a");
    run.given("a=F").expect(Running, "a -a +b b").abort("!b");
    run.expect(Running, "+b b");
}
