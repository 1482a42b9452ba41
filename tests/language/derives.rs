//! Derives cover the running state.

use bt_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Chore, Diary, answers};

behavior_tree! {
    #[derive(Clone, Copy, Debug, Default)]
    #[cfg_attr(test, derive(core::cmp::PartialEq))]
    struct Worker { wage: u32 = 5 }

    fn tick(&mut self, diary: &mut Diary, dt: f32) {
        timeout(9.0) { repeat(2) { shift(self.wage) } }
    }

    fn shift(wage: u32) {
        sequence { task(Chore::new("dig", 2)), wage > 0 }
    }
}

#[test]
fn a_copy_goes_on_from_the_same_place() {
    let (mut worker, diary) = (Worker::new(), &mut Diary::default());
    assert_eq!(answers(&mut worker, diary, 3), "RRR");
    let mut copy = worker;
    assert_eq!(answers(&mut worker, diary, 2), "SR");
    assert_eq!(answers(&mut copy, diary, 2), "SR");
}

#[test]
fn trees_are_equal_while_their_runs_are() {
    let (mut first, mut second, diary) = (Worker::new(), Worker::new(), &mut Diary::default());
    first.tick(diary, 1.0);
    assert_ne!(first, second);
    second.tick(diary, 1.0);
    assert_eq!(first, second);
    first.abort(diary);
    assert_eq!(first, Worker::new());
}

#[test]
fn debug_shows_the_running_task() {
    let mut worker = Worker::new();
    worker.tick(&mut Diary::default(), 1.0);
    let shown = format!("{worker:?}");
    assert!(
        shown.contains(r#"Chore { name: "dig", ticks: 1 }"#),
        "{shown}"
    );
    assert!(shown.contains("wage: 5"), "{shown}");
}

#[test]
fn deriving_default_keeps_the_start_values() {
    assert_eq!(Worker::default().wage, 5);
}

#[test]
fn a_save_holds_the_running_state() {
    behavior_tree! {
        #[derive(Serialize, Deserialize)]
        struct Sleeper;
        fn tick(&mut self, cx: &mut (), dt: f32) { wait(3.0) }
    }
    let mut sleeper = Sleeper::new();
    sleeper.tick(&mut (), 1.0);
    let saved = serde_json::to_string(&sleeper).unwrap();
    let mut loaded: Sleeper = serde_json::from_str(&saved).unwrap();
    assert_eq!(answers(&mut loaded, &mut (), 2), "RS");
}

#[test]
fn a_derive_that_is_off_asks_nothing_of_tasks() {
    struct Bare;
    impl Task<()> for Bare {
        fn tick(&mut self, (): &mut (), _: f32) -> Status {
            Status::Running
        }
    }
    behavior_tree! {
        #[cfg_attr(not(test), derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize))]
        #[cfg_attr(test, cfg_attr(not(test), derive(Clone)))]
        struct Plain { ammo: u32 }
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { self.ammo == 0, task(Bare) } }
    }
    assert_eq!(answers(&mut Plain::new(), &mut (), 1), "R");
}

#[test]
fn each_derive_stands_alone() {
    macro_rules! deriving {
        ($name:ident: $derive:path) => {
            behavior_tree! {
                #[derive($derive)]
                struct $name { level: u8 }
                fn tick(&mut self, cx: &mut (), dt: f32) {
                    when(self.level == 0, aborts = own_branch, watch = [self.level]) { wait(2.0) }
                }
            }
        };
    }
    deriving!(Cloned: Clone);
    deriving!(Shown: std::fmt::Debug);
    deriving!(Compared: PartialEq);
    deriving!(Saved: Serialize);
    deriving!(Loaded: serde::Deserialize);

    let mut saved = Saved::new();
    saved.tick(&mut (), 1.0);
    let mut loaded: Loaded = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
    assert_eq!(answers(&mut loaded, &mut (), 1), "S");
    assert_eq!(answers(&mut Cloned::new().clone(), &mut (), 1), "R");
    assert!(format!("{:?}", Shown::new()).starts_with("Shown"));
    assert!(Compared::new() == Compared::new());
}
