//! One agent's running state.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{RefUnwindSafe, UnwindSafe};

use bt_compiler::model::{Behavior, NodeId};
use bt_core::__private::{Group, Home, Inspect, Mailbox, Moment, NodeState, Reading};
use bt_core::Status;

use crate::version::Version;

#[derive(Clone, Default)]
pub(crate) struct State {
    pub clock: Moment,
    pub home: Home,
    pub wanders: bool,
    pub mailboxes: Vec<Mailbox>,
    groups: BTreeMap<&'static str, Group>,
    /// What each node answered last, unless it has been aborted since.
    pub(super) latest: Vec<Option<Status>>,
    /// Where in `kept` each node's state is, once it has asked for any.
    indices: Vec<Option<u16>>,
    kept: Vec<Box<dyn Kept>>,
}

/// The state of a node of any kind.
pub(super) trait Kept: NodeState + Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn boxed(&self) -> Box<dyn Kept>;
}

impl<T: NodeState + Clone + Any + Send + Sync + UnwindSafe + RefUnwindSafe> Kept for T {
    fn boxed(&self) -> Box<dyn Kept> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Kept> {
    fn clone(&self) -> Self {
        (**self).boxed()
    }
}

impl State {
    pub fn new(version: &Version) -> Self {
        let nodes = version.tree.nodes().len();
        Self {
            mailboxes: vec![Mailbox::Empty; version.events.len()],
            latest: vec![None; nodes],
            indices: vec![None; nodes],
            ..Self::default()
        }
    }

    pub fn runs(&self, id: NodeId) -> bool {
        self.latest[id] == Some(Status::Running)
    }

    /// A node's state, which it must always ask for as one type.
    pub(super) fn of<T: Kept + Default>(&mut self, id: NodeId) -> &mut T {
        if self.indices[id].is_none() {
            self.indices[id] = self.kept.len().try_into().ok();
            self.kept.push(Box::new(T::default()));
        }
        self.existing(id).expect("a node's state has one type")
    }

    /// The same for state that is blank whenever the node starts.
    pub(super) fn of_run<T: Kept + Default>(&mut self, id: NodeId, starts: bool) -> &mut T {
        let state = self.of(id);
        if starts {
            *state = T::default();
        }
        state
    }

    pub(super) fn existing<T: Kept>(&mut self, id: NodeId) -> Option<&mut T> {
        let kept: &mut dyn Any = &mut *self.kept[usize::from(self.indices[id]?)];
        kept.downcast_mut()
    }

    pub(super) fn group(&mut self, name: &'static str) -> &mut Group {
        self.groups.entry(name).or_default()
    }

    pub fn reading(&self, version: &Version, id: NodeId) -> Option<Reading> {
        if let Behavior::CooldownOn {
            group: Some(group), ..
        } = version.tree[id].behavior
        {
            return self.groups.get(version.groups[group])?.reading(self.clock);
        }
        self.kept[usize::from(self.indices[id]?)].reading(self.clock)
    }

    /// Takes the events that a compiled state holds, where this version listens for them.
    pub fn collect_events(&mut self, version: &Version, from: &mut dyn Inspect) {
        let (common, names) = from.lend();
        for (held, name) in common.events.iter_mut().zip(names) {
            let held = std::mem::take(held);
            if held != Mailbox::Empty
                && let Some(event) = version.event(name)
            {
                self.mailboxes[event] = held;
            }
        }
    }
}
