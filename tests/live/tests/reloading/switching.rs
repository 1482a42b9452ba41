//! What a save changes.

use bt_core::host::{Events, Random};
use bt_core::prelude::*;
use bt_core::{Runner, Trace};
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, eventually, reload};
use bt_live_tests::{Npc, Work, diary, include_copy, note};

/// Waits until every earlier save has been dealt with. One thread reloads all trees in order, so
/// a later save of another file shows that.
fn settle() {
    include_copy!("Sentinel.tbt");
    let file = Edited::new("Sentinel.tbt");
    Reloading::new(Sentinel::new()).tick(&mut (), 1.0);
    // A new tree is read twice unprompted, so only the third save is sure to wait its turn.
    for node in ["wait 1", "wait 2", "wait 3"] {
        reload::<Reloading<Sentinel>>(&file, &[node]);
    }
}

#[test]
fn every_agent_aborts_its_task_and_starts_the_one_new_version() {
    include_copy! {
        "Switch.tbt",
        struct Worker { ammo: u32 = 3 }

        fn tick(&mut self, npc: &mut Npc, dt: f32);

        #[node("game.work")]
        fn work(ticks: u8, name: &'static str) { task(Work(name, ticks)) }
    }
    let (file, npc) = (Edited::new("Switch.tbt"), &mut Npc::new(0));
    let [mut first, mut second] = [(); 2].map(|()| Reloading::new(Worker::new()));
    first.ammo = 7;
    first.tick(npc, 1.0);
    second.tick(npc, 1.0);
    // The first read of the file must not meet the save halfway.
    settle();

    // A save that changes nothing leaves the compiled code running.
    file.restore();
    settle();
    _ = diary();
    first.tick(npc, 1.0);
    assert_eq!(diary(), ["tick old 1"]);
    assert!(std::ptr::eq(first.nodes(), Worker::new().nodes()));

    reload::<Reloading<Worker>>(&file, &["game.work 9 new"]);
    first.tick(npc, 1.0);
    assert_eq!(diary(), ["abort old", "start new", "tick new 1"]);
    assert_eq!(first.ammo, 7);
    second.tick_traced(npc, 1.0, |node, event| note(format!("{event:?} {node}")));
    let story = [
        "abort old",
        "Started sequence",
        "Started game.work(9, \"new\")",
        "Started task(Work(name, ticks))",
        "start new",
        "tick new 1",
    ];
    assert_eq!(diary(), story);
    assert!(std::ptr::eq(first.nodes(), second.nodes()));

    reload::<Reloading<Worker>>(&file, &["game.work 1 newer"]);
    assert_eq!(first.tick(npc, 1.0), Status::Success);
    assert_eq!(
        diary(),
        ["abort new", "start newer", "tick newer 1", "end newer"]
    );
    second.abort(npc);
    assert_eq!(diary(), ["abort new"]);
}

#[test]
fn saving_a_subtree_reloads_the_tree() {
    include_copy!("Outer.tbt");
    let (file, mut tree) = (Edited::new("Inner.tbt"), Reloading::new(Outer::new()));
    assert_eq!(tree.tick(&mut (), 1.0), Status::Running);
    reload::<Reloading<Outer>>(&file, &["wait 1"]);
    assert_eq!(tree.tick(&mut (), 1.0), Status::Success);
}

#[test]
fn a_new_version_calls_methods_and_kinds_that_the_file_never_used() {
    include_copy! {
        "Rust.tbt",
        struct Gunner { ammo: u32 = 3 }

        fn tick(&mut self, npc: &mut Npc, dt: f32);

        #[node("game.spend")]
        fn spend(count: u32 = 1) { { self.ammo = self.ammo.checked_sub(count)? } }
    }
    let (file, npc) = (Edited::new("Rust.tbt"), &mut Npc::new(0));
    let mut gunner = Reloading::new(Gunner::new());
    gunner.tick(npc, 1.0);
    let nodes = ["game.spend 2", "nav.stop", "call Shoot"];
    reload::<Reloading<Gunner>>(&file, &nodes);
    _ = diary();
    gunner.tick(npc, 1.0);
    assert_eq!(diary(), ["stop", "shoot"]);
    assert_eq!((gunner.tick(npc, 1.0), gunner.ammo), (Status::Failure, 1));
}

#[test]
fn a_signature_names_host_traits_that_the_compiled_tree_did_not_need() {
    trait Crier: Events + Random {}
    impl Crier for Npc {}

    include_copy! {
        "Hosts.tbt",
        struct Generic;

        fn tick<C: Events + ?Sized>(&mut self, cx: &mut C, dt: f32);
    }
    include_copy! {
        "Hosts.tbt",
        struct Object;

        fn tick(&mut self, cx: &mut dyn Crier, dt: f32);
    }
    let (file, npc): (_, &mut dyn Crier) = (Edited::new("Hosts.tbt"), &mut Npc::new(0));
    let mut generic = Reloading::new(Generic::new());
    let mut object = Reloading::new(Object::new());
    generic.tick(npc, 1.0);
    object.tick(npc, 1.0);
    file.save(&["event.send Hello"]);
    eventually(|| generic.tick(npc, 0.0) == Status::Success);
    eventually(|| object.tick(npc, 0.0) == Status::Success);
    assert_eq!(diary(), ["event Hello"; 2]);
}

#[test]
fn a_runner_resets_to_the_latest_version() {
    include_copy!("Pooled.tbt");
    let file = Edited::new("Pooled.tbt");
    let mut runner = Runner::new(Reloading::new(Pooled::new()));
    assert_eq!(runner.tick(&mut (), 1.0), Some(Status::Running));
    reload::<Reloading<Pooled>>(&file, &["bb.compare ammo == 4"]);
    runner.reset(&mut (), "ammo 4").unwrap();
    assert_eq!(runner.tick(&mut (), 1.0), Some(Status::Success));
}

#[test]
fn a_tree_that_is_written_in_rust_can_be_wrapped() {
    behavior_tree! {
        struct Idler;

        fn tick(&mut self, cx: &mut (), dt: f32) { wait(2.0) }
    }
    let mut idler = Reloading::new(Idler::new());
    let answers = [(); 2].map(|()| idler.tick(&mut (), 1.0));
    assert_eq!(answers, [Status::Running, Status::Success]);
    assert_eq!(idler.error(), None);
}
