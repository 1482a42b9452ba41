//! A compiled state as a [`Run`].

use super::identity::Identity;
use super::run::{Run, Stage};
use crate::builtin::Inbox;
use crate::machine::{
    self, Common, CommonMut, FAILED, IDLE, NodeState, Role, STARTING, SUCCEEDED, State, Storage,
};
use crate::rules::Group;
use crate::{NodeInfo, Status};

/// The state of a tree that is saved or reloaded. Only generated code knows its types.
pub trait Patchable: State + Default {
    const IDENTITY: Identity<'static>;

    /// Moves a lane to a place without a value. Any other place makes it idle.
    fn rest(&mut self, lane: u16, place: u16);

    /// Moves a node's lane to the place from which it starts.
    fn start_at(&mut self, node: u16);

    fn in_lane_mut(&mut self, lane: u16) -> Option<&mut dyn NodeState>;
    fn in_array_mut(&mut self, array: u8, index: usize) -> Option<&mut dyn NodeState>;

    /// These two are as in [`Run`].
    fn order_of(&self, node: u16, visit: &mut dyn FnMut(u16));
    fn push_turn(&mut self, node: u16, position: u16);

    /// The node that is to end one of the tasks that a patch has left without a node.
    fn ender_of_lost(&self, _index: usize) -> Option<u16> {
        None
    }
}

/// Whether a node is the top of a lane that keeps its result or its start.
fn is_forked<S: State>(node: &NodeInfo) -> bool {
    let parent = node.parent().map(|parent| S::NODES[parent].role);
    matches!(parent, Some(Role::Parallel | Role::Race))
}

impl<S: Patchable> Run for S {
    fn rows(&self) -> &'static [NodeInfo] {
        S::NODES
    }

    fn stage(&self, node: usize) -> Stage {
        let node = &S::NODES[node];
        match self.place(node.lane) {
            SUCCEEDED => Stage::Finished(Status::Success),
            FAILED => Stage::Finished(Status::Failure),
            STARTING => Stage::Starting,
            _ if machine::runs(self, node) => Stage::Running,
            place if place == node.id => Stage::Starting,
            _ => Stage::Idle,
        }
    }

    fn set_stage(&mut self, node: usize, stage: Stage) {
        let node = &S::NODES[node];
        let place = match stage {
            Stage::Idle => IDLE,
            Stage::Starting if is_forked::<S>(node) => STARTING,
            Stage::Starting => return self.start_at(node.id),
            // Its running child, which comes next, moves the lane.
            Stage::Running if node.role == Role::Branch => return,
            Stage::Running => node.id,
            Stage::Finished(Status::Success) => SUCCEEDED,
            Stage::Finished(_) => FAILED,
        };
        self.rest(node.lane, place);
    }

    fn node_state(&self, node: usize) -> Option<&dyn NodeState> {
        machine::state_of(self, &S::NODES[node])
    }

    fn node_state_mut(&mut self, node: usize) -> Option<&mut dyn NodeState> {
        let node = &S::NODES[node];
        match node.storage {
            Storage::Run(array, index) | Storage::Memory(array, index) => {
                self.in_array_mut(array, index.into())
            }
            _ if self.place(node.lane) == node.id => self.in_lane_mut(node.lane),
            _ => None,
        }
    }

    fn order(&self, node: usize, visit: &mut dyn FnMut(u16)) {
        self.order_of(S::NODES[node].id, visit);
    }

    fn enqueue(&mut self, node: usize, position: u16) {
        self.push_turn(S::NODES[node].id, position);
    }

    fn matches_pattern(&self, node: usize) -> bool {
        self.bindings(S::NODES[node].id, &mut |_, _| {})
    }

    fn shared(&self) -> (Common<'_>, &[Inbox]) {
        (self.common(), S::EVENTS)
    }

    fn shared_mut(&mut self) -> (CommonMut<'_>, &[Inbox]) {
        (self.common_mut(), S::EVENTS)
    }

    fn each_group(&self, visit: &mut dyn FnMut(&'static str, Group)) {
        for (name, group) in S::GROUPS.iter().zip(self.common().groups) {
            visit(name, *group);
        }
    }

    fn group_mut(&mut self, name: &str) -> Option<&mut Group> {
        let index = S::GROUPS.iter().position(|group| *group == name)?;
        self.common_mut().groups.get_mut(index)
    }
}

/// The state of a tree or a kind that an interpreter may take over from. The methods are as in
/// [`MovableRun`](super::MovableRun).
#[cfg(feature = "mods")]
pub trait Movable: Patchable {
    fn give_value(&mut self, node: u16, to: &mut dyn FnMut(&mut dyn core::any::Any));
    fn take_value(&mut self, node: u16, from: &mut dyn core::any::Any);
    fn cell_values(&self, node: u16, visit: &mut dyn FnMut(crate::Value));
}

#[cfg(feature = "mods")]
impl<S: Movable> super::MovableRun for S {
    fn give(&mut self, node: usize, to: &mut dyn FnMut(&mut dyn core::any::Any)) {
        let node = &S::NODES[node];
        self.give_value(node.id, to);
        // A slot's task stays in its field, but this run must no longer end it.
        if node.role == Role::Leaf {
            self.rest(node.lane, IDLE);
        }
    }

    fn take(&mut self, node: usize, from: &mut dyn core::any::Any) {
        self.take_value(S::NODES[node].id, from);
    }

    fn values(&self, node: usize, visit: &mut dyn FnMut(crate::Value)) {
        self.cell_values(S::NODES[node].id, visit);
    }
}

/// Takes the value out of what [`MovableRun::give`](super::MovableRun::give) lends.
#[cfg(feature = "mods")]
pub fn taken_from<T: 'static>(from: &mut dyn core::any::Any) -> Option<T> {
    from.downcast_mut::<Option<T>>()?.take()
}
