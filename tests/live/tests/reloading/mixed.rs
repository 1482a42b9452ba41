//! A tree in Rust that runs files.

use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, reload};
use bt_live_tests::{Npc, Work, diary};

macro_rules! sentry {
    ($path:tt) => {
        behavior_tree! {
            struct Sentry { is_hurt: bool }

            fn tick(&mut self, npc: &mut Npc, dt: f32) {
                reactive_selector {
                    sequence { self.is_hurt, work(2, "heal") },
                    subtree($path),
                }
            }

            #[node("game.work")]
            fn work(ticks: u8, name: &'static str) { task(Work(name, ticks)) }
        }
    };
}

bt_live_tests::with_copy!(sentry "Mixed.tbt");

#[test]
fn its_files_reload_and_its_rust_goes_on_around_them() {
    let (file, npc) = (Edited::new("Mixed.tbt"), &mut Npc::new(0));
    let mut sentry = Reloading::new(Sentry::new());
    sentry.tick(npc, 1.0);
    reload::<Reloading<Sentry>>(&file, &["bb.number count 4", "game.work 9 new"]);
    _ = diary();

    sentry.tick(npc, 1.0);
    assert_eq!(diary(), ["abort old", "start new", "tick new 1"]);
    assert_eq!(sentry.get_key("count"), Some(Value::Number(4.0)));
    let path: Vec<_> = sentry.active_path().map(bt_core::NodeInfo::kind).collect();
    assert_eq!(
        path,
        ["reactive.selector", "subtree", "sequence", "local", "task"]
    );
    assert_eq!(sentry.is_doing("Mixed"), Ok(true));

    sentry.is_hurt = true;
    sentry.tick(npc, 1.0);
    assert_eq!(diary(), ["start heal", "tick heal 1", "abort new"]);
    assert_eq!(sentry.is_doing("Mixed"), Ok(false));
}

macro_rules! counter {
    ($path:tt) => {
        behavior_tree! {
            struct Counter;

            fn tick(&mut self, npc: &mut Npc, total: &mut u32, dt: f32) { subtree($path) }

            #[node("game.tally")]
            fn tally(amount: u32) { *total += amount }
        }
    };
}

bt_live_tests::with_copy!(counter "Further.tbt");

#[test]
fn a_tree_with_further_parameters_reloads() {
    let (file, npc, mut total) = (Edited::new("Further.tbt"), &mut Npc::new(0), 0);
    let mut counter = Reloading::new(Counter::new());
    counter.tick(&mut (&mut *npc, &mut total), 1.0);
    reload::<Reloading<Counter>>(&file, &["game.tally 20"]);
    counter.tick(&mut (npc, &mut total), 1.0);
    assert_eq!(total, 21);
}
