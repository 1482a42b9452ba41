//! Prints the size of a save, and the time to save and load a crowd before and after a patch.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bt_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const AGENTS: u32 = 10_000;
const ROUNDS: u32 = 15;

#[derive(Serialize, Deserialize)]
struct Work {
    ticks_left: u32,
}

impl Task<u32> for Work {
    fn tick(&mut self, _: &mut u32, _: f32) -> Status {
        self.ticks_left -= 1;
        if self.ticks_left > 0 {
            Status::Running
        } else {
            Status::Success
        }
    }
}

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Shipped { gold: u32 }

    fn tick(&mut self, mood: &mut u32, dt: f32) {
        selector {
            sequence { mood.is_multiple_of(5), once { self.gold += 10 }, task(Work { ticks_left: 9 }), wait(2) },
            sequence { *mood > 5_000, cooldown(30) { sequence { task(Work { ticks_left: 4 }), wait(3) } } },
            timeout(20) { sequence { wait(1), task(Work { ticks_left: 7 }), self.gold += 1 } },
        }
    }
}

// A branch is new, two have changed places, and a last step is rewritten.
behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Patched { gold: u32 }

    fn tick(&mut self, mood: &mut u32, dt: f32) {
        selector {
            sequence { self.gold > 100, wait(5) },
            sequence { *mood > 5_000, cooldown(30) { sequence { task(Work { ticks_left: 4 }), wait(3) } } },
            sequence { mood.is_multiple_of(5), once { self.gold += 10 }, task(Work { ticks_left: 9 }), wait(2) },
            timeout(20) { sequence { wait(1), task(Work { ticks_left: 7 }), self.gold *= 2 } },
        }
    }
}

trait Format {
    const NAME: &str;

    fn save(agents: &[Shipped]) -> Vec<u8>;
    fn load<T: DeserializeOwned>(save: &[u8]) -> Vec<T>;
}

struct Json;
struct Postcard;

impl Format for Json {
    const NAME: &str = "JSON";

    fn save(agents: &[Shipped]) -> Vec<u8> {
        serde_json::to_vec(agents).unwrap()
    }

    fn load<T: DeserializeOwned>(save: &[u8]) -> Vec<T> {
        serde_json::from_slice(save).unwrap()
    }
}

impl Format for Postcard {
    const NAME: &str = "postcard";

    fn save(agents: &[Shipped]) -> Vec<u8> {
        postcard::to_allocvec(agents).unwrap()
    }

    fn load<T: DeserializeOwned>(save: &[u8]) -> Vec<T> {
        postcard::from_bytes(save).unwrap()
    }
}

fn print_row<F: Format>(agents: &[Shipped]) {
    let save = F::save(agents);
    let goes_on = |agent: &Patched| agent.lost_on_load().to_string() == "nothing is lost";
    assert!(F::load::<Patched>(&save).iter().all(goes_on));
    let jobs: [&dyn Fn(); 3] = [
        &|| drop(black_box(F::save(agents))),
        &|| drop(black_box(F::load::<Shipped>(&save))),
        &|| drop(black_box(F::load::<Patched>(&save))),
    ];
    let mut best = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        for (job, best) in jobs.iter().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = start.elapsed().min(*best);
        }
    }
    let [saving, loading, patched] = best.map(|time| time.as_secs_f64() * 1e3);
    let (name, bytes, ratio) = (F::NAME, save.len() / agents.len(), patched / loading);
    println!(
        "| {name} | {bytes} | {saving:.1} ms | {loading:.1} ms | {patched:.1} ms | {ratio:.2} |"
    );
}

fn main() {
    let spawn = |mut mood: u32| {
        let mut agent = Shipped::new();
        for _ in 0..=mood % 23 {
            _ = agent.tick(&mut mood, 0.25);
        }
        agent
    };
    let agents: Vec<_> = (0..AGENTS).map(spawn).collect();
    println!("| Format | Bytes per agent | Save | Load | Load after the patch | Patched / plain |");
    println!("|---|--:|--:|--:|--:|--:|");
    print_row::<Json>(&agents);
    print_row::<Postcard>(&agents);
}
