//! Invariants, goals, and the choices of a frame.

use std::collections::BTreeSet;
use std::sync::Mutex;

use bt_explore::{Choice, Explorer};

use crate::{frames, never_started, tree};

tree!(Climber, |height: u32| selector {
    sequence { *height > 9, wait(1.0) },
    sequence { *height < 5, *height += 1 },
});

/// The climber may slip by one, unless it is on the ledge at 4 or above.
fn climb() -> Explorer<'static, Climber, u32> {
    Explorer::new(Climber::new(), 0, |climber, height, choice| {
        if choice.flag() && *height < 4 {
            *height = height.saturating_sub(1);
        } else {
            let _ = climber.tick(height, 0.25);
        }
    })
}

#[test]
fn an_invariant_fails_after_a_shortest_run() {
    let report = climb()
        .always("low", |_, height| *height < 3)
        .always("up", |_, height| *height > 0)
        .always("bounded", |_, height| *height <= 5)
        .run();
    assert!(report.is_complete() && !report.is_ok());
    assert_eq!((report.states(), report.frames()), (6, 12));
    let lengths = ["low", "up", "bounded"].map(|name| frames(&report, name));
    assert_eq!(lengths, [Some(3), Some(0), None]);
}

#[test]
fn a_goal_fails_where_no_run_gets_back() {
    let report = climb()
        .can_always_reach("ground", |_, height| *height == 0)
        .can_always_reach("top", |_, height| *height == 5)
        .can_always_reach("sky", |_, height| *height == 6)
        .run();
    let lengths = ["ground", "top", "sky"].map(|name| frames(&report, name));
    assert_eq!(lengths, [Some(4), None, Some(0)]);
}

#[test]
fn a_node_that_finishes_at_once_counts_as_started() {
    assert_eq!(never_started(&climb().run()), ["wait(1.0)"]);
}

#[test]
fn every_combination_is_tried_once() {
    let seen = Mutex::new(Vec::new());
    let report = Explorer::new((), (), |(), (), choice| {
        let letter = choice.flag().then(|| Choice::current().among(&['a', 'b']));
        seen.lock().unwrap().push((letter, choice.below(3)));
    })
    .run();
    assert!(report.to_string().contains("No frame ticked a tree"));
    let seen = seen.lock().unwrap();
    assert_eq!((seen.len(), BTreeSet::from_iter(&*seen).len()), (9, 9));
}

#[test]
#[should_panic(expected = r#"no property is named "lwo"; there are ["low"]"#)]
fn a_misspelled_name_does_not_pass() {
    let _ = climb().always("low", |_, _| true).run().failure("lwo");
}

#[test]
#[should_panic(expected = r#"two properties are named "low""#)]
fn a_name_is_used_once() {
    let _ = climb()
        .always("low", |_, _| true)
        .can_always_reach("low", |_, _| true);
}

#[test]
#[should_panic(expected = "\"low\" fails after 3 frames")]
fn assert_ok_shows_the_report() {
    climb()
        .always("low", |_, height| *height < 3)
        .run()
        .assert_ok();
}

#[test]
#[should_panic(expected = "only within an explorer's frame")]
fn a_choice_needs_a_frame() {
    let _ = Choice::current().flag();
}

#[test]
#[should_panic(expected = "a choice needs at least one answer")]
fn a_choice_needs_an_answer() {
    let _ = Explorer::new((), 0, |(), number, choice| *number = choice.below(0)).run();
}

#[test]
#[should_panic(expected = "must depend only on the tree, the world and its choices")]
fn a_frame_with_outside_state_is_refused() {
    let calls = Mutex::new(1);
    let _ = Explorer::new((), 0, |(), number, choice| {
        let mut calls = calls
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        *calls += 1;
        *number = choice.below(*calls);
    })
    .run();
}
