//! Compares the explorer with plain searches, on random trees that are loaded as mods.
//!
//! The first search tries every run up to some length, and takes no two states for one. The second
//! tells states apart by what `explain` says, and decides each question straight from its definition.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use bt_core::prelude::*;
use bt_core::{NodeInfo, Trace, TraceEvent};
use bt_explore::Explorer;
use bt_live::{Mod, Reloading};
use fastrand::Rng;
use serde::Serialize;

use crate::frames;

const TREES: u64 = 150;
const LONGEST_RUN: usize = 6;
const DT: f32 = 0.25;

behavior_tree! {
    #[derive(Clone, Serialize)]
    #[tree(mods)]
    struct Host { #[key] input: bool, #[key] p: bool, #[key] q: bool }

    fn tick(&mut self, cx: &mut (), dt: f32) { true }
}

type Agent = Reloading<Host>;

const COMPOSITES: &[&str] = &[
    "sequence",
    "selector",
    "reactive.sequence",
    "reactive.selector",
    "reactive.selector",
    "parallel",
    "race",
    "round.robin",
];
const DECORATORS: &[&str] = &[
    "invert",
    "succeed",
    "repeat",
    "repeat 2",
    "retry 2",
    "cooldown 0.75",
    "cooldown.on end 0.5 gun",
    "throttle 0.5",
    "timeout 0.5",
    "once",
    "uninterruptible",
];
const CONDITIONS: &[&str] = &["bb.flag input", "bb.flag input", "bb.flag p", "bb.flag q"];
const ACTIONS: &[&str] = &[
    "bb.set p true",
    "bb.set p false",
    "bb.set q true",
    "bb.set q false",
    "wait 0.5",
    "wait 0.75",
    "idle",
];

struct Writer {
    rng: Rng,
    text: String,
    nodes: usize,
}

impl Writer {
    fn node(&mut self, parent: usize, kinds: &[&str]) -> usize {
        self.nodes += 1;
        let (id, kind) = (self.nodes, self.rng.choice(kinds).unwrap());
        let (key, settings) = kind.split_once(' ').unwrap_or((kind, ""));
        writeln!(
            self.text,
            "node {id} {key} {id} 0 {settings}\nlink {parent} {id}"
        )
        .unwrap();
        id
    }

    fn branch(&mut self, parent: usize, depth: u32) {
        let (id, children) = match self.rng.u32(..if depth == 0 { 3 } else { 10 }) {
            0 => (self.node(parent, CONDITIONS), 0),
            1 | 2 => (self.node(parent, ACTIONS), 0),
            3..=5 => (self.node(parent, DECORATORS), 1),
            6 => {
                let pause = self.node(parent, &["pause.while"]);
                self.node(pause, CONDITIONS);
                (pause, 1)
            }
            _ => (self.node(parent, COMPOSITES), self.rng.u32(2..=3)),
        };
        for _ in 0..children {
            self.branch(id, depth - 1);
        }
    }

    /// Guarded branches that write keys and then last are the ones that can oscillate.
    fn priorities(&mut self) {
        let top = self.node(1, &["reactive.selector"]);
        for is_guarded in [true, true, false] {
            let guarded = self.node(top, &["reactive.sequence"]);
            if is_guarded {
                self.node(guarded, CONDITIONS);
            }
            let steps = self.node(guarded, &["sequence"]);
            self.node(steps, &ACTIONS[..4]);
            self.branch(steps, 1);
            self.node(steps, &ACTIONS[4..]);
        }
    }
}

fn random_tree(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: "node 1 root 0 0\n".to_owned(),
        nodes: 1,
    };
    if seed.is_multiple_of(2) {
        writer.priorities();
    } else {
        let top = writer.node(1, COMPOSITES);
        (0..3).for_each(|_| writer.branch(top, 2));
    }
    writer.text
}

fn both_are_set(agent: &Agent) -> bool {
    agent.p && agent.q
}

fn is_reset(agent: &Agent) -> bool {
    !agent.p
}

fn shortest_of_all_runs(agent: &Agent, frames_left: usize) -> Option<usize> {
    if both_are_set(agent) {
        return Some(0);
    }
    let after = |input| {
        let mut next = agent.clone();
        next.input = input;
        let _ = next.tick(&mut (), DT);
        shortest_of_all_runs(&next, frames_left - 1)
    };
    (frames_left > 0)
        .then(|| [false, true].into_iter().filter_map(after).min())?
        .map(|frames| frames + 1)
}

/// A frame has its target, and the losers and winners of its switches.
type Edge = (usize, Vec<(usize, usize)>);

#[derive(Default)]
struct PlainGraph {
    states: Vec<(Agent, usize)>,
    /// Each state has a frame for each input.
    edges: Vec<[Edge; 2]>,
    started: BTreeSet<usize>,
}

fn is_within(nodes: &[NodeInfo], node: usize, top: usize) -> bool {
    node == top
        || nodes[node]
            .parent()
            .is_some_and(|parent| is_within(nodes, parent, top))
}

impl PlainGraph {
    fn of(agent: Agent) -> Self {
        let nodes = agent.nodes();
        let mut ids = HashMap::from([(agent.explain().to_string(), 0)]);
        let mut graph = Self::default();
        graph.states.push((agent, 0));
        while let Some((source, depth)) = graph.states.get(graph.edges.len()).cloned() {
            let edges = [false, true].map(|input| {
                let (mut next, mut events) = (source.clone(), Vec::new());
                next.input = input;
                let _ =
                    next.tick_traced(&mut (), DT, |node, event| events.push((node.id(), event)));
                let having = |wanted| {
                    events
                        .iter()
                        .filter(move |own| own.1 == wanted)
                        .map(|own| own.0)
                };
                graph.started.extend(having(TraceEvent::Started));
                let is_interrupted = |node: usize| {
                    let cause = nodes[node].parent().unwrap();
                    having(TraceEvent::Aborted).all(|other| other != cause)
                        && nodes[cause].kind().starts_with("reactive.")
                };
                let mut switches = Vec::new();
                for winner in
                    having(TraceEvent::Started).filter(|&node| node > 0 && next.is_running(node))
                {
                    let parent = nodes[winner].parent().unwrap();
                    let siblings = (0..nodes.len())
                        .filter(|&id| id != winner && nodes[id].parent() == Some(parent));
                    let losers = siblings.filter(|&top| {
                        having(TraceEvent::Aborted)
                            .any(|node| is_within(nodes, node, top) && is_interrupted(node))
                    });
                    if !["parallel", "race"].contains(&nodes[parent].kind()) {
                        switches.extend(losers.map(|loser| (loser, winner)));
                    }
                }
                let target = *ids
                    .entry(next.explain().to_string())
                    .or_insert(graph.states.len());
                if target == graph.states.len() {
                    graph.states.push((next, depth + 1));
                }
                (target, switches)
            });
            graph.edges.push(edges);
        }
        graph
    }

    fn reached_from(&self, start: usize, inputs: &[usize]) -> BTreeSet<usize> {
        let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(state) = open.pop() {
            let targets = inputs.iter().map(|&input| self.edges[state][input].0);
            open.extend(targets.filter(|&target| reached.insert(target)));
        }
        reached
    }

    fn least_depth(&self, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.states.len())
            .filter(|&state| is_wanted(state))
            .map(|state| self.states[state].1)
            .min()
    }

    /// Whether a steady input leads from a state back to it, through switches that form a ring.
    fn oscillates(&self, state: usize, input: usize) -> bool {
        let round = self.reached_from(self.edges[state][input].0, &[input]);
        let mut beats: BTreeSet<_> = round
            .iter()
            .flat_map(|&own| self.edges[own][input].1.clone())
            .collect();
        for _ in 0..3 {
            let chains = beats
                .iter()
                .flat_map(|one| beats.iter().map(move |other| (one, other)));
            let longer: Vec<_> = chains
                .filter(|(one, other)| one.1 == other.0)
                .map(|(one, other)| (one.0, other.1))
                .collect();
            beats.extend(longer);
        }
        round.contains(&state) && beats.iter().any(|(loser, winner)| loser == winner)
    }
}

#[test]
fn random_trees_get_the_verdicts_of_plain_searches() {
    let mut faults = [0; 4];
    for seed in 0..TREES {
        let text = random_tree(seed);
        let loaded = Mod::<Host>::load("Random.tbt", |_| Ok(text.clone().into())).unwrap();
        let agent = loaded.spawn(Host::new());
        let report = Explorer::new(agent.clone(), (), |agent, cx, choice| {
            agent.input = choice.flag();
            let _ = agent.tick(cx, DT);
        })
        .always("not both", |agent, ()| !both_are_set(agent))
        .can_always_reach("reset", |agent, ()| is_reset(agent))
        .limit(5_000)
        .run();
        let about = format!("seed {seed}\n{text}\n{report}");
        assert!(report.is_complete(), "{about}");

        let broken = frames(&report, "not both");
        assert_eq!(
            broken.filter(|&frames| frames <= LONGEST_RUN),
            shortest_of_all_runs(&agent, LONGEST_RUN),
            "{about}"
        );

        let plain = PlainGraph::of(agent.clone());
        // The explorer also tells apart some states that `explain` does not.
        assert!(report.states() >= plain.states.len(), "{about}");
        assert_eq!(
            broken,
            plain.least_depth(|state| both_are_set(&plain.states[state].0)),
            "{about}"
        );
        let is_dead_end = |state| {
            !plain
                .reached_from(state, &[0, 1])
                .iter()
                .any(|&own| is_reset(&plain.states[own].0))
        };
        assert_eq!(
            frames(&report, "reset"),
            plain.least_depth(is_dead_end),
            "{about}"
        );
        let unstarted: Vec<_> = (0..agent.nodes().len())
            .filter(|id| !plain.started.contains(id))
            .collect();
        assert_eq!(
            report
                .never_started()
                .iter()
                .map(|node| node.id())
                .collect::<Vec<_>>(),
            unstarted,
            "{about}"
        );
        let first_loop = report
            .oscillations()
            .first()
            .map(bt_explore::Oscillation::frames_before_loop);
        assert_eq!(
            first_loop,
            plain.least_depth(|state| plain.oscillates(state, 0) || plain.oscillates(state, 1)),
            "{about}"
        );

        let has = [
            broken.is_some(),
            frames(&report, "reset").is_some(),
            !unstarted.is_empty(),
            first_loop.is_some(),
        ];
        for (count, has) in faults.iter_mut().zip(has) {
            *count += u64::from(has);
        }
    }
    assert!(
        faults.iter().all(|count| (5..TREES - 5).contains(count)),
        "each verdict goes both ways: {faults:?}"
    );
}
