//! `Runner`.

use bt_core::Runner;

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

/// Calls the runner for some frames of a quarter second, and returns its last answer.
fn after<T: Tree + Task<Game>>(runner: &mut Runner<T>, frames: usize) -> Option<Status> {
    let frame = |_, _| runner.tick(&mut Game::default(), 0.25);
    (0..frames).fold(None, frame)
}

fn with_game_clock<T: Tree>(tree: T) -> Runner<T> {
    Runner::new(tree).with_game_clock(true)
}

behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Listener;

    fn tick(&mut self, cx: &mut Game, dt: f32) { event_received("Hit", 1.0) }
}

behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Cannon;

    fn tick(&mut self, cx: &mut Game, dt: f32) { cooldown(2.0) { true } }
}

#[test]
fn on_the_games_clock_an_event_ages_between_ticks() {
    for (game_clock, frames, answer) in
        [(true, 4, Success), (true, 5, Failure), (false, 8, Success)]
    {
        let runner = Runner::new(Listener::new()).with_game_clock(game_clock);
        let mut runner = runner.with_interval(2.0);
        after(&mut runner, 8 - frames);
        runner.tree_mut().send_event("Hit");
        assert_eq!(after(&mut runner, frames), Some(answer), "{frames} frames");
    }
}

#[test]
fn on_the_games_clock_an_event_ages_from_the_call_before_it_was_sent() {
    for (dt, answer) in [(1.0, Success), (1.25, Failure)] {
        let mut runner = with_game_clock(Listener::new());
        after(&mut runner, 3);
        runner.tree_mut().send_event("Hit");
        assert_eq!(runner.tick(&mut Game::default(), dt), Some(answer));
    }
}

#[test]
fn on_the_games_clock_an_event_ages_while_the_runner_is_disabled() {
    for (game_clock, frames, answer) in
        [(true, 3, Success), (true, 4, Failure), (false, 9, Success)]
    {
        let runner = Runner::new(Listener::new()).with_game_clock(game_clock);
        let mut runner = runner.with_enabled(false);
        after(&mut runner, 20);
        runner.tree_mut().send_event("Hit");
        after(&mut runner, frames);
        runner.enable();
        assert_eq!(after(&mut runner, 1), Some(answer), "{frames} frames");
    }
}

#[test]
fn on_the_games_clock_explain_is_up_to_date_between_ticks() {
    let mut runner = with_game_clock(Listener::new()).with_interval(2.0);
    after(&mut runner, 2);
    runner.tree_mut().send_event("Hit");
    after(&mut runner, 1);
    let story = runner.tree().explain().to_string();
    assert!(story.contains("is 0.25 s old"), "{story}");
}

#[test]
fn on_the_games_clock_a_cooldown_runs_out_while_the_runner_is_disabled() {
    for (game_clock, frames, answer) in
        [(true, 2, Failure), (true, 3, Success), (false, 9, Failure)]
    {
        let runner = Runner::new(Cannon::new()).with_game_clock(game_clock);
        let mut runner = runner.with_interval(1.0);
        assert_eq!(after(&mut runner, 4), Some(Success));
        // The time since the last tick counts too.
        after(&mut runner, 1);
        runner.disable(&mut Game::default());
        after(&mut runner, frames);
        runner.enable();
        assert_eq!(after(&mut runner, 4), Some(answer), "{frames} frames");
    }
}

#[test]
fn the_games_clock_runs_on_at_rest_and_takes_a_bad_dt_as_0() {
    let mut runner = with_game_clock(Cannon::new()).with_restart(false);
    after(&mut runner, 1);
    for dt in [f32::NAN, -9.0, 1.5] {
        assert_eq!(runner.tick(&mut Game::default(), dt), None);
    }
    let mut runner = runner.with_restart(true);
    assert_eq!(after(&mut runner, 1), Some(Failure));
    assert_eq!(after(&mut runner, 1), Some(Success));
}

#[test]
fn time_spent_disabled_ends_a_throttle_but_is_not_charged_to_a_wait() {
    behavior_tree! {
        struct Sleeper { looks: u32 }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence { @throttle(5.0) { self.looks += 1 }, wait(1.0) }
        }
    }
    let mut runner = with_game_clock(Sleeper::new());
    after(&mut runner, 1);
    runner.disable(&mut Game::default());
    after(&mut runner, 40);
    runner.enable();
    assert_eq!(after(&mut runner, 3), Some(Running));
    assert_eq!(after(&mut runner, 1), Some(Success));
    assert_eq!(runner.tree().looks, 2);
}

#[test]
fn the_choice_of_clock_outlasts_a_reset_and_can_be_changed() {
    let mut runner = Runner::new(Cannon::new());
    after(&mut runner, 2);
    let mut runner = runner.with_game_clock(true);
    runner.reset(&mut Game::default(), "").unwrap();
    assert_eq!(runner, with_game_clock(Cannon::new()));
    assert_ne!(runner, Runner::default());
    assert_eq!(runner.with_game_clock(false), Runner::default());
}

#[test]
fn a_change_of_clock_between_ticks_counts_the_time_once() {
    for game_clock in [false, true] {
        let runner = Runner::new(Cannon::new()).with_game_clock(!game_clock);
        let mut runner = runner.with_interval(1.0);
        assert_eq!(after(&mut runner, 4), Some(Success));
        after(&mut runner, 2);
        let mut runner = runner.with_game_clock(game_clock);
        assert_eq!(after(&mut runner, 2), Some(Failure));
        let story = runner.tree().explain().to_string();
        assert!(story.contains("ready in 1.00 s"), "{story}");
    }
}

#[test]
fn a_runner_adds_20_bytes() {
    assert_eq!(size_of::<Runner<u32>>(), size_of::<u32>() + 20);
}
