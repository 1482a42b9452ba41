//! `Runner`.

use bt_core::{Crowd, Runner};

use crate::run::*;

behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Turret { #[key] ammo: f32 = 1.0, times: Vec<f32> }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        reactive_sequence { self.times.push(dt), once { cx.note("first") }, task(Job('a')) }
    }
}

/// Calls the runner for some frames, and shows those on which it ticked the tree as `x`.
fn frames(runner: &mut Runner<Turret>, count: usize, dt: f32) -> String {
    let frame = |_| runner.tick(&mut Game::default(), dt).map_or('.', |_| 'x');
    (0..count).map(frame).collect()
}

fn every(seconds: f32) -> Runner<Turret> {
    Runner::default().with_interval(seconds)
}

#[test]
fn with_no_interval_it_ticks_on_every_call() {
    for interval in [0.0, -1.0, f32::NAN] {
        assert_eq!(frames(&mut every(interval), 3, 0.0), "xxx");
    }
}

#[test]
fn time_accumulates_between_ticks_and_the_rate_does_not_drift() {
    let mut runner = every(1.0);
    assert_eq!(frames(&mut runner, 8, 0.375), "..x..x.x");
    assert_eq!(runner.tree().times, [1.125, 1.125, 0.75]);
}

#[test]
fn a_long_frame_is_one_tick() {
    let mut runner = every(1.0);
    assert_eq!(frames(&mut runner, 1, 10.0), "x");
    assert_eq!(frames(&mut runner, 2, 0.5), ".x");
    assert_eq!(runner.tree().times, [10.0, 1.0]);
}

#[test]
fn a_bad_dt_does_not_stall_it() {
    let mut runner = every(1.0);
    assert_eq!(frames(&mut runner, 1, f32::NAN), ".");
    assert_eq!(frames(&mut runner, 1, -9.0), ".");
    assert_eq!(frames(&mut runner, 2, 0.5), ".x");
    assert_eq!(frames(&mut runner, 1, f32::INFINITY), "x");
    assert_eq!(frames(&mut runner, 2, 0.5), ".x");
}

#[test]
fn a_phase_spreads_a_crowd_over_frames() {
    for (phase, ticks) in [
        (0.0, "...x...x"),
        (0.25, "..x...x."),
        (7.5, ".x...x.."),
        (-0.25, "x...x..."),
        (f32::NAN, "...x...x"),
    ] {
        let phase_first = Runner::default().with_phase(phase).with_interval(1.0);
        for mut runner in [every(1.0).with_phase(phase), phase_first] {
            assert_eq!(frames(&mut runner, 8, 0.25), ticks);
        }
    }
}

#[test]
fn a_phase_invents_no_time() {
    let mut runner = every(1.0).with_phase(0.75);
    frames(&mut runner, 5, 0.25);
    assert_eq!(runner.tree().times, [0.25, 1.0]);
}

#[test]
fn a_new_interval_keeps_the_share_of_the_old_and_loses_no_time() {
    let mut runner = every(1.0);
    frames(&mut runner, 1, 0.5);
    runner.set_interval(4.0);
    assert_eq!(frames(&mut runner, 3, 1.0), ".x.");
    runner.set_interval(0.0);
    assert_eq!(frames(&mut runner, 1, 1.0), "x");
    assert_eq!(runner.tree().times, [2.5, 2.0]);
}

#[test]
fn a_finished_tree_starts_again_unless_restart_is_off() {
    let mut game = Game::default();
    game.answers.insert('a', Failure);
    for (restart, second) in [(true, Some(Failure)), (false, None)] {
        let mut runner = every(0.0).with_restart(restart);
        assert_eq!(runner.tick(&mut game, 1.0), Some(Failure));
        assert_eq!(runner.tick(&mut game, 1.0), second);
        assert_eq!(runner.status(), Some(Failure));
        runner.reset(&mut game, "").unwrap();
        assert_eq!(runner.status(), None);
        assert_eq!(runner.tick(&mut game, 1.0), Some(Failure));
    }
}

#[test]
fn disabling_aborts_and_the_time_until_enabling_does_not_count() {
    let (mut runner, mut game) = (every(1.0), Game::default());
    runner.tick(&mut game, 1.0);
    runner.disable(&mut game);
    runner.disable(&mut game);
    assert_eq!(game.take_log(), "first +a a !a");
    assert_eq!((runner.is_enabled(), runner.status()), (false, None));
    assert_eq!(runner.tick(&mut game, 60.0), None);
    runner.enable();
    assert_eq!(runner.tick(&mut game, 1.0), Some(Running));
    assert_eq!(game.take_log(), "+a a");
    assert_eq!(runner.tree().times, [1.0, 1.0]);
}

#[test]
fn a_reset_aborts_and_leaves_nothing_but_the_runners_settings() {
    let fresh = every(1.0).with_phase(0.5).with_restart(false);
    let (mut runner, mut game) = (fresh.clone(), Game::default());
    runner.tick(&mut game, 1.25);
    runner.reset(&mut game, "ammo 9").unwrap();
    assert_eq!(game.take_log(), "first +a a !a");
    assert_eq!(runner, fresh.clone().with_values("ammo 9").unwrap());
    runner.disable(&mut game);
    runner.reset_to(&mut game, Turret::new());
    assert_eq!(runner, fresh);
}

#[test]
fn a_reset_with_a_bad_value_changes_nothing() {
    let (mut runner, mut game) = (every(0.0), Game::default());
    runner.tick(&mut game, 1.0);
    let before = runner.clone();
    let error = runner.reset(&mut game, "ammo 2; amo 3").unwrap_err();
    assert_eq!((error.entry(), runner), ("amo 3", before));
    assert_eq!(game.take_log(), "first +a a");
}

#[test]
fn tick_with_is_called_only_when_a_tick_is_due() {
    let (mut runner, mut calls) = (every(1.0), Vec::new());
    for _ in 0..4 {
        runner.tick_with(0.5, |_, dt| {
            calls.push(dt);
            Success
        });
    }
    assert_eq!((calls, runner.status()), (vec![1.0, 1.0], Some(Success)));
}

#[test]
fn a_setting_takes_effect_on_a_runner_that_has_ticked_on_every_call() {
    let mut ticked = every(0.0);
    assert_eq!(frames(&mut ticked, 2, 0.25), "xx");
    assert_eq!(
        frames(&mut ticked.clone().with_interval(0.5), 2, 0.25),
        ".x"
    );
    assert_eq!(
        frames(&mut ticked.clone().with_enabled(false), 1, 0.25),
        "."
    );
    assert_eq!(ticked.clone().with_enabled(true), ticked);

    let mut game = Game::default();
    game.answers.insert('a', Failure);
    let mut once = ticked.clone().with_restart(false);
    let answers = [(); 2].map(|()| once.tick(&mut game, 0.25));
    assert_eq!(answers, [Some(Failure), None]);

    ticked.disable(&mut game);
    assert_eq!(frames(&mut ticked, 1, 0.25), ".");
}

#[test]
fn a_runner_can_start_disabled() {
    let mut runner = every(0.0).with_enabled(false);
    assert_eq!(frames(&mut runner, 2, 1.0), "..");
    runner.enable();
    assert_eq!(frames(&mut runner, 2, 1.0), "xx");
}

#[test]
fn in_a_crowd_it_sleeps_between_its_ticks_and_while_it_is_off() {
    let (mut crowd, mut game) = (Crowd::new(), Game::default());
    let id = crowd.insert(every(1.0));
    let mut calls = |crowd: &mut Crowd<Runner<Turret>>, frames| {
        let mut calls = 0;
        for _ in 0..frames {
            crowd.tick(0.25, |_, runner, dt| {
                calls += 1;
                runner.tick(&mut game, dt)
            });
        }
        calls
    };
    // The first call only shows that it can sleep.
    assert_eq!(calls(&mut crowd, 8), 3);
    crowd.get_mut(id).unwrap().disable(&mut Game::default());
    assert_eq!(calls(&mut crowd, 100), 1);
    crowd.get_mut(id).unwrap().enable();
    assert_eq!(calls(&mut crowd, 4), 2);
    assert_eq!(crowd.peek(id).unwrap().tree().times, [1.0; 3]);
}

#[test]
fn a_runner_adds_20_bytes() {
    assert_eq!(size_of::<Runner<u32>>(), size_of::<u32>() + 20);
}
