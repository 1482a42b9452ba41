//! Pauses, waiting answers, states and queued events, through saves and patches.

use crate::formats::*;
use crate::patching::Agent;

#[test]
fn a_paused_task_is_resumed_once_after_a_patch() {
    version!(Old |cx| { pause_while(cx.check('s')) { sequence { task(Job('a')), true } } });
    version!(Edited |cx| { pause_while(cx.check('s')) { sequence { task(Job('a')), cx.act('b') } } });
    let mut agent = Agent::after_a_tick(Old::new());
    agent.game.answers.insert('s', Success);
    assert_eq!(agent.tick(1.0), "s (a");
    let mut agent = agent.patch::<Edited>();
    assert_eq!(agent.tick(1.0), "s");
    agent.game.answers.insert('s', Failure);
    assert_eq!(agent.tick(1.0), "s a) a");
}

#[test]
fn a_waiting_answer_stands_only_for_the_child_that_gave_it() {
    version!(Old |cx| { sequence { uninterruptible { wait(1.5) }, cx.act('a') } });
    version!(Later |cx| { sequence { uninterruptible { wait(1.5) }, cx.act('b') } });
    version!(Armed |cx| { sequence { uninterruptible { cx.act('x') }, cx.act('a') } });
    let mut agent = Agent::after_a_tick(Old::new());
    assert_eq!(agent.tick(1.0), "");
    assert_eq!(agent.patch::<Later>().tick(1.0), "b");
    let mut armed = agent.patch::<Armed>();
    assert_eq!([armed.tick(1.0), armed.tick(1.0)], ["x", ""]);
}

#[test]
fn a_state_is_known_by_its_name_wherever_it_has_moved() {
    version!(Old |cx| { states { calm => goto(angry), angry => cx.act('p') } });
    version!(Edited |cx| { states { angry => cx.act('q'), dazed => cx.act('x'), calm => cx.act('r') } });
    version!(Removed |cx| { states { calm => cx.act('r'), dazed => cx.act('x') } });
    let mut agent = Agent::after_a_tick(Old::new());
    assert_eq!(agent.patch::<Edited>().tick(1.0), "q");
    assert_eq!(agent.tick(1.0), "p");
    assert_eq!(agent.patch::<Edited>().tick(1.0), "q");
    let mut removed = agent.patch::<Removed>();
    assert_eq!(removed.tree.lost_on_load().places, 1);
    assert_eq!(removed.tick(1.0), "r");
}

#[test]
fn the_first_state_is_kept_when_a_patch_puts_another_before_it() {
    patch!(|cx| { states { calm => cx.act('p') } } => { states { asleep => cx.act('x'), calm => cx.act('p') } })
        .does(1.0, "p");
}

#[test]
fn queued_events_keep_their_order_and_a_shorter_queue_reports_the_rest() {
    version!(Old | cx | { event_take("Hit", "damage", 9) });
    version!(Short | cx | { event_take("Hit", "damage", 9, queue = 2) });
    let mut agent = Agent::new(Old::new());
    for damage in [1.0, 2.0, 3.0] {
        agent.tree.send_event_with("Hit", Value::Number(damage));
    }
    let mut agent = agent.patch::<Short>();
    assert_eq!(agent.tree.lost_on_load().events, 1);
    let taken = [(); 2].map(|()| (agent.tick(1.0), agent.tree.damage).1);
    assert_eq!(taken, [1.0, 2.0].map(Value::Number));
}
