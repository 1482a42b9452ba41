//! Plays an agent before a patch and after it, and writes down what the game sees.

use bt_core::prelude::*;
use bt_core::{AnyTree, Quiet, Trace, TraceEvent};
use bt_live_tests::{Npc, diary, note};
use fastrand::Rng;
use serde::Serialize;

const DT: f32 = 0.25;

/// Any form of a tree behind one type, so that the rest is compiled only once.
pub trait Agent: AnyTree<Npc> {
    /// Ticks, and returns the events of its own nodes.
    fn step(&mut self, npc: &mut Npc) -> Vec<(usize, TraceEvent)>;
    fn may_skip_a_tick(&self) -> bool;
    fn save(&self) -> String;
}

pub type Boxed = Box<dyn Agent>;

impl<T: AnyTree<Npc> + Trace<Npc> + Quiet + Serialize> Agent for T {
    fn step(&mut self, npc: &mut Npc) -> Vec<(usize, TraceEvent)> {
        let mut events = Vec::new();
        let listener: &mut dyn FnMut(bt_core::NodePath<'_>, TraceEvent) = &mut |path, event| {
            note(format!("{event:?} {} {}", path.node().id(), path.node()));
            events.extend(
                path.hosts()
                    .next()
                    .is_none()
                    .then_some((path.node().id(), event)),
            );
        };
        let status = self.tick_traced(npc, DT, listener);
        note(format!("{status:?}"));
        events
    }

    fn may_skip_a_tick(&self) -> bool {
        self.quiet_for() > 0.3
    }

    fn save(&self) -> String {
        serde_json::to_string(self).unwrap()
    }
}

pub fn running(agent: &dyn Agent) -> Vec<usize> {
    (0..agent.nodes().len())
        .filter(|&id| agent.is_running(id))
        .collect()
}

/// All but the agent.
#[derive(Clone)]
pub struct Game {
    npc: Npc,
    rng: Rng,
    open_tasks: usize,
}

/// What follows a patch.
pub struct Story {
    /// The nodes that run before the first tick.
    pub running: Vec<usize>,
    pub kept_tasks: usize,
    pub first_events: Vec<(usize, TraceEvent)>,
    /// How many tasks ran at the patch.
    pub open_tasks: usize,
    /// What has ended before any other work.
    pub ends: Vec<String>,
    pub lines: Vec<String>,
}

fn count(lines: &[String], words: &[&str]) -> usize {
    let has_word = |line: &&String| words.contains(&line.split(' ').next().unwrap());
    lines.iter().filter(has_word).count()
}

impl Game {
    pub fn played(agent: &mut dyn Agent, seed: u64, ticks: u8) -> Self {
        let mut game = Self {
            npc: Npc::new(seed),
            rng: Rng::with_seed(!seed),
            open_tasks: 0,
        };
        _ = diary();
        for _ in 0..ticks {
            agent.step(&mut game.npc);
            game.meddle(agent);
        }
        let lines = diary();
        game.open_tasks = count(&lines, &["start"]) - count(&lines, &["end", "abort"]);
        game
    }

    fn meddle(&mut self, agent: &mut dyn Agent) {
        let (number, flag) = (Value::Number(self.rng.u8(..4).into()), self.rng.bool());
        match (self.rng.u8(..10), self.npc.tickets.last()) {
            (0, _) => _ = agent.send_event_with("Hit", number),
            (1, _) => _ = agent.set_key("heat", number),
            (2, _) => _ = agent.set_key("alert", Value::Flag(flag)),
            (3, Some(&ticket)) => _ = agent.complete(ticket, flag),
            _ => {}
        }
    }

    /// Plays on with an agent, and aborts it at last.
    pub fn go_on(&self, mut agent: Boxed) -> Story {
        let (mut game, before) = (self.clone(), running(&*agent));
        let may_sleep = agent.may_skip_a_tick();
        _ = diary();
        let first_events = agent.step(&mut game.npc);
        let mut ends = diary();
        let is_idle =
            running(&*agent) == before && count(&ends, &["start", "abort", "stop", "cancel"]) == 0;
        assert!(
            is_idle || !may_sleep,
            "it would have slept through {ends:#?}"
        );
        let is_end = |line: &String| {
            count(
                std::slice::from_ref(line),
                &["abort", "latest_move", "stop", "cancel"],
            ) > 0
        };
        let mut lines = ends.split_off(ends.iter().take_while(|line| is_end(line)).count());
        for _ in 0..6 {
            note(format!("running {:?}", running(&*agent)));
            game.meddle(&mut *agent);
            agent.step(&mut game.npc);
        }
        agent.end(&mut game.npc, true);
        lines.extend(diary());
        Story {
            running: before,
            kept_tasks: 0,
            first_events,
            open_tasks: self.open_tasks,
            ends,
            lines,
        }
    }
}

impl Story {
    #[track_caller]
    pub fn assert_same(&self, expected: &Self, form: &str) {
        let same = self
            .lines
            .iter()
            .zip(&expected.lines)
            .take_while(|(own, other)| own == other)
            .count();
        let (before, next) = (
            &self.lines[same.saturating_sub(12)..same],
            self.lines.get(same),
        );
        assert_eq!(
            next,
            expected.lines.get(same),
            "{form} differs at line {same}, after {before:#?}"
        );
    }

    /// `unended` is how many tasks, moves and tickets the report says get no `end`.
    #[track_caller]
    pub fn assert_tasks_end(&self, kept: usize, unended: u16) {
        let (first, unended) = (count(&self.ends, &["abort"]), usize::from(unended));
        assert!(
            first + kept + unended >= self.open_tasks,
            "a lost task has not ended first: {:?}",
            self.ends
        );
        let starts = self.open_tasks + count(&self.lines, &["start"]);
        let ends = first + count(&self.lines, &["end", "abort"]);
        assert!(
            (ends..=ends + unended).contains(&starts),
            "{starts} starts have {ends} ends"
        );
    }
}
