//! What a patch leaves without a node gets its `end`, or is named in the report.

use crate::formats::*;
use crate::patching::Agent;

#[test]
fn a_lost_task_ends_once_before_the_first_ticks_other_work() {
    patch!(|cx| { task(Job('a')) } => { sequence { cx.act('p'), task(Job('b')) } })
        .is_cut()
        .does(1.0, "!a p +b b")
        .does(1.0, "b");
}

#[test]
fn an_abort_ends_a_lost_task_too() {
    let mut agent = patch!({ task(Job('a')) } => { invert { task(Job('b')) } });
    assert_eq!([agent.abort(), agent.abort()], ["!a", ""]);
}

#[test]
fn a_decorator_ends_after_its_own_child() {
    version!(Old |cx| { parallel { decorate(Wrap('v')) { task(Job('a')) }, decorate(Wrap('w')) { task(Job('b')) } } });
    version!(Edited |cx| { sequence { cx.act('x'), parallel { decorate(Wrap('u')) { task(Job('c')) }, task(Job('d')) } } });
    let log = Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .is_cut()
        .tick(1.0);
    let at = |end| log.find(end).unwrap();
    assert!(
        at("!a") < at("!v") && at("!b") < at("!w") && log.ends_with('x'),
        "{log}"
    );
}

#[test]
fn a_lost_move_stops_the_mover() {
    patch!(|cx| { nav_position([50.0, 0.0, 0.0]) } => { sequence { cx.act('x'), nav_wander } })
        .is_cut()
        .does(1.0, "stop x");
}

#[test]
fn a_lost_latent_is_canceled_unless_its_ticket_has_come_back() {
    version!(Old | cx | { latent(|ticket| cx.begin('a', ticket), on_abort = cx.note("cancel")) });
    version!(Edited |cx| { sequence { cx.act('x'), latent(|ticket| cx.begin('b', ticket), on_abort = cx.note("cancel")) } });
    let mut old = Agent::after_a_tick(Old::new());
    let (mut new, ticket) = (old.patch::<Edited>(), old.game.tickets[0]);
    new.is_cut().does(1.0, "cancel x");
    assert!(!new.tree.complete(ticket, true));
    assert!(old.tree.complete(ticket, true));
    old.patch::<Edited>().does(1.0, "x");
}

#[test]
fn a_lost_slot_ends_the_task_in_its_field() {
    behavior_tree! {
        #[derive(Serialize, Deserialize)]
        struct Old { job: Job = Job('a') }
        fn tick(&mut self, cx: &mut Game, dt: f32) { slot(self.job) }
    }
    behavior_tree! {
        #[derive(Serialize, Deserialize)]
        struct Edited { job: Job = Job('b') }
        fn tick(&mut self, cx: &mut Game, dt: f32) { sequence { cx.act('x'), slot(self.job) } }
    }
    Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .is_cut()
        .does(1.0, "!a x");
}

#[test]
fn a_lost_nested_tree_ends_its_own_tasks() {
    version!(Inner |cx| { decorate(Wrap('w')) { task(Job('a')) } });
    patch!(|cx| { task(Inner::new()) } => { sequence { cx.act('x'), task(Inner::new()) } })
        .is_cut()
        .does(1.0, "!a !w x");
}

#[test]
fn the_report_names_what_gets_no_end_and_outlasts_the_first_tick() {
    let mut agent = patch!(|cx| { parallel { task(Job('a')), task(Job('b')), nav_position([50.0, 0.0, 0.0]) } } => { cx.act('x') });
    let lost = agent.tree.lost_on_load();
    let mut names: Vec<_> = lost.task_names().map(|name| name.to_string()).collect();
    names.sort();
    assert_eq!((lost.tasks, names.join(" ").as_str()), (3, "Job move"));
    assert_eq!(agent.does(1.0, "x").tree.lost_on_load(), lost);
}

#[test]
fn tasks_beyond_the_room_are_reported() {
    patch!(|cx| { parallel { task(Job('a')), task(Job('b')), task(Job('c')) } } => { sequence { cx.act('x'), task(Job('d')) } })
        .loses("some of the run, 1 task with no `end` (`Job`)")
        .does(1.0, "!a !b x");
}

#[test]
fn a_node_whose_context_needs_a_stored_argument_ends_nothing() {
    version!(Old | cx | { task(Job('a')) });
    version!(Edited |cx| { sequence { cx.act('x'), work(cx.yaw) } }
        fn work(yaw: f32) { task(Job('b'), with = *{ cx.yaw = yaw; &mut *cx }) });
    Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .loses("some of the run, 1 task with no `end` (`Job`)")
        .does(1.0, "x");
}

#[test]
fn a_lost_task_waits_through_a_second_patch() {
    version!(Third |cx| { selector { cx.act('p'), task(Job('c')) } });
    let agent = patch!({ task(Job('a')) } => { invert { task(Job('b')) } });
    agent.patch::<Third>().does(1.0, "!a p");
    for format in Format::ALL.into_iter().chain([Format::Toml]) {
        let (mut tree, mut game) = (
            format.reload::<Third>(&agent.patch::<Third>().tree),
            agent.game.clone(),
        );
        tree.tick(&mut game, 1.0);
        assert_eq!(game.take_log(), "!a p", "{format:?}");
    }
}
