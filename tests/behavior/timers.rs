//! How `wait`, `timeout` and `service` count time.

use bt_core::{Crowd, Trace};

use crate::run::*;

behavior_tree! {
    struct Waits { #[arg] seconds: f32 }
    fn tick(&mut self, cx: &mut (), dt: f32) { wait(self.seconds) }
}

behavior_tree! {
    struct TimesOut { #[arg] seconds: f32 }
    fn tick(&mut self, cx: &mut (), dt: f32) { timeout(self.seconds) { idle } }
}

behavior_tree! {
    struct Serves { #[arg] seconds: f32, served: u32 }
    fn tick(&mut self, cx: &mut (), dt: f32) {
        service(self.served += 1, every = self.seconds) { until_success { self.served == 2 } }
    }
}

fn frames(mut tree: impl Task<()>, dt: f32) -> u32 {
    let mut frames = 1..=20_000_000;
    let last = frames.find(|_| tree.tick(&mut (), dt) != Status::Running);
    last.expect("it ends")
}

#[track_caller]
fn assert_lasts(frames: u32, dt: f32, seconds: f32) {
    let (taken, seconds) = (f64::from(frames) * f64::from(dt), f64::from(seconds));
    let slack = f64::from(dt).max(seconds * 0.0001);
    assert!((taken - seconds).abs() <= slack, "{seconds} s took {taken}");
}

#[test]
fn long_timers_do_not_drift() {
    let cases = [
        (61.0, 0.001),
        (3600.0, 1.0 / 144.0),
        (345_600.0, 0.3),
        (1e12, 1.1e7),
    ];
    for (seconds, dt) in cases {
        assert_lasts(frames(Waits::new(seconds), dt), dt, seconds);
        assert_lasts(frames(TimesOut::new(seconds), dt), dt, seconds);
        assert_lasts(frames(Serves::new(seconds), dt) - 1, dt, seconds);
    }
}

#[test]
fn a_long_literal_and_a_long_draw_do_not_drift_either() {
    behavior_tree! {
        struct Literal;
        fn tick(&mut self, cx: &mut (), dt: f32) { wait(3600) }
    }
    let dt = 1.0 / 144.0;
    assert_lasts(frames(Literal::new(), dt), dt, 3600.0);

    let mut drawn = run!(wait(1, up_to = 7199));
    drawn.game.draws = [0.5].into();
    assert_lasts(
        (1..1_000_000)
            .find(|_| drawn.tree.tick(&mut drawn.game, dt) == Status::Success)
            .unwrap(),
        dt,
        3600.0,
    );
}

#[test]
fn a_frame_counts_in_a_wait_of_days() {
    let mut tree = Waits::new(345_600.0);
    for _ in 0..1440 {
        tree.tick(&mut (), 1.0 / 144.0);
    }
    assert!(tree.explain().to_string().contains("345590.00 s left"));
}

#[test]
fn they_count_as_the_engine_does_until_that_drifts() {
    for (dt, longest) in [
        (1.0 / 30.0, 60.0),
        (1.0 / 60.0, 60.0),
        (1.0 / 144.0, 17.3),
        (0.001, 8.0),
    ] {
        let lengths = [0.1, 1.0, 8.0, 17.3, 59.9, 60.0].into_iter();
        for seconds in lengths.filter(|&seconds| seconds <= longest) {
            let count = |mut time: f32, step: f32, is_over: &dyn Fn(f32) -> bool| {
                (1..1_000_000).find(|_| {
                    time += step;
                    is_over(time)
                })
            };
            let down = count(seconds, -dt, &|left| left <= 0.0).unwrap();
            let up = count(0.0, dt, &|used| used > seconds).unwrap();
            assert_eq!(frames(Waits::new(seconds), dt), down);
            assert_eq!(frames(Serves::new(seconds), dt), down + 1);
            assert_eq!(frames(TimesOut::new(seconds), dt), up);
        }
    }
}

#[test]
fn an_endless_timer_outlasts_any_frame() {
    assert_eq!(
        Waits::new(f32::INFINITY).tick(&mut (), 1e30),
        Status::Running
    );
    assert_eq!(
        TimesOut::new(f32::INFINITY).tick(&mut (), 1e30),
        Status::Running
    );
}

#[test]
fn in_a_crowd_they_end_at_most_a_frame_apart_at_a_thousand_frames_a_second() {
    const DT: f32 = 0.001;

    #[track_caller]
    fn compare<T: Tree + Task<()>>(new: fn(f32) -> T, seconds: f32) {
        let (mut crowd, mut is_over) = (Crowd::new(), false);
        crowd.insert(new(seconds));
        let asleep = (1..1_000_000_u32).find(|_| {
            crowd.tick(DT, |_, tree, dt| {
                let status = tree.tick(&mut (), dt);
                is_over = status != Running;
                status
            });
            is_over
        });
        let (asleep, awake) = (asleep.unwrap(), frames(new(seconds), DT));
        assert!(
            asleep.abs_diff(awake) <= 1,
            "{seconds} s: {asleep} and {awake}"
        );
    }
    for seconds in [
        0.3, 2.0, 4.0, 7.9, 8.0, 8.5, 16.0, 17.3, 33.0, 59.9, 60.0, 200.0,
    ] {
        compare(Waits::new, seconds);
        compare(TimesOut::new, seconds);
        compare(Serves::new, seconds);
    }
}

behavior_tree! {
    struct Counter { served: u32 }
    fn tick(&mut self, cx: &mut (), dt: f32) { service(self.served += 1, every = 0.25) { idle } }
}

#[test]
fn a_service_runs_as_often_at_any_frame_rate() {
    for rate in [7_u16, 30, 50, 60, 144] {
        let mut counter = Counter::new();
        for _ in 0..rate * 200 {
            counter.tick(&mut (), 1.0 / f32::from(rate));
        }
        assert!(
            counter.served.abs_diff(800) <= 1,
            "{} at {rate}",
            counter.served
        );
    }
}

#[test]
fn a_service_that_is_a_whole_period_behind_starts_afresh() {
    for (late_frame, served) in [
        (0.375, [1, 2, 3, 3]),
        (0.5, [1, 2, 2, 3]),
        (60.0, [1, 2, 2, 3]),
    ] {
        let mut counter = Counter::new();
        let counts = [0.125, late_frame, 0.125, 0.125].map(|dt| {
            counter.tick(&mut (), dt);
            counter.served
        });
        assert_eq!(counts, served, "after {late_frame} s");
    }
}

/// A plain tick takes a shortcut while a `wait` runs, and a traced one does not.
#[test]
fn a_wait_counts_the_same_with_and_without_a_listener() {
    behavior_tree! {
        #[derive(Debug, PartialEq)]
        struct Napper { alarm: bool }

        fn tick(&mut self, seconds: &mut f32, dt: f32) {
            selector {
                when(self.alarm, aborts = lower_priority, watch = [self.alarm]) { self.alarm = false },
                sequence { wait(0.7), wait(*seconds) },
            }
        }
    }

    for (mut seconds, dt) in [(5.0, 0.1), (9.0, 1.0 / 60.0), (3000.0, 1.0 / 60.0)] {
        let (mut plain, mut traced, mut ends) = (Napper::new(), Napper::new(), 0);
        for frame in 0..200_000 {
            (plain.alarm, traced.alarm) = (frame == 100, frame == 100);
            let status = plain.tick(&mut seconds, dt);
            assert_eq!(status, traced.tick_traced(&mut seconds, dt, |_, _| {}));
            assert_eq!(plain, traced, "on frame {frame} of {seconds} s");
            ends += u32::from(status == Status::Success);
        }
        assert!(ends >= 2, "the alarm and the wait each end a run");
    }
}
