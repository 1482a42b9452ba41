//! One agent's running state.

use std::borrow::Borrow;
#[cfg(feature = "serde")]
use std::borrow::BorrowMut;
use std::collections::{BTreeMap, BTreeSet};

use bt_compiler::model::{NodeId, Operation};
use bt_core::__private::{
    Cooldown, Count, CurrentState, DynState, Ear, Group, Home, LongService, LongTimeout, LongWait,
    Mailbox, Moment, Move, NodeState, Once, Pacing, Packed, Patrol, Pause, Reading, Rota,
    StateSort, Throttle, Tickets, latest_in, take_oldest,
};
use bt_core::{Status, Value};

use crate::run::version::Version;

#[derive(Clone, Default)]
pub(crate) struct State {
    pub clock: Moment,
    pub home: Home,
    pub pacing: Pacing,
    pub tickets: Tickets,
    pub wanders: bool,
    /// A patch has left these nodes to start on the next tick.
    pub starting: BTreeSet<NodeId>,
    pub mailboxes: Box<[Mailbox]>,
    pub groups: BTreeMap<&'static str, Group>,
    nodes: Box<[Entry]>,
    kept: Vec<AnyKept>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Running while it runs. A `parallel` keeps the results of its children here.
    latest: Option<Status>,
    /// Where in `kept` its state is. Until it has asked for any, that is past the end.
    kept: u16,
}

/// A composite's children, in the order to try them.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub(super) struct Order(pub Vec<u16>);

impl NodeState for Order {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }
}

/// What a `when` last found, and what its keys held then.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub(super) struct Seen {
    pub held: bool,
    pub values: Vec<Value>,
}

impl NodeState for Seen {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }
}

/// What the `$key` settings of a game's kind held when it started.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub(super) struct Arguments(pub Vec<Value>);

impl NodeState for Arguments {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }
}

/// The state of any move.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub(super) struct MoveState {
    pub asked: Option<Move>,
    pub patrol: Patrol,
}

impl NodeState for MoveState {
    fn pack(&self) -> Packed {
        self.patrol.pack()
    }

    fn unpack(&mut self, packed: Packed) {
        self.patrol.unpack(packed);
    }

    fn sort(&self) -> StateSort {
        StateSort::Waypoint
    }
}

/// The state of a node of some kind.
pub(super) trait Kept: Default {
    fn wrapped(self) -> AnyKept;
    fn within(any: &mut AnyKept) -> Option<&mut Self>;
    fn seen_in(any: &AnyKept) -> Option<&Self>;
}

/// An enum, since a box for every node would cost a large crowd a cache miss each. Old saves hold the
/// names or the numbers of its variants, so add new ones at the end.
macro_rules! kept {
    ($($(#[$attribute:meta])* $name:ident($stored:ty)),*) => {
        #[derive(Clone)]
        #[cfg_attr(feature = "serde", derive(serde::Deserialize))]
        pub(super) enum AnyKept {
            $($(#[$attribute])* $name($stored),)*
        }

        impl AnyKept {
            pub fn state(&self) -> &dyn NodeState {
                match self {
                    $(Self::$name(state) => Borrow::<$name>::borrow(state),)*
                }
            }

            #[cfg(feature = "serde")]
            pub fn state_mut(&mut self) -> &mut dyn NodeState {
                match self {
                    $(Self::$name(state) => BorrowMut::<$name>::borrow_mut(state),)*
                }
            }
        }

        $(impl Kept for $name {
            fn wrapped(self) -> AnyKept {
                AnyKept::$name(self.into())
            }

            #[inline]
            fn within(any: &mut AnyKept) -> Option<&mut Self> {
                match any {
                    AnyKept::$name(state) => Some(state),
                    _ => None,
                }
            }

            #[inline]
            fn seen_in(any: &AnyKept) -> Option<&Self> {
                match any {
                    AnyKept::$name(state) => Some(state),
                    _ => None,
                }
            }
        })*
    };
}

// Only the large ones are boxed, so that the timers, which most ticks read, lie close together.
kept!(
    Arguments(Box<Arguments>),
    Cooldown(Cooldown),
    Count(Count),
    Ear(Ear),
    #[cfg_attr(feature = "serde", serde(rename = "Errand"))]
    MoveState(Box<MoveState>),
    LongService(LongService),
    LongTimeout(LongTimeout),
    LongWait(LongWait),
    Once(Once),
    Order(Box<Order>),
    Rota(Rota),
    Seen(Box<Seen>),
    Throttle(Box<Throttle>),
    CurrentState(CurrentState),
    Pause(Pause)
);

impl State {
    pub fn new(version: &Version) -> Self {
        let blank = Entry {
            latest: None,
            kept: u16::MAX,
        };
        Self {
            mailboxes: vec![Mailbox::Empty; version.events.iter().map(|inbox| inbox.len).sum()]
                .into(),
            nodes: vec![blank; version.tree.nodes().len()].into(),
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

    /// A node's state. One of another type, which only a damaged save has, is dropped.
    #[inline]
    pub(super) fn of<T: Kept>(&mut self, id: NodeId) -> &mut T {
        if self.existing::<T>(id).is_none() {
            return self.blank(id);
        }
        self.existing(id).expect("it has just been found")
    }

    #[cold]
    #[inline(never)]
    fn blank<T: Kept>(&mut self, id: NodeId) -> &mut T {
        self.keep(id, T::default().wrapped());
        self.existing(id).expect("it has just been put there")
    }

    #[cold]
    pub(super) fn keep(&mut self, id: NodeId, state: AnyKept) {
        if let Some(kept) = self.kept.get_mut(usize::from(self.nodes[id].kept)) {
            *kept = state;
        } else {
            let index = self.kept.len().try_into();
            self.nodes[id].kept = index.expect("a tree has at most 10,000 nodes");
            self.kept.push(state);
        }
    }

    /// What a node answered last, and its state.
    pub(super) fn entry(&self, id: NodeId) -> Option<(Option<Status>, Option<&AnyKept>)> {
        let entry = self.nodes.get(id)?;
        Some((entry.latest, self.kept.get(usize::from(entry.kept))))
    }

    /// Returns a node's state of the sort that is blank whenever the node starts.
    #[inline]
    pub(super) fn of_run<T: Kept>(&mut self, id: NodeId, starts: bool) -> &mut T {
        let state = self.of(id);
        if starts {
            *state = T::default();
        }
        state
    }

    #[inline]
    pub(super) fn existing<T: Kept>(&mut self, id: NodeId) -> Option<&mut T> {
        T::within(self.kept.get_mut(usize::from(self.nodes[id].kept))?)
    }

    #[inline]
    pub(super) fn peek<T: Kept>(&self, id: NodeId) -> Option<&T> {
        T::seen_in(self.entry(id)?.1?)
    }

    /// The mailboxes for one of the model's events.
    #[inline]
    pub(super) fn queue(&self, version: &Version, event: usize) -> &[Mailbox] {
        &self.mailboxes[version.events[event].range()]
    }

    pub fn group(&mut self, name: &'static str) -> &mut Group {
        self.groups.entry(name).or_default()
    }

    pub fn reading(&self, version: &Version, id: NodeId) -> Option<Reading> {
        if let Operation::CooldownOn {
            group: Some(group), ..
        } = version.tree[id].operation
        {
            return self.groups.get(version.groups[group])?.reading(self.clock);
        }
        self.entry(id)?.1?.state().reading(self.clock)
    }

    /// What the `$key` settings of a game's kind held when it started.
    pub fn arguments(&self, id: NodeId) -> &[Value] {
        self.peek(id).map_or(&[], |Arguments(values)| values)
    }

    /// Gives a kind's body a copy of what all nodes have in common.
    pub fn lend(&self, version: &Version, body: &mut dyn DynState) {
        let groups = body.group_names();
        let (common, inboxes) = body.lend();
        if let Some(tickets) = common.tickets {
            *tickets = self.tickets;
        }
        if let Some(clock) = common.clock {
            *clock = self.clock;
        }
        if let Some(home) = common.home {
            *home = self.home;
        }
        for inbox in inboxes {
            let Some(own) = version.inbox(inbox.name) else {
                continue;
            };
            let (queue, copy) = (
                &self.mailboxes[own.range()],
                &mut common.events[inbox.range()],
            );
            if inbox.is_taken {
                copy.copy_from_slice(&queue[..inbox.len]);
            } else {
                copy[0] = *latest_in(queue);
            }
        }
        for (name, copy) in groups.iter().zip(common.groups) {
            *copy = self.groups.get(name).copied().unwrap_or_default();
        }
        if let Some(pacing) = body.pacing() {
            *pacing = self.pacing;
        }
    }

    pub(super) fn take_back(&mut self, version: &Version, body: &mut dyn DynState) {
        let groups = body.group_names();
        let (common, inboxes) = body.lend();
        for (name, copy) in groups.iter().zip(common.groups) {
            *self.group(name) = *copy;
        }
        if let Some(tickets) = common.tickets {
            self.tickets = *tickets;
        }
        let count =
            |queue: &[Mailbox]| queue.iter().filter(|&&held| held != Mailbox::Empty).count();
        for inbox in inboxes {
            let Some(own) = version.inbox(inbox.name) else {
                continue;
            };
            let (queue, left) = (
                &mut self.mailboxes[own.range()],
                count(&common.events[inbox.range()]),
            );
            // A body's queue may be the shorter, so only what it has used up is dropped here.
            let shared = if inbox.is_taken || left > 0 {
                inbox.len
            } else {
                own.len
            };
            for _ in left..count(&queue[..shared]) {
                take_oldest(queue);
            }
        }
    }

    /// Takes the events that a compiled state holds, where this version listens for them.
    #[inline]
    pub fn collect_events(&mut self, version: &Version, from: &mut (impl DynState + ?Sized)) {
        let (common, inboxes) = from.lend();
        for inbox in inboxes {
            let queue = &mut common.events[inbox.range()];
            while !matches!(queue[0], Mailbox::Empty) {
                let event = take_oldest(queue);
                if let Some(own) = version.inbox(inbox.name) {
                    own.post(&mut self.mailboxes, event, self.clock);
                }
            }
        }
    }
}
