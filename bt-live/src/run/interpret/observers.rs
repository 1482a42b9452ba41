//! `when`, and the selector that rechecks it.

use bt_compiler::model::{Aborts, Flag, NodeId, Operation, Watch};
use bt_core::__private::BodyAction;
use bt_core::Status::{self, Failure, Success};
use bt_core::Value;

use super::state::Seen;
use super::walk::{Node, Visit, Walk};
use crate::run::version::Version;

/// Whether a node takes over from later children of its selector.
pub(super) fn observes(version: &Version, id: NodeId) -> bool {
    let id = through_subtrees(version, id).0;
    version.tree.guard(id).is_some()
        || (version.kind_use(id)).is_some_and(|(_, kind)| kind.build.observes)
}

/// The first node that is no `subtree` from this one down, and whether one on the way stores arguments.
pub(super) fn through_subtrees(version: &Version, mut id: NodeId) -> (NodeId, bool) {
    let mut stores = false;
    while let Operation::Subtree { child, .. } = version.tree[id].operation {
        stores |= version.tree[id].stores().next().is_some();
        id = child;
    }
    (id, stores)
}

impl Walk<'_> {
    /// A selector that first rechecks its observers left of the running child.
    pub(super) fn observing(&mut self, visit: Visit<'_>) -> Status {
        let children = &visit.node.children;
        let mut first = self.place_among(visit, children).unwrap_or(0);
        if self.shielded_child(visit).is_none()
            && let Some(turned) = children[..first]
                .iter()
                .position(|child| self.has_turned(child))
        {
            self.abort(&children[first]);
            let (guard, _) = through_subtrees(self.version, children[turned].id);
            (first, self.admitted) = (turned, Some(guard));
        }
        self.each_while(&children[first..], Failure)
    }

    fn has_turned(&mut self, node: &Node) -> bool {
        let version = self.version;
        match &version.tree[node.id].operation {
            _ if !observes(version, node.id) => false,
            Operation::Subtree { .. } => {
                // A guard that came with a patch has no arguments until its subtree has started.
                let (guard, stores) = through_subtrees(version, node.id);
                let is_new =
                    version.kind_use(guard).is_none() && self.state.peek::<Seen>(guard).is_none();
                !(stores && is_new) && self.has_turned(&node.children[0])
            }
            Operation::When { watch, restart, .. } => {
                let held = self.state.of::<Seen>(node.id).held;
                self.has_changed(node, watch)
                    && self.holds(node, watch)
                    && (!held || self.get(restart))
            }
            _ => self.step_kind(node, BodyAction::Recheck) == Success,
        }
    }

    pub(super) fn when(
        &mut self,
        visit: Visit<'_>,
        aborts: Aborts,
        watch: &Watch,
        restart: &Flag,
    ) -> Status {
        let (node, body) = (visit.node, &visit.node.children[1]);
        if visit.starts {
            if self.admitted.take() != Some(node.id) && !self.holds(node, watch) {
                return Failure;
            }
        } else if aborts.own_branch()
            && self.shielded_child(visit).is_none()
            && self.has_changed(node, watch)
        {
            if !self.holds(node, watch) {
                self.abort(body);
                return Failure;
            } else if self.get(restart) {
                self.abort(body);
            }
        }
        self.tick(body)
    }

    fn holds(&mut self, node: &Node, watch: &Watch) -> bool {
        let held = self.tick(&node.children[0]) == Success;
        let Seen { mut values, .. } = std::mem::take(self.state.of(node.id));
        values.clear();
        values.extend(self.watched(watch));
        *self.state.of(node.id) = Seen { held, values };
        held
    }

    /// Returns whether a watched value has changed. An observer that watches nothing must always
    /// look again.
    fn has_changed(&mut self, node: &Node, watch: &Watch) -> bool {
        let seen: Seen = std::mem::take(self.state.of(node.id));
        let is_same = seen.values.iter().copied().eq(self.watched(watch));
        *self.state.of(node.id) = seen;
        watch.is_empty() || !is_same
    }

    fn watched(&self, watch: &Watch) -> impl Iterator<Item = Value> {
        let keys = self.version.watched(watch);
        keys.map(|key| self.game.key(key).unwrap_or_default())
    }
}
