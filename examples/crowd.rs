//! Ticks a million guards, on one thread and on all of them.
//!
//! `cargo run --release --example crowd`

#[path = "../benches/workloads"]
#[expect(dead_code, reason = "the benchmark has other contenders too")]
mod workloads {
    pub mod agent;
    pub mod guard;
}

use std::time::{Duration, Instant};

use rayon::prelude::*;
use workloads::agent::{Agent, Game};
use workloads::guard::Guard;

const GUARDS: u32 = 1_000_000;
const FRAMES: usize = 100;

fn tick((agent, guard): &mut (Agent, Guard)) {
    agent.advance();
    guard.tick(agent, 1.0);
}

fn main() {
    let crowd = || -> Vec<_> {
        (0..GUARDS)
            .map(|index| (Agent::new(index), Guard::new()))
            .collect()
    };
    let (mut serial, mut parallel) = (crowd(), crowd());
    let (mut on_one, mut on_all) = (Vec::new(), Vec::new());
    for _ in 0..FRAMES {
        on_one.push(timed(|| serial.iter_mut().for_each(tick)));
        on_all.push(timed(|| {
            parallel.par_iter_mut().with_min_len(4096).for_each(tick);
        }));
    }
    assert!(
        serial
            .iter()
            .zip(&parallel)
            .all(|((a, _), (b, _))| a.sum == b.sum)
    );

    let (on_one, on_all) = (median(on_one), median(on_all));
    println!(
        "{GUARDS} guards, {} bytes of tree each, median of {FRAMES} frames",
        size_of::<Guard>()
    );
    println!("1 thread:  {on_one:.1?} a frame");
    let (threads, gain) = (
        rayon::current_num_threads(),
        on_one.div_duration_f64(on_all),
    );
    println!("{threads} threads: {on_all:.1?} a frame, {gain:.2} times as fast");
}

fn timed(frame: impl FnOnce()) -> Duration {
    let start = Instant::now();
    frame();
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
