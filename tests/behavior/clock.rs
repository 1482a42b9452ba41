//! An agent has one clock, which runs on every frame and which the trees in its slots share.

use bt_core::host::Noise;
use bt_core::{Crowd, Runner};

use crate::run::*;

const FRAME: f32 = 0.25;

/// Calls the runner for some frames, and returns its last answer.
fn after<T: Tree + Task<Game>>(runner: &mut Runner<T>, frames: usize) -> Option<Status> {
    let frame = |_, _| runner.tick(&mut Game::default(), FRAME);
    (0..frames).fold(None, frame)
}

behavior_tree! {
    struct Listener;
    fn tick(&mut self, cx: &mut Game, dt: f32) { event_received("Hit", 1.0) }
}

behavior_tree! {
    struct Cannon;
    fn tick(&mut self, cx: &mut Game, dt: f32) { cooldown(2.0) { true } }
}

#[test]
fn an_event_is_new_on_the_first_tick_after_it_however_long_the_interval() {
    for frames in [1, 5, 40] {
        let mut run = run!(event_received("Hit", 0.0));
        run.answers("F");
        let mut runner = Runner::new(run.tree).with_interval(10.0);
        after(&mut runner, 40 - frames);
        runner.tree_mut().send_event("Hit");
        assert_eq!(after(&mut runner, frames), Some(Success), "{frames} frames");
    }
}

#[test]
fn after_that_tick_an_event_ages_on_every_frame() {
    let mut runner = Runner::new(run!(event_received("Hit", 1.0, false)).tree).with_interval(2.0);
    runner.tree_mut().send_event("Hit");
    assert_eq!(after(&mut runner, 8), Some(Success));
    after(&mut runner, 1);
    let story = runner.tree().explain().to_string();
    assert!(story.contains("is 0.25 s old"), "{story}");
    assert_eq!(after(&mut runner, 7), Some(Failure));
}

#[test]
fn a_noise_is_heard_on_the_first_tick_after_it_however_long_the_interval() {
    for (age, answer) in [(0.0, Success), (9.75, Success), (10.25, Failure)] {
        let mut runner = Runner::new(run!(hear(within_seconds = 1.0)).tree).with_interval(10.0);
        assert_eq!(after(&mut runner, 79), None);
        let mut game = Game::default();
        game.noises.push(Noise::new(1, [0.0; 3], 10.0, age));
        assert_eq!(runner.tick(&mut game, FRAME), Some(answer), "{age} s old");
    }
}

#[test]
fn time_switched_off_counts_toward_an_events_age_and_waiting_does_not() {
    for (interval, frames_to_tick) in [(0.0, 1), (5.0, 20)] {
        for (frames_off, answer) in [(4, Success), (5, Failure)] {
            let mut runner = Runner::new(Listener::new())
                .with_interval(interval)
                .with_enabled(false);
            after(&mut runner, 20);
            runner.tree_mut().send_event("Hit");
            after(&mut runner, frames_off);
            runner.enable();
            assert_eq!(
                after(&mut runner, frames_to_tick),
                Some(answer),
                "{frames_off} frames"
            );
        }
    }
}

#[test]
fn a_cooldown_runs_out_while_the_runner_is_off() {
    for (frames, answer) in [(2, Failure), (3, Success)] {
        let mut runner = Runner::new(Cannon::new()).with_interval(1.0);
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
fn a_minute_off_opens_a_cooldown_and_outlasts_an_event() {
    let gunner = run!(|cx| selector {
        sequence { event_received("Hit"), cx.note("flinch") },
        cooldown(30) { cx.note("fire") },
    });
    let (mut runner, mut game) = (Runner::new(gunner.tree), Game::default());
    runner.tick(&mut game, FRAME);
    runner.disable(&mut game);
    runner.tree_mut().send_event("Hit");
    after(&mut runner, 240);
    runner.enable();
    runner.tick(&mut game, FRAME);
    assert_eq!(game.take_log(), "fire fire");
}

#[test]
fn the_clock_runs_on_at_rest_and_takes_a_bad_dt_as_0() {
    let mut runner = Runner::new(Cannon::new()).with_restart(false);
    after(&mut runner, 1);
    for dt in [f32::NAN, -9.0, 1.5] {
        assert_eq!(runner.tick(&mut Game::default(), dt), None);
    }
    let mut runner = runner.with_restart(true);
    assert_eq!(after(&mut runner, 1), Some(Failure));
    assert_eq!(after(&mut runner, 1), Some(Success));
}

#[test]
fn time_switched_off_ends_a_throttle_but_is_not_charged_to_a_wait() {
    behavior_tree! {
        struct Sleeper { looks: u32 }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence { throttle(5.0) { self.looks += 1 }, wait(1.0) }
        }
    }
    let mut runner = Runner::new(Sleeper::new());
    after(&mut runner, 1);
    runner.disable(&mut Game::default());
    after(&mut runner, 40);
    runner.enable();
    assert_eq!(after(&mut runner, 3), Some(Running));
    assert_eq!(after(&mut runner, 1), Some(Success));
    assert_eq!(runner.tree().looks, 2);
}

behavior_tree! {
    struct Skill;

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence { wait(0.5), cooldown(20) { true }, event_received("Hit", 20, false) }
    }
}

behavior_tree! {
    struct Hero { skill: Skill, skills: Vec<Skill> = vec![Skill::new(), Skill::new()] }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence {
            parallel { slot(self.skill), @for index in 0..2 { slot(self.skills[index as usize]) } },
            idle,
        }
    }
}

impl Hero {
    /// For how much longer each skill's cooldown is closed, and how old its event is.
    fn times(&self) -> Vec<[f32; 2]> {
        let skills = [&self.skill].into_iter().chain(&self.skills);
        let times = |skill: &Skill| {
            let text = skill.explain().to_string();
            ["ready in ", "Hit is "].map(|lead| {
                let (_, rest) = text.split_once(lead).expect(&text);
                rest.split(' ').next().unwrap().parse().unwrap()
            })
        };
        skills.map(times).collect()
    }
}

/// A hero whose skills have all run, and are idle now.
fn veteran() -> Hero {
    let mut hero = Hero::new();
    hero.send_event("Hit");
    for _ in 0..4 {
        hero.tick(&mut Game::default(), FRAME);
    }
    assert_eq!(hero.active_path().count(), 2);
    assert_eq!(hero.times(), [[19.5, 0.75], [19.5, 0.75], [20.0, 0.75]]);
    hero
}

/// The times of a veteran's skills four seconds later.
fn later(age: f32) -> [[f32; 2]; 3] {
    [[15.5, age], [15.5, age], [16.0, age]]
}

#[test]
fn idle_slots_keep_the_agents_clock_and_hear_its_events() {
    let (mut hero, game) = (veteran(), &mut Game::default());
    for frame in 0..16 {
        assert!(frame != 8 || hero.send_event("Hit"));
        hero.tick(game, FRAME);
    }
    assert_eq!(hero.times(), later(1.75));
}

#[test]
fn idle_slots_keep_it_while_the_agent_sleeps() {
    let (mut crowd, mut ticks) = (Crowd::new(), 0);
    let id = crowd.insert(veteran());
    for frame in 0..16 {
        assert!(frame != 8 || crowd.get_mut(id).unwrap().send_event("Hit"));
        crowd.tick(FRAME, |_, hero, dt| {
            ticks += 1;
            hero.tick(&mut Game::default(), dt)
        });
    }
    assert_eq!(
        (ticks, crowd.get(id).unwrap().times()),
        (2, later(1.75).into())
    );

    let mut runner = Runner::new(veteran());
    for frame in 0..16 {
        assert!(frame != 8 || runner.tree_mut().send_event("Hit"));
        runner.tick_unless_quiet(FRAME, |hero, dt| hero.tick(&mut Game::default(), dt));
    }
    assert_eq!(runner.tree().times(), later(1.75));
}

#[test]
fn idle_slots_keep_it_under_an_interval_and_while_the_agent_is_off() {
    let mut runner = Runner::new(veteran()).with_interval(1.5);
    after(&mut runner, 8);
    runner.tree_mut().send_event("Hit");
    after(&mut runner, 8);
    assert_eq!(runner.tree().times(), later(1.0));

    let mut runner = Runner::new(veteran()).with_enabled(false);
    after(&mut runner, 8);
    runner.tree_mut().send_event("Hit");
    after(&mut runner, 8);
    assert_eq!(runner.tree().times(), later(2.0));
}

#[test]
fn idle_slots_keep_it_under_a_budget() {
    let mut crowd = Crowd::new();
    let id = crowd.insert(veteran());
    for frame in 0..16 {
        crowd.set_budget(Some(usize::from(frame == 11)));
        assert!(frame != 8 || crowd.get_mut(id).unwrap().send_event("Hit"));
        crowd.tick(FRAME, |_, hero, dt| hero.tick(&mut Game::default(), dt));
    }
    assert_eq!(crowd.get(id).unwrap().times(), later(1.0));
}

#[test]
fn a_branch_that_is_moved_into_a_task_still_hears_events() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Nap;
        fn tick(&mut self, cx: &mut Game, dt: f32) { race { until_success { event_received("Bell") }, idle } }
    }
    let mut run = run!(task(Nap::new()));
    assert!(run.answers("RR").tree.send_event("Bell"));
    run.answers("SR");
}
