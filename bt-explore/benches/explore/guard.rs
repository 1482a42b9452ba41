//! A small tree with many states: a guard with three cooldowns and three free inputs.

use std::collections::VecDeque;

use bt_core::prelude::*;
use bt_explore::Explorer;
use foldhash::HashSet;
use serde::Serialize;

/// Each cooldown lasts this many frames.
pub const SMALL: u8 = 64;
pub const LARGE: u8 = 138;

const DT: f32 = 0.25;

behavior_tree! {
    #[derive(Clone, Serialize)]
    struct Guard { #[arg] rest: f32 }

    fn tick(&mut self, inputs: &mut [bool; 3], dt: f32) {
        reactive_selector {
            reactive_sequence { inputs[0], #[name("heal")] cooldown(self.rest) { wait(0.5) } },
            reactive_sequence { inputs[1], #[name("fight")] cooldown(self.rest) { wait(0.5) } },
            reactive_sequence { inputs[2], #[name("search")] cooldown(self.rest) { wait(0.75) } },
            #[name("patrol")]
            wait(1.0),
        }
    }
}

/// This also finds the nodes that never start, and looks for dead ends and oscillation.
pub fn explore(rest: u8, threads: Option<usize>) -> (usize, usize) {
    let nodes = Guard::new(0.0).nodes();
    let patrol = nodes
        .iter()
        .position(|node| node.name() == Some("patrol"))
        .unwrap();
    let mut explorer = Explorer::new(Guard::new(f32::from(rest) * DT), (), |guard, (), choice| {
        let _ = guard.tick(&mut [choice.flag(), choice.flag(), choice.flag()], DT);
    })
    .always("rests", |guard, ()| guard.rest > 0.0)
    .can_always_reach("patrol", move |guard, ()| guard.is_running(patrol))
    .limit(20_000_000)
    .on_progress(|_| {});
    if let Some(threads) = threads {
        explorer = explorer.threads(threads);
    }
    let report = explorer.run();
    report.assert_ok();
    (report.states(), report.frames())
}

/// This is the same guard, with its times in frames.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Machine {
    branch: Option<u8>,
    left: u8,
    cooldowns: [u8; 3],
}

impl Machine {
    fn tick(mut self, inputs: u8, rest: u8) -> Self {
        self.cooldowns = self.cooldowns.map(|left| left.saturating_sub(1));
        let is_open =
            |&branch: &u8| inputs >> branch & 1 == 1 && self.cooldowns[usize::from(branch)] == 0;
        let branch = (0..3).find(is_open).unwrap_or(3);
        if self.branch != Some(branch) {
            (self.branch, self.left) = (Some(branch), [2, 2, 3, 4][usize::from(branch)]);
        }
        self.left -= 1;
        if self.left == 0 {
            self.branch = None;
            if let Some(cooldown) = self.cooldowns.get_mut(usize::from(branch)) {
                *cooldown = rest;
            }
        }
        self
    }
}

/// This only counts the states.
pub fn by_hand(rest: u8) -> (usize, usize) {
    let mut seen = HashSet::from_iter([Machine::default()]);
    let (mut queue, mut frames) = (VecDeque::from([Machine::default()]), 0);
    while let Some(machine) = queue.pop_front() {
        for next in (0..8).map(|inputs| machine.tick(inputs, rest)) {
            frames += 1;
            if seen.insert(next) {
                queue.push_back(next);
            }
        }
    }
    (seen.len(), frames)
}
