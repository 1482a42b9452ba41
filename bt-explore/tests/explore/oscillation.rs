//! Branches that abort each other forever.

use bt_explore::{Explorer, Report};

use crate::{Dice, tree};

fn branches(report: &Report<'_>) -> Vec<Vec<usize>> {
    assert!(report.is_complete(), "{report}");
    let all = report.oscillations().iter();
    all.map(|found| found.branches().iter().map(|node| node.id()).collect())
        .collect()
}

tree!(Moth, |distance: u8| reactive_selector {
    reactive_sequence { *distance < 5, repeat { *distance += 1 } },
    repeat { *distance -= 1 },
});

#[test]
fn a_run_leads_to_the_loop_and_goes_round_it() {
    let report = Explorer::new(Moth::new(), 9, |moth, distance, _| {
        _ = moth.tick(distance, 0.25);
    })
    .run();
    assert_eq!(branches(&report), [[1, 5]]);
    assert!(!report.is_ok());
    let run = report.oscillations()[0].run();
    assert_eq!(run.frames(), 5 + 2);
    assert!(
        run.to_string().contains("frame 6, where the loop begins"),
        "{run}"
    );
}

tree!(Shy, |is_seen: bool| reactive_selector {
    reactive_sequence { *is_seen, idle() },
    idle(),
});

#[test]
fn following_a_changing_choice_is_no_oscillation() {
    let report = Explorer::new(Shy::new(), false, |shy, is_seen, choice| {
        let [one, other] = [choice.flag(), choice.flag()];
        *is_seen = one != other;
        let _ = shy.tick(is_seen, 0.25);
    });
    report.run().assert_ok();
}

#[test]
fn a_loop_may_need_certain_choices_that_no_frame_asks_together() {
    let report = Explorer::new(Shy::new(), false, |shy, is_seen, choice| {
        *is_seen = if *is_seen {
            choice.below(3) != 2
        } else {
            choice.flag()
        };
        let _ = shy.tick(is_seen, 0.25);
    });
    assert_eq!(branches(&report.run()), [[1, 4]]);
}

tree!(Dodger, |dice: Dice| reactive_selector {
    reactive_sequence { chance(0.5), idle() },
    idle(),
});

#[test]
fn draws_may_differ_from_frame_to_frame() {
    let report = Explorer::new(Dodger::new(), Dice::default(), |dodger, dice, _| {
        _ = dodger.tick(dice, 0.25);
    });
    assert_eq!(branches(&report.run()), [[1, 4]]);
}

tree!(Ring, |turn: u8| reactive_selector {
    reactive_sequence { *turn == 0, repeat { *turn = 1 } },
    sequence { *turn == 1, repeat { *turn = 2 } },
    repeat { *turn = 0 },
});

tree!(Rivals, |turn: u8| reactive_utility {
    f32::from(*turn == 0) => repeat { *turn = 1 },
    f32::from(*turn == 1) => repeat { *turn = 2 },
    f32::from(*turn == 2) => repeat { *turn = 0 },
});

#[test]
fn three_branches_can_form_a_ring() {
    let report = Explorer::new(Rivals::new(), 0, |rivals, turn, _| {
        _ = rivals.tick(turn, 0.25);
    })
    .run();
    assert_eq!(
        branches(&report).iter().map(Vec::len).collect::<Vec<_>>(),
        [3]
    );
    // Here the second branch keeps its turn.
    Explorer::new(Ring::new(), 0, |ring, turn, _| _ = ring.tick(turn, 0.25))
        .run()
        .assert_ok();
}

tree!(Lamp, |distance: u8| task(Moth::new()));

#[test]
fn a_nested_tree_can_oscillate() {
    let report = Explorer::new(Lamp::new(), 9, |lamp, distance, _| {
        _ = lamp.tick(distance, 0.25);
    });
    assert_eq!(branches(&report.run()), [[1, 5]]);
}

#[test]
fn the_switches_of_two_agents_do_not_add_up() {
    let report = Explorer::new([Shy::new(), Shy::new()], false, |pair, is_late, _| {
        for (shy, mut is_seen) in pair.iter_mut().zip([*is_late, !*is_late]) {
            // Each begins afresh, and then switches once.
            if !*is_late {
                shy.abort(&mut is_seen);
            }
            let _ = shy.tick(&mut is_seen, 0.25);
        }
        *is_late = !*is_late;
    });
    report.run().assert_ok();
}

tree!(Flee, |distance: u8| reactive_sequence { *distance < 5, repeat { *distance += 1 } });
tree!(Gnat, |distance: u8| reactive_selector { task(Flee::new()), repeat { *distance -= 1 } });

#[test]
fn a_branch_can_lose_within_a_nested_tree() {
    let report = Explorer::new(Gnat::new(), 9, |gnat, distance, _| {
        _ = gnat.tick(distance, 0.25);
    });
    assert_eq!(branches(&report.run()), [[1, 2]]);
}

tree!(Lunge, |cx: ()| timeout(0.5) { idle() });
tree!(Fencer, |cx: ()| reactive_selector {
    cooldown(2.0) { timeout(0.5) { idle() } },
    cooldown(2.0) { race { idle(), fail { wait(0.5) } } },
    cooldown(2.0) { task(Lunge::new()) },
    idle(),
});

#[test]
fn a_branch_that_ends_by_a_timeout_or_a_race_has_not_lost() {
    let report = Explorer::new(Fencer::new(), (), |fencer, cx, _| _ = fencer.tick(cx, 0.25)).run();
    report.assert_ok();
    assert!(report.never_started().is_empty());
}
