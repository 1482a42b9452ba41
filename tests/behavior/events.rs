//! Events to and from the game.

use crate::run::*;

#[test]
fn send_tells_the_game() {
    run!(sequence { event_send, event_send("Help") }).expect(Success, "Alarm Help");
}

#[test]
fn only_the_latest_of_a_name_is_held_and_it_is_consumed() {
    let mut run = run!(event_received);
    assert!(!run.tree.send_event("Miss"));
    run.answers("F");
    assert!(run.tree.send_event("Hit") && run.tree.send_event("Hit"));
    run.answers("SF");
}

#[test]
fn an_event_is_zero_seconds_old_on_the_first_tick_after_it_was_sent() {
    let mut run = run!(event_received("Hit", within_seconds = 0.0));
    run.tree.send_event("Hit");
    run.dt(60.0).answers("S");
}

#[test]
fn an_unconsumed_event_lasts_until_it_is_too_old() {
    let mut run = run!(event_received(consume = false));
    run.tree.send_event("Hit");
    run.dt(0.5).answers("SS").tree.send_event("Hit");
    run.abort("").answers("SSSF");
}

#[test]
fn an_event_ages_while_no_node_looks() {
    let mut run = run!(sequence { wait(3.0), event_received });
    run.tree.send_event("Hit");
    run.answers("RRF").answers("R").tree.send_event("Hit");
    run.answers("RS");
}

#[test]
fn a_node_that_finds_an_event_too_old_drops_it_for_all() {
    let mut run = run!(selector {
        event_received("Hit", 0.5, consume = false),
        event_received("Hit", 9.0),
    });
    run.tree.send_event("Hit");
    run.answers("SF");
}

#[test]
fn events_and_cooldowns_still_work_after_an_enormous_tick() {
    for dt in [1e20, f32::MAX, f32::INFINITY] {
        let mut run = run!(event_received("Hit", 1.0, consume = false));
        run.dt(dt).answers("F").tree.send_event("Hit");
        run.dt(0.5).answers("SSSF");

        let mut run = run!(cooldown(1.0) { true });
        run.answers("S").dt(dt).answers("S");
        run.dt(0.5).answers("FSFS");
    }
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Target { damage: f32, hits: Vec<f32>, is_listening: bool = true }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence {
            self.is_listening,
            event_take("Hit", "damage", within_seconds = 2.5, queue = 3),
            self.hits.push(self.damage),
        }
    }
}

fn hit(run: &mut Trial<Target>, damages: &[f32]) -> Vec<bool> {
    let send = |&damage: &f32| run.tree.send_event_with("Hit", Value::Number(damage));
    damages.iter().map(send).collect()
}

#[test]
fn events_are_taken_in_order_and_a_full_queue_refuses() {
    let mut run = Trial::new(Target::new());
    assert_eq!(
        hit(&mut run, &[30.0, 5.0, 7.0, 9.0]),
        [true, true, true, false]
    );
    run.answers("S");
    assert_eq!(hit(&mut run, &[1.0, 2.0]), [true, false]);
    run.answers("SSSF");
    assert_eq!(run.tree.hits, [30.0, 5.0, 7.0, 1.0]);
}

#[test]
fn events_that_are_too_old_are_skipped_and_make_room() {
    let mut run = Trial::new(Target::new());
    run.tree.is_listening = false;
    hit(&mut run, &[1.0, 2.0, 3.0]);
    run.answers("FFFF").tree.is_listening = true;
    assert_eq!(hit(&mut run, &[4.0]), [true]);
    run.answers("SF");
    assert_eq!(run.tree.hits, [4.0]);
}

#[test]
fn a_full_queue_does_not_hide_the_latest_event_from_event_received() {
    let mut run = run!(|cx| selector {
        sequence { cx.no_path, event_take("Hit", within_seconds = 60, queue = 1) },
        event_received("Hit", 0.5, consume = false),
    });
    run.tree.send_event("Hit");
    run.dt(0.4).answers("SS");
    assert!(!run.tree.send_event("Hit"));
    run.answers("SSF");
}
