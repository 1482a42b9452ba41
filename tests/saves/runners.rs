//! Runners, and the events that wait for their ticks. Never write the fixtures anew.

use bt_core::Runner;
use bt_core::host::Random;

use crate::formats::*;

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Listener;

    fn tick(&mut self, cx: &mut (), dt: f32) { event_received("Hit", 1.0) }
}

/// One second before its tick, with an event that it has yet to see.
fn waiting() -> Runner<Listener> {
    let mut runner = Runner::new(Listener::new()).with_interval(2.0);
    runner.tick(&mut (), 0.5);
    runner.tree_mut().send_event("Hit");
    runner.tick(&mut (), 0.5);
    runner
}

/// It has been off for 0.75 s since it was sent an event.
fn switched_off() -> Runner<Listener> {
    let mut runner = Runner::new(Listener::new()).with_enabled(false);
    runner.tree_mut().send_event_with("Hit", Value::Number(4.0));
    runner.tick(&mut (), 0.75);
    runner
}

#[test]
fn a_runner_survives_every_format() {
    for format in Format::ALL {
        for runner in [waiting(), switched_off()] {
            assert_eq!(format.round_trip(&runner), runner);
        }
    }
}

#[test]
fn no_frame_time_leaves_an_event_ahead_of_the_clock() {
    behavior_tree! {
        #[derive(Serialize, Deserialize)]
        struct Keeper;

        fn tick(&mut self, cx: &mut (), dt: f32) { event_received("Hit", f32::INFINITY, false) }
    }
    let times = [0.0, 1e-30, 3e-9, 0.1, 0.7, 1e9, f32::MAX, f32::INFINITY];
    let mut game = Game::default();
    for _ in 0..200 {
        let mut runner = Runner::new(Keeper::new());
        for _ in 0..12 {
            game.random();
            let [.., a, b, c] = game.seed.to_le_bytes();
            runner.set_interval(times[usize::from(a) % times.len()]);
            if b % 2 == 0 {
                runner.tree_mut().send_event("Hit");
            }
            runner.tick(&mut (), times[usize::from(c) % times.len()]);
            let save = Format::Postcard.save(runner.tree());
            assert!(Format::Postcard.load::<Keeper>(&save).is_ok());
        }
    }
}

#[test]
fn version_3_loads() {
    let fixtures: [(_, &[u8]); 2] = [
        (Format::Json, include_bytes!("fixtures/v3_runner.json")),
        (
            Format::Postcard,
            include_bytes!("fixtures/v3_runner.postcard"),
        ),
    ];
    for (format, fixture) in fixtures {
        let mut loaded: Runner<Listener> = format.load(fixture).unwrap();
        let story = loaded.tree().explain().to_string();
        assert!(story.contains("Hit is 0.50 s old"), "{story}");
        assert_eq!(loaded.tick(&mut (), 0.5), None);
        assert_eq!(loaded.tick(&mut (), 0.5), Some(Failure));
    }
}

#[test]
fn an_event_keeps_the_age_that_it_gained_while_the_runner_was_off() {
    for loaded in fixture!("v3_delayed", Runner<Listener>) {
        assert_eq!(loaded, switched_off());
        for (longer, answer) in [(0.25, Success), (0.5, Failure)] {
            let mut runner = loaded.clone();
            runner.tick(&mut (), longer);
            runner.enable();
            assert_eq!(runner.tick(&mut (), 9.0), Some(answer));
        }
    }
}
