//! A tree's running state, node by node.

use crate::builtin::Inbox;
use crate::machine::{Common, CommonMut, NodeState};
use crate::rules::Group;
use crate::{NodeInfo, Status};

/// How far a node has come. It is asked only of the top node and of the children of running nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Idle,
    /// A patch has left it to start on the next tick.
    Starting,
    Running,
    /// It is the child of a `parallel`, which keeps its result.
    Finished(Status),
}

/// The running state of a compiled or an interpreted tree. A node is an index into its table.
pub trait Run {
    fn rows(&self) -> &'static [NodeInfo];

    fn stage(&self, node: usize) -> Stage;

    /// A node that holds a value runs only once it has been given that.
    fn set_stage(&mut self, node: usize, stage: Stage);

    /// What a built-in node remembers, or else what it keeps while it runs.
    fn node_state(&self, node: usize) -> Option<&dyn NodeState>;
    fn node_state_mut(&mut self, node: usize) -> Option<&mut dyn NodeState>;

    /// Shows the positions of the children that a node has yet to finish, in its own order.
    fn order(&self, node: usize, visit: &mut dyn FnMut(u16));

    /// Gives the child at this position the last turn.
    fn enqueue(&mut self, node: usize, position: u16);

    /// Whether the value that its parent holds matches the node's pattern, if it has one.
    fn matches_pattern(&self, node: usize) -> bool;

    /// What belongs to no one node, and the inboxes of the events in that.
    fn shared(&self) -> (Common<'_>, &[Inbox]);
    fn shared_mut(&mut self) -> (CommonMut<'_>, &[Inbox]);

    fn inbox(&self, name: &str) -> Option<Inbox> {
        let inboxes = self.shared().1;
        inboxes.iter().find(|inbox| inbox.name == name).copied()
    }

    /// Shows the deadlines that cooldowns share.
    fn each_group(&self, visit: &mut dyn FnMut(&'static str, Group));
    fn group_mut(&mut self, name: &str) -> Option<&mut Group>;
}

/// A run whose values can move to another, for a reload.
#[cfg(feature = "mods")]
pub trait MovableRun: Run {
    /// Moves a node's value into an `Option`, and lends that.
    fn give(&mut self, node: usize, to: &mut dyn FnMut(&mut dyn core::any::Any));

    /// Moves the value in such an `Option` to a node.
    fn take(&mut self, node: usize, from: &mut dyn core::any::Any);

    /// Shows what a `when` has seen, or a call's arguments, as far as keys could hold them.
    fn values(&self, node: usize, visit: &mut dyn FnMut(crate::Value));
}
