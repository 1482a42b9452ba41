//! Pauses, committed actions, states, and queues of events.

use bt_core::prelude::*;
use bt_explore::{Explorer, Report};
use serde::Serialize;

use crate::{frames, never_started, tree};

/// The input is free on each frame, and no part of the state.
fn with_input<T: Task<(bool, u8)> + Clone + Serialize + Send + 'static>(
    tree: T,
) -> Report<'static> {
    let report = Explorer::new(tree, 0, |tree, mark, choice| {
        let mut cx = (choice.flag(), *mark);
        let _ = tree.tick(&mut cx, 0.25);
        *mark = cx.1;
    })
    .always("unmarked", |_, mark| *mark == 0)
    .can_always_reach("mark", |_, mark| *mark == 1)
    .limit(500)
    .run();
    assert!(report.is_complete(), "{report}");
    report
}

tree!(Stunned, |cx: (bool, u8)| pause_while(cx.0) { sequence { wait(0.75), cx.1 = 1, idle() } });

#[test]
fn a_pause_and_its_frozen_timer_are_part_of_the_state() {
    let report = with_input(Stunned::new());
    // There is the start, a pause before the child, and three steps that run or are paused.
    assert_eq!(report.states(), 2 + 3 * 2);
    assert_eq!(
        [frames(&report, "unmarked"), frames(&report, "mark")],
        [Some(3), None]
    );
}

tree!(Committed, |cx: (bool, u8)| reactive_selector {
    sequence { cx.0, cx.1 = 1 },
    uninterruptible { sequence { wait(0.75), idle() } },
});

#[test]
fn an_endless_shield_is_a_dead_end() {
    assert_eq!(frames(&with_input(Committed::new()), "mark"), Some(1));
}

tree!(#[tree(allow(unreachable_state))] Moody, |cx: (bool, u8)| states {
    calm => sequence { cx.0, goto(angry) },
    angry => sequence { cx.1 = 1, wait(0.5), goto(calm) },
    asleep => sequence { false, goto(asleep) },
});

tree!(Torn, |cx: (bool, u8)| states {
    calm => sequence { cx.0, goto(angry) },
    angry => sequence { cx.0, goto(calm) },
});

#[test]
fn states_oscillate_only_if_each_is_left_at_once() {
    let report = with_input(Moody::new());
    assert_eq!(
        (frames(&report, "unmarked"), report.oscillations().len()),
        (Some(2), 0)
    );
    assert!(never_started(&report).contains(&"false"), "{report}");
    assert_eq!(with_input(Torn::new()).oscillations().len(), 1);
}

behavior_tree! {
    #[derive(Clone, Serialize)]
    struct Clerk { order: f32 }

    fn tick(&mut self, is_open: &mut bool, dt: f32) {
        sequence { *is_open, event_take("Order", "order", within_seconds = 0.5) }
    }
}

#[test]
fn the_order_of_queued_events_is_part_of_the_state() {
    // Each frame brings one order or none, and the clerk opens on the third.
    let report = Explorer::new(
        Clerk::new(),
        (0, [Value::Empty; 2]),
        |clerk, (frame, taken), choice| {
            if let Some(order) = choice
                .among(&[None, Some(1.0), Some(2.0)])
                .filter(|_| *frame < 2)
            {
                clerk.send_event_with("Order", Value::Number(order));
            }
            if clerk.tick(&mut (*frame >= 2), 0.25) == Status::Success {
                *taken = [taken[1], Value::Number(clerk.order)];
            }
            *frame = (*frame + 1).min(2);
        },
    )
    .always("not 1 then 2", |_, (_, taken)| {
        *taken != [1.0, 2.0].map(Value::Number)
    })
    .always("not 2 then 1", |_, (_, taken)| {
        *taken != [2.0, 1.0].map(Value::Number)
    })
    .limit(500)
    .run();
    assert!(report.is_complete(), "{report}");
    assert_eq!(
        [
            frames(&report, "not 1 then 2"),
            frames(&report, "not 2 then 1")
        ],
        [Some(4); 2]
    );
}
