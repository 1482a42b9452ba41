//! Finds loops of frames in which branches take over from each other while the choices stay the same.
//!
//! Such a loop lies within one strongly connected component. If the component's frames give two
//! answers to some choice, it is searched again with each of them held, until none is left to hold.

use std::collections::VecDeque;
use std::fmt;
use std::hash::Hash;

use bt_core::NodeInfo;
use foldhash::{HashMap, HashSet};

use crate::Counterexample;
use crate::graph::{Components, Graph, Label, Set, StateId, id};
use crate::report::Located;
use crate::switch::Switch;

/// Children of one node that can abort each other forever while the choices stay the same.
#[derive(Debug)]
pub struct Oscillation<'a> {
    pub(crate) branches: Vec<&'static NodeInfo>,
    pub(crate) run: Counterexample<'a>,
    pub(crate) frames_before_loop: usize,
}

impl<'a> Oscillation<'a> {
    /// The tops of the branches, from left to right. They are two, unless more take turns in a ring.
    #[must_use]
    pub fn branches(&self) -> &[&'static NodeInfo] {
        &self.branches
    }

    /// A shortest run to the loop, and one round of the loop.
    #[must_use]
    pub fn run(&self) -> &Counterexample<'a> {
        &self.run
    }

    /// How many of that run's frames lead to the loop.
    #[must_use]
    pub fn frames_before_loop(&self) -> usize {
        self.frames_before_loop
    }
}

impl fmt::Display for Oscillation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.branches.iter().map(|node| Located(node).to_string());
        let names = names.collect::<Vec<_>>().join(" and ");
        write!(f, "{names} can abort each other forever:\n{}", self.run)
    }
}

/// A loop from a state back to it.
pub(crate) struct Loop {
    pub branches: Vec<&'static NodeInfo>,
    pub start: StateId,
    pub labels: Vec<usize>,
}

/// The answers that are held, each with its site.
type Held = Vec<(u32, u32)>;

fn agrees(label: &Label, held: &Held) -> bool {
    let is_held_otherwise = |&(site, value)| held.iter().any(|own| own.0 == site && own.1 != value);
    !label.choices.iter().any(is_held_otherwise)
}

/// Finds the earliest loop for each set of branches.
pub(crate) fn find(graph: &Graph) -> Vec<Loop> {
    let (labels, mut loops) = (graph.labels(), Vec::new());
    if on_rings(labels.iter()).is_empty() {
        return loops;
    }
    let mut components = Components::new(graph);
    let mut is_inside = vec![false; labels.len()];
    let all: Vec<_> = (0..id(graph.states())).collect();
    let mut open = vec![(all, vec![Held::new()])];
    while let Some((states, untried)) = open.last_mut() {
        let Some(held) = untried.pop() else {
            open.pop();
            continue;
        };
        let is_allowed = |label| agrees(&labels[label], &held);
        let mut split = Vec::new();
        components.each(states.iter().copied(), is_allowed, |component, contains| {
            let mut inside = Vec::new();
            for (target, label) in component.iter().flat_map(|&state| graph.edges(state)) {
                if !is_inside[label] && is_allowed(label) && contains(target) {
                    is_inside[label] = true;
                    inside.push(label);
                }
            }
            inside.sort_unstable();
            for &label in &inside {
                is_inside[label] = false;
            }
            let inside = inside.iter().map(|&label| &labels[label]);
            let switches = on_rings(inside.clone());
            if switches.is_empty() {
                return;
            }
            if let Some(mut further) = further_holds(inside.clone(), &held) {
                // Most holds leave no ring among the labels, which saves a pass over the states.
                further.retain(|held| {
                    !on_rings(inside.clone().filter(|label| agrees(label, held))).is_empty()
                });
                split.push((component.to_vec(), further));
            } else {
                let edges = |state| {
                    let edges = graph.edges(state);
                    edges.filter(|&(target, label)| is_allowed(label) && contains(target))
                };
                let start = component.iter().copied().min().unwrap_or_default();
                add_loops(&mut loops, labels, &switches, start, edges);
            }
        });
        open.extend(split);
    }
    loops.sort_by_key(|found| found.start);
    loops
}

/// The switches of some frames that may be part of a ring. It is empty only if they form none.
fn on_rings<'a>(labels: impl Iterator<Item = &'a Label>) -> Set<Switch> {
    let mut switches: Set<_> = labels.flat_map(|label| &label.switches).copied().collect();
    while !switches.is_empty() {
        let winners: HashSet<_> = switches.iter().map(|switch| switch.winner).collect();
        let before = switches.len();
        switches.retain(|switch| winners.contains(&switch.loser));
        if switches.len() == before {
            break;
        }
    }
    switches
}

/// The ways to hold one more choice, if the frames give it several answers.
fn further_holds<'a>(labels: impl Iterator<Item = &'a Label>, held: &Held) -> Option<Vec<Held>> {
    let mut choices: Vec<_> = labels.flat_map(|label| &label.choices).copied().collect();
    choices.sort_unstable();
    choices.dedup();
    let mut by_site = choices.chunk_by(|one, other| one.0 == other.0);
    let answers = by_site.find(|answers| answers.len() > 1)?.iter().rev();
    Some(answers.map(|&more| [held, &[more][..]].concat()).collect())
}

fn add_loops<E: Iterator<Item = (StateId, usize)>>(
    loops: &mut Vec<Loop>,
    labels: &Set<Label>,
    switches: &Set<Switch>,
    start: StateId,
    edges: impl Fn(StateId) -> E,
) {
    for first in switches {
        let onward = |branch| {
            let lost = switches.iter().filter(move |switch| switch.loser == branch);
            lost.map(|switch| (switch.winner, switch))
        };
        let Some(back) = shortest_path(first.winner, onward, |branch, _| branch == first.loser)
        else {
            continue;
        };
        let mut ring: Vec<_> = back.into_iter().map(|(_, switch)| switch).collect();
        ring.push(first);
        let mut branches: Vec<_> = ring.iter().map(|switch| switch.loser.node).collect();
        branches.sort_by_key(|node| node.id());
        if (loops.iter()).any(|known| known.branches == branches && known.start <= start) {
            continue;
        }

        let (mut state, mut round) = (start, Vec::new());
        while !ring.is_empty() || state != start {
            let is_wanted = |target, label: usize| match ring.as_slice() {
                [] => target == start,
                _ => ring.iter().any(|own| labels[label].switches.contains(own)),
            };
            let path = shortest_path(state, &edges, is_wanted);
            for (target, label) in path.expect("a component reaches all of its frames") {
                ring.retain(|own| !labels[label].switches.contains(own));
                round.push(label);
                state = target;
            }
        }
        loops.retain(|known| known.branches != branches);
        loops.push(Loop {
            branches,
            start,
            labels: round,
        });
    }
}

/// The fewest edges that end with a wanted one, each with its target.
fn shortest_path<V: Copy + Eq + Hash, L: Copy, E: Iterator<Item = (V, L)>>(
    start: V,
    edges: impl Fn(V) -> E,
    is_wanted: impl Fn(V, L) -> bool,
) -> Option<Vec<(V, L)>> {
    let mut reached_by = HashMap::<V, (V, L)>::default();
    let mut queue = VecDeque::from([start]);
    while let Some(mut source) = queue.pop_front() {
        for (target, label) in edges(source) {
            if is_wanted(target, label) {
                let mut path = vec![(target, label)];
                while let Some(&(before, label)) = reached_by.get(&source) {
                    path.push((source, label));
                    source = before;
                }
                path.reverse();
                return Some(path);
            }
            if target != start && !reached_by.contains_key(&target) {
                reached_by.insert(target, (source, label));
                queue.push_back(target);
            }
        }
    }
    None
}
