//! A runner that keeps the game's clock, which is format version 3. Never write its fixtures anew.

use bt_core::Runner;
use bt_core::host::Random;

use crate::formats::*;

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Listener;

    fn tick(&mut self, cx: &mut (), dt: f32) { event_received("Hit", 1.0) }
}

/// One second before its tick, with an event that is half a second old.
fn waiting() -> Runner<Listener> {
    let mut runner = Runner::new(Listener::new())
        .with_interval(2.0)
        .with_game_clock(true);
    runner.tick(&mut (), 0.5);
    runner.tree_mut().send_event("Hit");
    runner.tick(&mut (), 0.5);
    runner
}

#[test]
fn either_clock_survives_every_format() {
    for format in Format::ALL {
        for runner in [waiting(), waiting().with_game_clock(false)] {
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
        let mut runner = Runner::new(Keeper::new()).with_game_clock(true);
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
fn a_runner_with_the_default_clock_is_still_version_1() {
    let save = serde_json::to_value(Runner::new(Listener::new())).unwrap();
    assert_eq!(save["version"], 1);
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
        assert_eq!(loaded, waiting());
        assert_eq!(loaded.tick(&mut (), 1.0), Some(Failure));
    }
}
