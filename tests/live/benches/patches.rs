//! How the time to patch a running mod grows with its size. A ratio near 10 is linear.

use std::time::{Duration, Instant};

use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use bt_live_tests::editing::file;
use serde::{Deserialize, Serialize};

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    #[tree(mods)]
    struct Host;

    fn tick(&mut self, cx: &mut (), dt: f32) { wait(1.0) }
}

const SAMPLES: usize = 3;

/// Each is a branch of three nodes, in which `#` stands for its index.
const BRANCHES: [(&str, &str); 4] = [
    ("distinct nodes", " sequence\n  bb.clear k#\n  wait 9\n"),
    ("twins", " sequence\n  bb.clear k\n  wait 9\n"),
    ("distinct `once`s", " once\n  invert\n   bb.flag k#\n"),
    ("twin `once`s", " once\n  invert\n   bb.flag k\n"),
];

fn main() {
    for (name, branch) in BRANCHES {
        let [small, large] = [1000, 10_000].map(|nodes| times(branch, nodes));
        for (index, step) in ["read the mod", "load a save", "reload"].iter().enumerate() {
            let (small, large) = (small[index], large[index]);
            let ratio = large.div_duration_f64(small);
            println!(
                "{name:17} {step:13} {small:>8.1?} at 1,000 nodes, {large:>8.1?} at 10,000: {ratio:.1}x"
            );
        }
    }
}

/// The best times to read the patched mod, to load a save into it, and for an agent to go over to it.
fn times(branch: &str, nodes: usize) -> [Duration; 3] {
    let branches = (0..(nodes - 4) / 3).map(|index| branch.replace('#', &index.to_string()));
    let branches: String = branches.collect();
    let text = |first: &str| file(&format!("parallel\n{first}{branches} idle")).into_bytes();
    let (shipped, patched) = (text(""), text(" bb.clear new\n"));
    let wide = Mod::<Host>::load("Wide.tbt", |_| Ok(shipped.clone())).unwrap();
    let mut agents = [(); SAMPLES].map(|()| wide.spawn(Host::new()));
    for agent in &mut agents {
        agent.tick(&mut (), 0.1);
    }
    let save = serde_json::to_string(&agents[0]).unwrap();
    let read = time(|| wide.reload(|_| Ok(patched.clone())).unwrap());
    let load = || {
        let loaded: Reloading<Host> = serde_json::from_str(&save).unwrap();
        assert_eq!(loaded.lost_on_load().to_string(), "nothing is lost");
    };
    let loads = [(); SAMPLES].map(|()| time(load));
    let reloads = agents.map(|mut agent| time(|| _ = agent.tick(&mut (), 0.1)));
    [&[read][..], &loads, &reloads].map(|times| *times.iter().min().unwrap())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
