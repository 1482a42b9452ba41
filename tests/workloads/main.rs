//! What the benchmark relies on, and what a tree costs in memory.

mod state;
#[path = "../../benches/workloads/mod.rs"]
#[expect(dead_code, reason = "only the benchmarks warm a crowd up")]
mod workloads;

use workloads::agent::{Agent, Game};
use workloads::{guard, mixed, shooter};

#[test]
fn the_guard_has_its_known_checksum() {
    let guard = workloads::all().remove(0);
    assert_eq!((guard.name, guard.contenders[0].name), ("guard", "bt"));
    assert_eq!(guard.contenders[0].sample(), (0xb766_f768, 1_483));
}

#[test]
fn all_contenders_do_the_same_work() {
    let mut workloads = workloads::all();
    workloads.dedup_by_key(|workload| workload.name);
    for workload in workloads {
        workload.assert_that_contenders_agree();
    }
}

#[test]
fn the_shooter_is_as_large_as_a_real_enemy() {
    assert!((60..=90).contains(&bt_core::Tree::nodes(&shooter::Shooter::new()).len()));
}

#[test]
fn the_sleeping_village_has_its_known_checksum() {
    let village = workloads::village::workload::<344>("village");
    let contender = village.contenders.last().unwrap();
    assert_eq!(contender.name, "bt, in a Crowd");
    assert_eq!(contender.totals_after(10_000, 40_000).0, 0x83d6_1edc);
}

/// What a tree with a timer or a task needs to be paced, and under `listen` to count its sleep.
const PACING: usize = size_of::<bt_core::__private::Pacing>();

#[test]
fn the_guard_takes_at_most_eight_bytes_and_its_pacing() {
    const { assert!(PACING <= 8) };
    assert!(size_of::<guard::Guard>() <= 8 + PACING);
    assert!(size_of::<guard::FromFile>() <= 8 + PACING);
}

#[test]
fn new_and_tick_do_not_allocate() {
    let mut agent = Agent::new(7);
    let allocations = allocation_counter::measure(|| {
        let (mut guard, mut mixed) = (guard::Guard::new(), mixed::Mixed::new());
        for _ in 0..3_000 {
            agent.advance();
            guard.tick(&mut agent, 1.0);
            mixed.tick(&mut agent, 1.0);
        }
        guard.abort(&mut agent);
    });
    assert!(agent.aborts > 0);
    assert_eq!(allocations.count_total, 0);
    let of_a_box = allocation_counter::measure(|| drop(std::hint::black_box(Box::new(1))));
    assert_eq!(of_a_box.count_total, 1, "the counter works");
}
