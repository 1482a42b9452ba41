//! Tells from a tick's events which branch took over from which.

use std::hash::{Hash, Hasher};
use std::ptr;

use bt_core::__private::{DynTree, Reading};
use bt_core::{NodeInfo, NodePath, TraceEvent};

/// A node that equals only itself, and not its like in another tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    /// This tells apart the trees of one state.
    pub agent: usize,
    pub node: &'static NodeInfo,
}

impl PartialEq for Branch {
    fn eq(&self, other: &Self) -> bool {
        self.agent == other.agent && ptr::eq(self.node, other.node)
    }
}

impl Eq for Branch {}

impl Hash for Branch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.agent, ptr::from_ref(self.node)).hash(state);
    }
}

/// The loser was interrupted, and its sibling the winner has started and runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Switch {
    pub loser: Branch,
    pub winner: Branch,
}

/// What the nodes of one tree did in one tick.
#[derive(Default)]
pub(crate) struct TickLog {
    pub started: Vec<usize>,
    pub aborted: Vec<usize>,
    /// Something was aborted in the trees that these nodes run.
    pub hosts: Vec<usize>,
}

/// The children of such a node run side by side, and none takes over from another.
fn forks(node: &NodeInfo) -> bool {
    matches!(node.kind(), "parallel" | "race" | "quorum")
}

fn children(table: &[NodeInfo], parent: usize) -> impl Iterator<Item = usize> {
    (parent..table.len()).filter(move |&node| table[node].parent() == Some(parent))
}

impl TickLog {
    /// A nested tree has a log of its own too.
    #[inline]
    pub fn note(&mut self, path: NodePath<'_>, event: TraceEvent) {
        match (event, path.__parts()) {
            (TraceEvent::Started, (node, None)) => self.started.push(node.id()),
            (TraceEvent::Aborted, (node, None)) => self.aborted.push(node.id()),
            (TraceEvent::Aborted, (host, Some(_))) => self.hosts.push(host.id()),
            _ => {}
        }
    }

    pub fn clear(&mut self) {
        self.started.clear();
        self.aborted.clear();
        self.hosts.clear();
    }

    /// The tops of the branches that a condition, a score or a priority has aborted. An abort by a
    /// `timeout`, a fork or a `goto` is how their runs are meant to end.
    pub fn interrupted(&self, table: &[NodeInfo]) -> Vec<usize> {
        let is_interrupted = |&node: &usize| {
            table[node].parent().is_some_and(|cause| {
                let is_planned =
                    forks(&table[cause]) || matches!(table[cause].kind(), "timeout" | "states");
                !is_planned && !self.aborted.contains(&cause)
            })
        };
        self.aborted
            .iter()
            .copied()
            .filter(is_interrupted)
            .collect()
    }

    pub fn each_switch(
        &self,
        tree: &dyn DynTree,
        interrupted: &[usize],
        mut visit: impl FnMut([usize; 2]),
    ) {
        let table = tree.table();
        // A state that is left in the tick in which it starts has lost to the next.
        for &loser in &self.aborted {
            if let Some(parent) = table[loser].parent()
                && table[parent].kind() == "states"
                && self.started.contains(&loser)
                && let Some(Reading::InState(next)) = tree.reading(parent)
                && let Some(winner) = children(table, parent).nth(next.into())
                && winner != loser
            {
                visit([loser, winner]);
            }
        }
        if interrupted.is_empty() {
            return;
        }
        for &winner in self.started.iter().filter(|&&node| tree.runs(node)) {
            let Some(parent) = table[winner]
                .parent()
                .filter(|&parent| !forks(&table[parent]))
            else {
                continue;
            };
            let loser = interrupted.iter().find_map(|&top| {
                std::iter::successors(Some(top), |&node| table[node].parent())
                    .find(|&node| node != winner && table[node].parent() == Some(parent))
            });
            if let Some(loser) = loser {
                visit([loser, winner]);
            }
        }
    }
}
