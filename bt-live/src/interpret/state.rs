//! One agent's running state.

use std::collections::BTreeMap;

use bt_compiler::model::{Behavior, NodeId};
use bt_core::__private::{
    Cooldown, Count, Ear, Group, Home, Inspect, LongTimeout, LongWait, Mailbox, Moment, Move,
    NodeState, Once, Patrol, Reading, Rota, Throttle,
};
use bt_core::Status;

use crate::version::Version;

#[derive(Clone, Default)]
pub(crate) struct State {
    pub clock: Moment,
    pub home: Home,
    pub wanders: bool,
    pub mailboxes: Vec<Mailbox>,
    groups: BTreeMap<&'static str, Group>,
    nodes: Vec<Entry>,
    kept: Vec<AnyKept>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// What the node answered last, unless it has been aborted since.
    latest: Option<Status>,
    /// Where in `kept` its state is. Until it has asked for any, that is past the end.
    kept: u16,
}

/// A random composite's children, in the order to try them.
#[derive(Clone, Default)]
pub(super) struct Shuffled(pub Vec<u16>);

impl NodeState for Shuffled {}

/// The state of any move.
#[derive(Clone, Default)]
pub(super) struct Errand {
    pub asked: Option<Move>,
    pub patrol: Patrol,
}

impl NodeState for Errand {}

/// The state of a node of some kind.
pub(super) trait Kept: Default {
    fn wrapped(self) -> AnyKept;
    fn within(any: &mut AnyKept) -> Option<&mut Self>;
}

/// An enum, since boxes would cost a large crowd a cache miss for each node.
macro_rules! kept {
    ($($name:ident),*) => {
        #[derive(Clone)]
        pub(super) enum AnyKept {
            $($name($name),)*
        }

        impl AnyKept {
            fn reading(&self, now: Moment) -> Option<Reading> {
                match self {
                    $(Self::$name(state) => state.reading(now),)*
                }
            }
        }

        $(impl Kept for $name {
            fn wrapped(self) -> AnyKept {
                AnyKept::$name(self)
            }

            #[inline]
            fn within(any: &mut AnyKept) -> Option<&mut Self> {
                match any {
                    AnyKept::$name(state) => Some(state),
                    _ => None,
                }
            }
        })*
    };
}

kept!(
    Cooldown,
    Count,
    Ear,
    Errand,
    LongTimeout,
    LongWait,
    Once,
    Rota,
    Shuffled,
    Throttle
);

impl State {
    pub fn new(version: &Version) -> Self {
        let blank = Entry {
            latest: None,
            kept: u16::MAX,
        };
        Self {
            mailboxes: vec![Mailbox::Empty; version.events.len()],
            nodes: vec![blank; version.tree.nodes().len()],
            ..Self::default()
        }
    }

    #[inline]
    pub fn runs(&self, id: NodeId) -> bool {
        self.nodes[id].latest == Some(Status::Running)
    }

    #[inline]
    pub(super) fn latest(&mut self, id: NodeId) -> &mut Option<Status> {
        &mut self.nodes[id].latest
    }

    /// A node's state, which it must always ask for as one type.
    #[inline]
    pub(super) fn of<T: Kept>(&mut self, id: NodeId) -> &mut T {
        let index = usize::from(self.nodes[id].kept);
        let kept = if index < self.kept.len() {
            &mut self.kept[index]
        } else {
            self.keep::<T>(id)
        };
        T::within(kept).expect("a node's state has one type")
    }

    #[cold]
    fn keep<T: Kept>(&mut self, id: NodeId) -> &mut AnyKept {
        let index = self.kept.len();
        self.nodes[id].kept = index.try_into().expect("a tree has at most 10,000 nodes");
        self.kept.push(T::default().wrapped());
        &mut self.kept[index]
    }

    /// The same for state that is blank whenever the node starts.
    #[inline]
    pub(super) fn of_run<T: Kept>(&mut self, id: NodeId, starts: bool) -> &mut T {
        let state = self.of(id);
        if starts {
            *state = T::default();
        }
        state
    }

    pub(super) fn existing<T: Kept>(&mut self, id: NodeId) -> Option<&mut T> {
        T::within(self.kept.get_mut(usize::from(self.nodes[id].kept))?)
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
        self.kept
            .get(usize::from(self.nodes[id].kept))?
            .reading(self.clock)
    }

    /// Takes the events that a compiled state holds, where this version listens for them.
    #[inline]
    pub fn collect_events(&mut self, version: &Version, from: &mut (impl Inspect + ?Sized)) {
        let (common, names) = from.lend();
        for (held, name) in common.events.iter_mut().zip(names) {
            if !matches!(held, Mailbox::Empty) {
                let held = std::mem::take(held);
                if let Some(event) = version.event(name) {
                    self.mailboxes[event] = held;
                }
            }
        }
    }
}
