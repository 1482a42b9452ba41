//! Measures searches: `cargo bench -p bt-explore`.
//!
//! Each runs in a process of its own, so that the peak of its memory is its own.

mod binary;
mod guard;

use std::env;
use std::process::Command;
use std::time::Instant;

use cpu_time::ProcessTime;

/// A search returns how many states it found, and how many frames it ran.
type Search = fn() -> (usize, usize);

const SEARCHES: [(&str, Search); 7] = [
    ("binary(10)", binary::explore),
    ("guard, small, by hand", || guard::by_hand(guard::SMALL)),
    ("guard, small, 1 thread", || {
        guard::explore(guard::SMALL, Some(1))
    }),
    ("guard, small, all cores", || {
        guard::explore(guard::SMALL, None)
    }),
    ("guard, large, by hand", || guard::by_hand(guard::LARGE)),
    ("guard, large, 1 thread", || {
        guard::explore(guard::LARGE, Some(1))
    }),
    ("guard, large, all cores", || {
        guard::explore(guard::LARGE, None)
    }),
];

/// Only Linux tells it this way.
fn peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}

#[expect(clippy::cast_precision_loss, reason = "the counts are far below 2^52")]
fn measure(name: &str, search: Search) {
    let (wall, processor) = (Instant::now(), ProcessTime::now());
    let (states, frames) = search();
    let [wall, processor] = [wall.elapsed(), processor.elapsed()].map(|time| time.as_secs_f64());
    let [state_rate, frame_rate] = [states, frames].map(|count| count as f64 / processor / 1e6);
    let peak = peak_bytes().unwrap_or(f64::NAN);
    let (megabytes, each) = (peak / 1e6, peak / states as f64);
    println!(
        "| {name} | {states} | {frames} | {wall:.3} | {processor:.3} | {state_rate:.2} | {frame_rate:.2} | {megabytes:.0} | {each:.0} |"
    );
}

fn main() -> std::io::Result<()> {
    let filter = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    if let Some(&(name, search)) = SEARCHES.iter().find(|own| Some(own.0) == filter.as_deref()) {
        measure(name, search);
        return Ok(());
    }
    assert_eq!(
        guard::explore(8, None),
        guard::by_hand(8),
        "both must search the same machine"
    );
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!(
        "| Search | States | Frames | Wall, s | CPU, s | M states / CPU s | M frames / CPU s | Peak, MB | Bytes / state |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (name, _) in SEARCHES {
        if filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            assert!(
                Command::new(env::current_exe()?)
                    .arg(name)
                    .status()?
                    .success()
            );
        }
    }
    Ok(())
}
