//! All that a game can see of an agent, and how two such stories are compared.

use std::collections::BTreeSet;

use bt_core::prelude::*;
use bt_core::{NodeInfo, NodePath, TraceEvent};
use bt_live_tests::{diary, note};

use crate::nesting::Outermost;

/// What a line of a trace begins with.
const TRACE: &str = "trace";

/// Functions of the game's kinds, a key of one, and a nested tree with a part of it.
const PARTS: [&str; 8] = [
    "work",
    "game.work",
    "nap",
    "doze",
    "delegate",
    "dispatch",
    "Errand",
    "fetch",
];

#[derive(Default)]
pub struct Story {
    frames: Vec<Frame>,
    /// Which kinds, by key, have had which events.
    pub events: BTreeSet<(&'static str, String)>,
    pub starts: u64,
}

struct Frame {
    lines: Vec<String>,
    has_ticked: bool,
    is_traced: bool,
}

impl Story {
    /// Notes an event, unless it is one of the `depth` nodes above the random tree.
    pub fn hear(&mut self, path: NodePath<'_>, event: TraceEvent, depth: usize) {
        self.starts += u64::from(event == TraceEvent::Started);
        let ids: Vec<_> = path
            .hosts()
            .chain([path.node()])
            .skip(depth)
            .map(NodeInfo::id)
            .collect();
        if !ids.is_empty() {
            note(format!("{TRACE} {event:?} {ids:?} {}", path.node()));
            self.events.insert((path.kind(), format!("{event:?}")));
        }
    }

    pub fn end_frame(&mut self, has_ticked: bool, is_traced: bool) {
        self.frames.push(Frame {
            lines: diary(),
            has_ticked,
            is_traced,
        });
    }

    /// Asserts that it is the expected story, and returns how many of that one's ticks it left out.
    pub fn compare(&self, expected: &Self) -> usize {
        let (mut slept, mut so_far) = (0, Vec::new());
        assert_eq!(self.frames.len(), expected.frames.len());
        for (actual, expected) in self.frames.iter().zip(&expected.frames) {
            // A quiet tick has a trace too, of the conditions that it checks again.
            let counts = |line: &&String| actual.is_traced || !line.starts_with(TRACE);
            let mut lines = actual.lines.iter().filter(counts);
            for line in expected.lines.iter().filter(counts).map(Some).chain([None]) {
                let before = &so_far[so_far.len().saturating_sub(30)..];
                assert_eq!(lines.next(), line, "after {before:#?}");
                so_far.extend(line);
            }
            slept += usize::from(expected.has_ticked && !actual.has_ticked);
        }
        slept
    }
}

pub fn note_what_runs<T: Outermost>(tree: &T) {
    let path: Vec<_> = tree
        .active_path()
        .skip(T::DEPTH)
        .map(NodeInfo::id)
        .collect();
    note(format!("path {path:?}"));
}

pub fn note_parts(tree: &impl Tree) {
    // A donor knows parts that the compiled tree has no use for.
    let running = PARTS.iter().filter(|name| tree.is_doing(name) == Ok(true));
    note(format!("doing {:?}", running.collect::<Vec<_>>()));
}

/// Leaves out the names of the tree and its files, and the `depth` trees around it.
pub fn note_explanation(tree: &impl Tree, depth: usize, keys: &[&str]) {
    let text = tree.explain().to_string();
    let mut lines: Vec<_> = text
        .lines()
        .skip(1 + 2 * depth)
        .map(|line| &line[4 * depth..])
        .collect();
    // A donor has more keys, and the events of its kinds come last.
    let key = |line: &'_ str| Some(line.strip_prefix("key ")?.split_once(" =")?.0.to_owned());
    lines.retain(|line| key(line).is_none_or(|key| keys.contains(&&*key)));
    lines.sort_by_key(|line| {
        (line.starts_with("event ") || line.starts_with("key ")).then_some(*line)
    });
    for line in lines {
        // It counts even an endless loop's runs if `times` comes when it runs.
        let line = line.split_inclusive("repeat(times)").next().unwrap_or(line);
        // Which of a kind's arguments are kept depends on what was known when it was compiled.
        let is_call = line.trim_start().starts_with("game.");
        let line = line
            .split(" with ")
            .next()
            .filter(|_| is_call)
            .unwrap_or(line);
        note(line.split_once("  (").map_or(line, |(line, _)| line));
    }
}
