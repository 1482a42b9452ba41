//! Counts what each node does, from the events of traced ticks.

use std::collections::HashMap;
use std::ptr;
use std::time::{Duration, Instant};

use bt_core::__private::{DynTree, Listener as OnEvent};
use bt_core::{NodeInfo, NodePath, Status, TraceEvent};

use super::oscillation::{Oscillation, Switches};
use super::outline::Outline;
use crate::watch::listener::{Action, Listener, Subject};

/// What one node has done.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeProfile {
    /// The node. It may be one of a nested tree.
    pub node: &'static NodeInfo,
    /// How often it started.
    pub runs: u64,
    /// How often it succeeded.
    pub successes: u64,
    /// How often it failed.
    pub failures: u64,
    /// How often it was aborted.
    pub aborts: u64,
    /// The node was running for this many of the game's seconds.
    pub seconds: f64,
    /// The processor's time in it, without its children. It is an estimate that includes the cost
    /// of tracing: nodes that go on running side by side share their time. It is 0 on the web, where
    /// Rust has no clock.
    pub busy: Duration,
}

/// A [`Listener`] that counts what each node of one agent's tree does. It starts afresh when that
/// is reloaded.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::{Listener, Profile};
///
/// behavior_tree! {
///     struct Sleeper;
///     fn tick(&mut self, cx: &mut (), dt: f32) { wait(2.0) }
/// }
///
/// let (mut sleeper, mut profile) = (Sleeper::new(), Profile::new());
/// for _ in 0..8 {
///     profile.tick(&mut sleeper, &mut (), 0.5);
/// }
/// assert_eq!(profile.nodes()[0].successes, 2);
/// assert_eq!(profile.oscillations(), []);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub(crate) outline: Outline,
    /// What happened in the last tick, and what has run since, by row.
    pub(crate) events: Vec<(usize, TraceEvent)>,
    pub(crate) running: Vec<usize>,
    nodes: Vec<NodeProfile>,
    switches: Switches,
    pub(crate) clock: f64,
    slowest_tick: Duration,
}

/// A node with its event and when that came, or else with none, as a host on the way to the next.
type PathEntry = (&'static NodeInfo, Option<(TraceEvent, Duration)>);

/// `Instant::now` panics on this target.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

impl Listener for Profile {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        self.trace(subject, action, &[], on_event)
    }
}

impl Profile {
    /// A profile that has counted nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Those of [`Tree::nodes`](bt_core::Tree::nodes) in their order, and then those of the nested
    /// trees that have run.
    #[must_use]
    pub fn nodes(&self) -> &[NodeProfile] {
        &self.nodes
    }

    /// The branches that have kept aborting each other.
    #[must_use]
    pub fn oscillations(&self) -> Vec<Oscillation> {
        self.switches.oscillations(&self.outline.rows)
    }

    /// The branches that keep aborting each other just now.
    #[cfg(feature = "view")]
    pub(crate) fn ongoing(&self) -> impl Iterator<Item = Oscillation> {
        self.switches.ongoing(&self.outline.rows, self.clock)
    }

    /// The longest that a tick has taken, tracing included.
    #[must_use]
    pub fn slowest_tick(&self) -> Duration {
        self.slowest_tick
    }

    /// `forced` has the results to force, by row.
    pub(crate) fn trace(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        forced: &[(usize, Status)],
        on_event: OnEvent<'_>,
    ) -> Status {
        // What the tree slept before its first tick here is none of this profile's time.
        let slept = if self.nodes.is_empty() {
            0.0
        } else {
            action.slept
        };
        self.survey(subject.tree().__as_dyn());
        let seconds = f64::from(slept) + f64::from(action.dt.unwrap_or(0.0).max(0.0));
        self.clock += seconds;
        for &row in &self.running {
            self.nodes[row].seconds += seconds;
        }
        // Rows are found afterward, since the tick may bring another version of the tree.
        let mut entries = Vec::<PathEntry>::new();
        let began = HAS_CLOCK.then(Instant::now);
        let elapsed = || began.map_or(Duration::ZERO, |began| began.elapsed());
        let mut listen = |path: NodePath<'_>, event| {
            on_event(path, event);
            let is_it = |&&(row, _): &&(usize, Status)| self.row_of(path) == Some(row);
            if let Some(&(_, result)) = forced.iter().find(is_it) {
                path.__force(result);
            }
            entries.extend(path.hosts().map(|host| (host, None)));
            entries.push((path.node(), Some((event, elapsed()))));
        };
        let status = subject.act(action, &mut listen);
        let ended = elapsed();
        self.survey(subject.tree().__as_dyn());
        self.count(&entries, ended);
        self.note_switches();
        status
    }

    fn row_of(&self, path: NodePath<'_>) -> Option<usize> {
        let mut nodes = path.hosts().chain([path.node()]);
        nodes.try_fold(None, |host, node| self.outline.find(host, node).map(Some))?
    }

    fn survey(&mut self, tree: &dyn DynTree) {
        if !ptr::eq(self.outline.top, tree.table()) {
            *self = Self::default();
            self.outline = Outline::new(tree.table());
        }
        self.running.clear();
        self.outline.list_running(tree, None, &mut self.running);
        self.add_new_rows();
    }

    fn add_new_rows(&mut self) {
        let new = &self.outline.rows[self.nodes.len()..];
        self.nodes.extend(new.iter().map(|row| NodeProfile {
            node: row.node,
            runs: 0,
            successes: 0,
            failures: 0,
            aborts: 0,
            seconds: 0.0,
            busy: Duration::ZERO,
        }));
    }

    fn count(&mut self, entries: &[PathEntry], ended: Duration) {
        self.events.clear();
        let mut since = Duration::ZERO;
        for path in entries.split_inclusive(|(_, event)| event.is_some()) {
            let within =
                |host, &(node, _): &PathEntry| self.outline.find_or_add(host, node).map(Some);
            let row = path.iter().try_fold(None, within).flatten();
            let (Some(row), Some(&(_, Some((event, time))))) = (row, path.last()) else {
                continue;
            };
            self.add_new_rows();
            let worker = match (event, self.events.last()) {
                (TraceEvent::Started, Some(&(last, TraceEvent::Started))) => last,
                (TraceEvent::Started, _) => self.outline.rows[row].parent.unwrap_or(row),
                _ => row,
            };
            self.nodes[worker].busy += time.saturating_sub(std::mem::replace(&mut since, time));
            let node = &mut self.nodes[row];
            *match event {
                TraceEvent::Started => &mut node.runs,
                TraceEvent::Succeeded => &mut node.successes,
                TraceEvent::Failed => &mut node.failures,
                _ => &mut node.aborts,
            } += 1;
            self.events.push((row, event));
        }
        let has_child = |pair: &[usize]| self.outline.rows[pair[1]].parent == Some(pair[0]);
        let tips = self.running.windows(2).filter(|pair| !has_child(pair));
        let tips: Vec<_> = tips
            .map(|pair| &pair[0])
            .chain(self.running.last())
            .collect();
        for &&tip in &tips {
            self.nodes[tip].busy +=
                ended.saturating_sub(since) / u32::try_from(tips.len()).unwrap_or(1);
        }
        self.slowest_tick = self.slowest_tick.max(ended);
    }

    /// A branch has lost if something in it was aborted, and a sibling has started and runs.
    fn note_switches(&mut self) {
        let rows = &self.outline.rows;
        let having = |wanted| {
            self.events
                .iter()
                .filter(move |event| event.1 == wanted)
                .map(|event| event.0)
        };
        if having(TraceEvent::Aborted).next().is_none() {
            return;
        }
        let runners = self.running.iter().map(|&row| (rows[row].parent, row));
        let mut runners: HashMap<_, _> = runners.collect();
        let started: Vec<_> = having(TraceEvent::Started).collect();
        for aborted in having(TraceEvent::Aborted) {
            let mut branch = std::iter::successors(Some(aborted), |&row| rows[row].parent);
            let fork = branch.find_map(|row| Some((row, runners.remove(&rows[row].parent)?)));
            if let Some((loser, winner)) =
                fork.filter(|pair| pair.0 != pair.1 && started.contains(&pair.1))
            {
                self.switches.note(loser, winner, self.clock);
            }
        }
    }
}
