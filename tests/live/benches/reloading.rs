//! What the `reload` feature costs a tick, and how soon a save shows.
//!
//! The leaves do next to nothing, so the ratios are about the worst that a tree can see.

use std::fs::{self, File};
use std::hint::black_box;
use std::time::{Duration, Instant};

use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::with_copy;

with_copy!(include_tree "Bench.tbt");

const AGENTS: usize = 1000;
const FRAMES: usize = 20;
const SAMPLES: usize = 1000;
/// In samples, for each agent.
const HIT_EVERY: usize = 50;
const SAVES: usize = 20;

fn main() {
    compare("before a save");

    let path = concat!(env!("OUT_DIR"), "/trees/Bench.tbt");
    let text = fs::read_to_string(path).unwrap();
    let modified = fs::metadata(path).unwrap().modified().unwrap();
    let mut delays: Vec<_> = (1..=SAVES)
        .map(|save| delay(path, &("\n".repeat(save) + &text)))
        .collect();
    compare("after a save");
    // No interpreter of the whole tree could take less than this.
    delay(path, "node 1 root 0 0\nnode 2 idle 0 100\nlink 1 2");
    compare("only an `idle`");
    fs::write(path, text).unwrap();
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(modified).unwrap();

    delays.sort();
    let (median, most) = (delays[SAVES / 2], delays[SAVES - 1]);
    println!("from a save to the new version: {median:.0?} median, {most:.0?} at most");
}

/// The bare tree and the wrapped one take turns, and each keeps its best frame.
fn compare(name: &str) {
    let (mut bare, mut wrapped) = (sampler::<Bench>(), sampler::<Reloading<Bench>>());
    let (bare, wrapped): (Vec<_>, Vec<_>) = (0..SAMPLES)
        .map(|sample| (bare(sample), wrapped(sample)))
        .unzip();
    let [bare, wrapped] = [bare, wrapped].map(|times| times.into_iter().min().unwrap());
    let ratio = wrapped.div_duration_f64(bare);
    println!("{name:14} {wrapped:>9.1?} for {AGENTS} agents, and {bare:.1?} bare: {ratio:.1}x");
}

/// Makes a crowd, and what times a frame of it.
fn sampler<T: Tree + Task<()> + Default>() -> impl FnMut(usize) -> Duration {
    let mut crowd: Vec<_> = (0..AGENTS).map(|_| T::default()).collect();
    move |sample| {
        for agent in crowd.iter_mut().skip(sample % HIT_EVERY).step_by(HIT_EVERY) {
            agent.send_event("Hit");
        }
        let start = Instant::now();
        for _ in 0..FRAMES {
            for agent in &mut crowd {
                black_box(agent.tick(&mut (), black_box(1.0 / 60.0)));
            }
        }
        start.elapsed() / u32::try_from(FRAMES).unwrap()
    }
}

fn delay(path: &str, text: &str) -> Duration {
    let mut agent = Reloading::new(Bench::new());
    let (before, start) = (agent.nodes(), Instant::now());
    fs::write(path, text).unwrap();
    while std::ptr::eq(agent.nodes(), before) {
        std::thread::sleep(Duration::from_millis(1));
        agent.tick(&mut (), 0.0);
    }
    start.elapsed()
}
