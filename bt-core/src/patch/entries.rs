//! Lists a run.

use super::identity::{Identity, Keys, NodeKey, Shape};
use super::node_set::NodeSet;
use super::run::{Run, Stage};
use crate::machine::{Packed, StateSort};
use crate::{NodeInfo, Status};

/// How many running nodes beneath a child help to tell it from its siblings.
const WITNESSES: usize = 3;

/// What a node has to do with a run. Saves hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Running = 0,
    Starting = 1,
    Succeeded = 2,
    Failed = 3,
    /// It is a guard that its selector rechecks while a later child runs.
    Watching = 4,
    /// Its turn is yet to come, in an order that its parent keeps.
    Queued = 5,
    /// It has had its turn in such an order.
    Tried = 6,
    /// It is a task that has yet to get its `end`, from a node that is gone.
    Lost = 7,
}

impl Standing {
    pub const ALL: [Self; 8] = [
        Self::Running,
        Self::Starting,
        Self::Succeeded,
        Self::Failed,
        Self::Watching,
        Self::Queued,
        Self::Tried,
        Self::Lost,
    ];

    /// Whether the node's value comes with it.
    #[must_use]
    pub fn has_value(self) -> bool {
        matches!(self, Self::Running | Self::Watching | Self::Lost)
    }
}

/// One node of a run.
#[derive(Clone, Copy)]
pub struct Entry {
    pub node: usize,
    pub depth: usize,
    pub standing: Standing,
    pub keys: Keys,
    pub state: Packed,
}

/// Shows the entries of a run, each before those of its children.
pub fn each_entry(run: &dyn Run, identity: Identity<'_>, visit: &mut dyn FnMut(&Entry)) {
    let rows = run.rows();
    Lister {
        run,
        identity,
        rows,
        visit,
    }
    .node(0, 0);
}

struct Lister<'a> {
    run: &'a dyn Run,
    identity: Identity<'a>,
    rows: &'a [NodeInfo],
    visit: &'a mut dyn FnMut(&Entry),
}

impl Lister<'_> {
    fn node(&mut self, node: usize, depth: usize) {
        let standing = match self.run.stage(node) {
            Stage::Idle => return,
            Stage::Running => Standing::Running,
            Stage::Starting => Standing::Starting,
            Stage::Finished(Status::Success) => Standing::Succeeded,
            Stage::Finished(_) => Standing::Failed,
        };
        self.show(node, depth, standing);
        if standing != Standing::Running {
            return;
        }
        let shape = self.identity.traits[node].shape;
        for child in self.rows[node].children(self.rows).map(NodeInfo::id) {
            if self.run.stage(child) == Stage::Idle {
                self.guard(child, depth + 1);
                continue;
            }
            self.node(child, depth + 1);
            if !shape.forks() {
                break;
            }
        }
        if shape.has_order() {
            self.order(node, depth + 1);
        }
    }

    /// Lists a child if it is a guard, with the calls that lead to its `when`.
    fn guard(&mut self, child: usize, depth: usize) {
        let chain = self.identity.traits[child..]
            .iter()
            .take_while(|traits| traits.is_guard);
        for (below, traits) in chain.enumerate() {
            self.show(child + below, depth + below, Standing::Watching);
            if traits.shape == Shape::When {
                break;
            }
        }
    }

    #[inline(never)]
    fn order(&mut self, node: usize, depth: usize) {
        let (run, mut listed, mut is_first) = (self.run, NodeSet::EMPTY, true);
        run.order(node, &mut |position| {
            listed.insert(position.into());
            // The first is the running child.
            if !core::mem::take(&mut is_first) {
                self.show(
                    child_at(self.identity, self.rows, node, position),
                    depth,
                    Standing::Queued,
                );
            }
        });
        if self.identity.traits[node].shape == Shape::Shuffled {
            for (position, child) in self.rows[node].children(self.rows).enumerate() {
                if !listed.contains(position) {
                    self.show(child.id(), depth, Standing::Tried);
                }
            }
        }
    }

    /// Its frame is large, so it stays out of the recursion.
    #[inline(never)]
    fn show(&mut self, node: usize, depth: usize, standing: Standing) {
        let (identity, mut keys) = (self.identity, Keys::default());
        let of = |usage| identity.keys_for(node, usage);
        match standing {
            Standing::Succeeded | Standing::Failed | Standing::Tried => {
                keys.extend(of(NodeKey::WHOLE));
            }
            Standing::Starting | Standing::Lost => {}
            Standing::Running | Standing::Watching | Standing::Queued => {
                keys.extend(of(NodeKey::WHOLE).chain(of(NodeKey::UNIQUE)));
                if standing == Standing::Running && of(NodeKey::WHOLE).next().is_some() {
                    self.add_witnesses(node, &mut keys);
                }
                keys.extend(of(NodeKey::STEP));
            }
        }
        let mut state = Packed::default();
        if matches!(standing, Standing::Running | Standing::Starting) {
            keys.extend(of(NodeKey::START));
        }
        if standing == Standing::Running
            && let Some(own) = self.run.node_state(node)
            && (own.sort() == StateSort::Run || identity.traits[node].has_memory)
        {
            state = own.pack();
        }
        (self.visit)(&Entry {
            node,
            depth,
            standing,
            keys,
            state,
        });
    }

    /// One `sequence` reads like any other, but the nodes that run beneath it do not.
    fn add_witnesses(&self, node: usize, keys: &mut Keys) {
        let (mut next, mut left) = (node + 1, WITNESSES);
        while next < self.rows[node].end.into() && left > 0 {
            if self.run.stage(next) == Stage::Running {
                let mut unique = self.identity.keys_for(next, NodeKey::UNIQUE).peekable();
                left -= usize::from(unique.peek().is_some());
                keys.extend(unique);
                next += 1;
            } else {
                next = self.rows[next].end.into();
            }
        }
    }
}

/// The child of `parent`, or else the top node, that a node is or is beneath.
pub(super) fn child_above(rows: &[NodeInfo], parent: Option<usize>, node: usize) -> Option<usize> {
    let mut upward = core::iter::successors(Some(node), |&node| rows[node].parent());
    upward.find(|&node| rows[node].parent() == parent)
}

/// Finds a child by bisection, since a node may have thousands.
pub(super) fn child_at(
    identity: Identity<'_>,
    rows: &[NodeInfo],
    node: usize,
    position: u16,
) -> usize {
    let is_before = |row: &NodeInfo| {
        child_above(rows, Some(node), row.id())
            .is_some_and(|child| identity.traits[child].position < position)
    };
    let beneath = &rows[node + 1..rows[node].end.into()];
    node + 1 + beneath.partition_point(is_before).min(beneath.len() - 1)
}
