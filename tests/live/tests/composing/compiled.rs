use bt_core::prelude::*;
use bt_live_tests::{Npc, diary};
use serde::{Deserialize, Serialize};

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Pair { pace: f32 = 2.0, left: f32, right: f32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        parallel { count("left"), subtree("Count.tbt", "right", step = self.pace * 2.0) }
    }

    fn count(sum: &'static str) { subtree("Count.tbt", sum, 3) }
}

#[test]
fn each_use_has_its_own_locals_and_reads_its_arguments_when_it_starts() {
    let mut pair = Pair::new();
    pair.tick(&mut (), 0.5);
    pair.pace = 50.0;
    pair.tick(&mut (), 0.5);
    assert_eq!([pair.left, pair.right].map(f64::from), [13.0, 14.0]);
    pair.tick(&mut (), 1.0);
    assert_eq!([pair.left, pair.right].map(f64::from), [16.0, 114.0]);
}

behavior_tree! {
    #[derive(Deserialize)]
    struct Patched { pace: f32, left: f32, right: f32, third: f32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        parallel {
            subtree("Count.tbt", "third"),
            subtree("Count.tbt", "right", step = self.pace * 9.0),
            timeout(5.0) { subtree("Count.tbt", "left", 100) },
        }
    }
}

#[test]
fn locals_and_stored_arguments_survive_a_patch() {
    let mut pair = Pair::new();
    pair.tick(&mut (), 1.0);
    pair.tick(&mut (), 0.5);
    let save = serde_json::to_string(&pair).unwrap();

    let mut patched: Patched = serde_json::from_str(&save).unwrap();
    patched.tick(&mut (), 1.0);
    let sums = [patched.left, patched.right, patched.third];
    assert_eq!(sums.map(f64::from), [113.0, 18.0, 11.0]);
}

macro_rules! switched {
    ($name:ident, $is_on:literal) => {
        behavior_tree! {
            #[derive(Serialize, Deserialize)]
            struct $name;

            fn tick(&mut self, cx: &mut (), dt: f32) {
                #[name("count")]
                subtree("Count.tbt", "sum", is_on = $is_on)
            }
        }
    };
}

switched!(On, true);
switched!(Off, false);

#[test]
fn a_save_does_not_bring_back_an_old_literal() {
    let mut on = On::new();
    assert_eq!(on.tick(&mut (), 1.0), Status::Success);
    let save = postcard::to_allocvec(&on).unwrap();
    let mut off: Off = postcard::from_bytes(&save).unwrap();
    assert_eq!(off.sum, Value::Number(11.0));
    assert_eq!(off.tick(&mut (), 1.0), Status::Failure);
}

behavior_tree! {
    struct Archer { foe: Option<ObjectId> }

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        subtree("Aim.tbt", self.foe, [4.0, 0.0, 2.0], cry = "Fire")
    }
}

#[test]
fn rust_gives_objects_positions_and_texts() {
    let mut archer = Archer::new();
    archer.foe = Some(ObjectId(7));
    archer.tick(&mut Npc::new(0), 0.1);
    let diary = diary().join("\n");
    for expected in ["event Fire", "position_of ObjectId(7)", "[4.0, 0.0, 2.0]"] {
        assert!(diary.contains(expected), "{diary}");
    }
}

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Coward { nerve: f32 = 2.0 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        selector { subtree("Flee.tbt", self.nerve), idle }
    }
}

#[test]
fn a_guard_at_the_top_of_a_file_takes_over() {
    let mut coward = Coward::new();
    for (fear, flees) in [(0.0, false), (2.0, false), (3.0, true)] {
        coward = serde_json::from_str(&serde_json::to_string(&coward).unwrap()).unwrap();
        coward.fear = Value::Number(fear);
        coward.tick(&mut (), 0.1);
        assert_eq!(coward.is_doing("Flee"), Ok(flees));
    }
}

#[test]
fn a_key_that_a_save_lacks_takes_its_start() {
    let save = serde_json::to_string(&Pair::new()).unwrap();
    let coward: Coward = serde_json::from_str(&save).unwrap();
    assert_eq!(coward.fear, Value::Number(0.0));
}
