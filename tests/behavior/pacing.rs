//! Under an interval or a budget, a timer that starts is charged only with the frame.

use bt_core::{Crowd, Runner};

use crate::run::*;

const FRAME: f32 = 0.125;

/// The initials of a tree's first six answers when it is ticked every second. They are the same
/// under an interval and under a budget.
#[track_caller]
fn each_second<T: Tree + Task<Game> + Clone>(tree: T) -> String {
    let initial = |status: Status| format!("{status:?}").remove(0);
    let game = &mut Game::default();
    let mut runner = Runner::new(tree.clone()).with_interval(1.0);
    let paced = (0..48).filter_map(|_| runner.tick(game, FRAME));
    let paced: String = paced.map(initial).collect();

    let (mut crowd, mut rationed) = (Crowd::new(), String::new());
    let id = crowd.insert(tree);
    for frame in 1..=48 {
        // A sleeper would be owed only the time since it was due.
        crowd.get_mut(id).unwrap();
        crowd.set_budget(Some(usize::from(frame % 8 == 0)));
        crowd.tick(FRAME, |_, tree, dt| {
            let status = tree.tick(game, dt);
            rationed.push(initial(status));
            status
        });
    }
    assert_eq!(paced, rationed);
    paced
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Steps;
    fn tick(&mut self, cx: &mut Game, dt: f32) { sequence { wait(1), wait(1), wait(1) } }
}

#[test]
fn waits_in_a_row_do_not_all_pass_in_one_tick() {
    assert_eq!(each_second(Steps::new()), "RRRSRR");
}

#[test]
fn a_running_timer_gets_all_the_time() {
    assert_eq!(each_second(run!(wait(2.125)).tree), "RRSRRS");
    assert_eq!(each_second(run!(wait(2.25)).tree), "RRRSRR");
}

#[test]
fn a_timeout_shorter_than_the_interval_gives_its_child_a_tick() {
    assert_eq!(each_second(run!(timeout(0.5) { true }).tree), "SSSSSS");
    assert_eq!(each_second(run!(timeout(0.5) { idle }).tree), "RFRFRF");
}

#[test]
fn the_same_holds_in_a_nested_tree() {
    behavior_tree! {
        #[derive(Clone)]
        struct InSlot { steps: Steps }
        fn tick(&mut self, cx: &mut Game, dt: f32) { slot(self.steps) }
    }
    behavior_tree! {
        #[derive(Clone)]
        struct InBox;
        fn tick(&mut self, cx: &mut Game, dt: f32) { task::<Box<InSlot>>(Box::default()) }
    }
    assert_eq!(each_second(run!(task(Steps::new())).tree), "RRRSRR");
    assert_eq!(each_second(InSlot::new()), "RRRSRR");
    assert_eq!(each_second(InBox::new()), "RRRSRR");
}

#[test]
fn a_plain_tick_is_charged_in_full_also_after_a_paced_one() {
    let mut runner = Runner::new(Steps::new()).with_interval(0.25);
    let game = &mut Game::default();
    assert_eq!(
        [(); 2].map(|()| runner.tick(game, FRAME)),
        [None, Some(Running)]
    );
    assert_eq!(runner.tree_mut().tick(game, 1.0), Success);
}
