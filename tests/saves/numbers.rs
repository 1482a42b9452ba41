//! Numbers that JSON cannot write, or does not always read back.

use bt_core::Runner;
use bt_core::host::Destination;

use crate::formats::*;

const AWKWARD: [f32; 7] = [
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
    -0.0,
    f32::MAX,
    1e-45,
    0.1,
];

behavior_tree! {
    #[derive(Debug, Serialize, Deserialize)]
    struct Timed { #[serde(skip)] watched: f32 }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        parallel {
            cooldown(cx.yaw) { sequence { bb_number(value = cx.yaw), bb_here } },
            service((), every = cx.yaw) { rest(cx.yaw) },
            timeout(f32::INFINITY) { nav_wander },
            when(true, aborts = own_branch, watch = [self.watched]) { Running },
        }
    }

    fn rest(seconds: f32) { repeat { wait(seconds) } }
}

#[test]
fn timers_arguments_watched_fields_and_keys_keep_any_number() {
    for (number, dt) in AWKWARD
        .into_iter()
        .flat_map(|n| [(n, 0.1), (n, f32::INFINITY)])
    {
        let mut game = Game {
            yaw: number,
            ..Game::default()
        };
        let mut tree = Timed::new();
        tree.watched = number;
        assert_eq!(tree.tick(&mut game, dt), Running);
        tree.post = Value::Position([number; 3]);
        for format in Format::ALL {
            // NaN equals nothing, so compare the bits.
            let bits = Format::Postcard.save(&format.round_trip(&tree));
            assert_eq!(bits, Format::Postcard.save(&tree), "{number}, {format:?}");
        }
    }
}

#[test]
fn a_destination_keeps_any_number() {
    for number in AWKWARD {
        let destination = Destination::new([number; 3], number, number);
        for format in Format::ALL {
            let bits = Format::Postcard.save(&format.round_trip(&destination));
            assert_eq!(bits, Format::Postcard.save(&destination), "{format:?}");
        }
    }
}

#[test]
fn an_endless_wait_and_cooldown_stay_endless() {
    let tree = ticked(tree!(sequence {
        cooldown(f32::INFINITY) { true },
        wait(f32::INFINITY),
    }));
    for format in Format::ALL {
        let (mut loaded, mut game) = (format.round_trip(&tree), Game::default());
        assert_eq!(loaded.tick(&mut game, f32::MAX), Running);
        loaded.abort(&mut game);
        assert_eq!(loaded.tick(&mut game, f32::MAX), Failure);
    }
}

#[test]
fn the_clock_survives_json_to_the_last_bit() {
    let mut tree = tree!(cooldown(0.3) { true });
    for tick in 1..2000_u16 {
        tree.tick(&mut Game::default(), 1.0 / f32::from(tick));
        assert_eq!(Format::Json.round_trip(&tree), tree);
    }
}

#[test]
fn a_runner_that_never_ticks_can_be_saved() {
    let runner = Runner::new(tree!(true))
        .with_interval(f32::INFINITY)
        .with_phase(0.5);
    for format in Format::ALL {
        assert_eq!(format.round_trip(&runner), runner);
    }
}

#[test]
fn the_hashes_survive_tools_that_read_every_number_as_a_double() {
    let save = serde_json::to_value(Timed::new()).unwrap();
    let hashes: [u64; 3] = serde_json::from_value(save["__bt"][2].clone()).unwrap();
    assert!(hashes.iter().all(|&hash| hash < 1 << 53), "{hashes:?}");
}

#[test]
fn a_long_timer_is_saved_exactly() {
    behavior_tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Days;
        fn tick(&mut self, cx: &mut (), dt: f32) {
            timeout(400_000) { service((), every = 3600) { wait(345_600) } }
        }
    }
    behavior_tree! {
        #[derive(Deserialize)]
        struct Tuned;
        fn tick(&mut self, cx: &mut (), dt: f32) { timeout(4) { service((), every = 1) { wait(3) } } }
    }
    let mut tree = Days::new();
    tree.tick(&mut (), 100.0);
    tree.tick(&mut (), 0.01);
    for format in Format::ALL {
        assert_eq!(format.round_trip(&tree), tree, "{format:?}");
    }
    let tuned: Tuned = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    assert!(tuned.explain().to_string().contains("100.01 s used"));
}
