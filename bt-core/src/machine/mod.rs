//! What generated code tells this crate about a tree, so that inspecting, comparing and saving it
//! can be ordinary functions.

mod leaf_type;
mod probe;

pub use leaf_type::*;
pub use probe::*;

use crate::builtin::{Ear, Home, Mailbox, Patrol};
use crate::rules::{Moment, Once};
use crate::{KeyError, NodeInfo, Ticket, Value};

/// A lane's place when nothing in it is running. Any other place is one of the three below or the
/// id of the node that it rests at.
pub const IDLE: u16 = u16::MAX;
/// Idle, because the save that it came from was of another tree.
pub const RESTARTED: u16 = u16::MAX - 1;
/// A finished child of a running `parallel`.
pub const SUCCEEDED: u16 = u16::MAX - 2;
pub const FAILED: u16 = u16::MAX - 3;

/// The user's struct.
pub trait Compiled {
    type State: State;

    const NAME: &'static str;
    const KEYS: &'static [&'static str] = &[];

    fn state(&self) -> &Self::State;
    fn state_mut(&mut self) -> &mut Self::State;

    fn get(&self, _key: &str) -> Option<Value> {
        None
    }

    fn set(&mut self, _key: &str, _value: Value) -> Result<(), KeyError> {
        Err(KeyError::Unknown)
    }

    fn complete(&mut self, _ticket: Ticket, _success: bool) -> bool {
        false
    }
}

/// The struct's hidden field.
pub trait State {
    const NODES: &'static [NodeInfo];
    const EVENTS: &'static [&'static str] = &[];

    fn place(&self, lane: u16) -> u16;

    /// The time left of the `wait` that a lane rests at.
    fn wait_left(&self, _lane: u16) -> Option<f32> {
        None
    }

    fn memory(&self) -> Memory<'_> {
        Memory::default()
    }

    fn memory_mut(&mut self) -> MemoryMut<'_> {
        MemoryMut::default()
    }
}

/// The state's fields whose types this crate knows. A tree has only those that it uses.
#[derive(Default)]
pub struct Memory<'a> {
    pub clock: Option<&'a Moment>,
    pub home: Option<&'a Home>,
    pub events: &'a [Mailbox],
    pub timers: &'a [f32],
    pub counts: &'a [u32],
    pub cooldowns: &'a [Moment],
    pub onces: &'a [Once],
    pub patrols: &'a [Patrol],
    pub ears: &'a [Ear],
}

#[derive(Default)]
pub struct MemoryMut<'a> {
    pub clock: Option<&'a mut Moment>,
    pub home: Option<&'a mut Home>,
    pub events: &'a mut [Mailbox],
    pub timers: &'a mut [f32],
    pub counts: &'a mut [u32],
    pub cooldowns: &'a mut [Moment],
    pub onces: &'a mut [Once],
    pub patrols: &'a mut [Patrol],
    pub ears: &'a mut [Ear],
}

/// How a node runs on, and where its state is. Numbers index the fields of [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A leaf that never runs on.
    Instant,
    /// It runs while exactly one child does, and has no state.
    Branch,
    /// A leaf that runs on without state.
    Leaf,
    /// A leaf whose state is in its lane.
    Task,
    /// Its state is in its lane, and it can run without its child.
    Decorate,
    Parallel,
    Race,
    /// It can run without its child. One that goes on forever has no count.
    Loop(Option<u16>),
    Timeout(u16),
    Service(u16),
    /// Its state is in a generated cell, and counts while its lane rests between it and `until`.
    Cell {
        index: u16,
        until: u16,
    },
    /// A selector whose order is in this cell.
    Order(u16),
    Cooldown(u16),
    Once(u16),
    Patrol(u16),
    Hear(u16),
}

/// Whether a node is running.
pub(crate) fn runs(state: &impl State, node: &NodeInfo) -> bool {
    (node.id..node.end).contains(&state.place(node.lane))
}

/// The running nodes, parents before children.
pub(crate) fn running<S: State>(state: &S) -> impl Iterator<Item = &'static NodeInfo> + Clone {
    let mut next = 0;
    core::iter::from_fn(move || {
        loop {
            let node = S::NODES.get(usize::from(next))?;
            if runs(state, node) {
                next += 1;
                return Some(node);
            }
            next = node.end;
        }
    })
}

/// The cell that holds a node's state at the moment, if one does.
pub(crate) fn cell_in_use(state: &impl State, node: &NodeInfo) -> Option<u16> {
    let (index, until) = match node.role {
        Role::Cell { index, until } => (index, until),
        Role::Order(index) => (index, node.end),
        _ => return None,
    };
    (node.id..until)
        .contains(&state.place(node.lane))
        .then_some(index)
}

/// Whether two states whose lanes are equal agree on the timers, counts and cells in use. The
/// others hold whatever the last node left there.
#[expect(clippy::float_cmp, reason = "equal states are equal exactly")]
pub fn same_where_in_use<S: State>(a: &S, b: &S, same_cell: impl Fn(u16) -> bool) -> bool {
    let (ours, theirs) = (a.memory(), b.memory());
    let same_numbers = running(a).all(|node| match node.role {
        Role::Timeout(timer) | Role::Service(timer) => {
            ours.timers[usize::from(timer)] == theirs.timers[usize::from(timer)]
        }
        Role::Loop(Some(count)) => {
            ours.counts[usize::from(count)] == theirs.counts[usize::from(count)]
        }
        _ => true,
    });
    same_numbers
        && S::NODES
            .iter()
            .filter_map(|node| cell_in_use(a, node))
            .all(same_cell)
}
