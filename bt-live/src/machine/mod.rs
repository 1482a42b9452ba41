//! The interpreter: one agent's running state, and a walk over the checked model that ticks it.
//!
//! Only control flow is here. What a leaf does and how time is counted come from bt-core.

mod explain;
mod flow;
mod leaves;

use bt_compiler::catalog::{Memory, Pace, Rule};
use bt_compiler::model::{Node, NodeId};
use bt_core::__private::{
    Body, Ear, Events, Facing, Find, Hearing, Home, Inspect, Lent, Listener, Locate, Mailbox,
    Moment, Move, Navigate, Patrol, Random, Sight, Step, Turn, Waypoints,
};
use bt_core::{Status, Value};

use crate::version::{Key, Version};

/// Every host trait.
pub(crate) trait Host:
    Random + Events + Body + Facing + Turn + Locate + Find + Sight + Hearing + Navigate + Waypoints
{
}

impl<C: ?Sized> Host for Lent<'_, C> {}

/// The context, the blackboard and the compiled Rust, with their types hidden so that the
/// interpreter is built only once.
pub(crate) trait Game {
    fn host(&mut self) -> &mut dyn Host;
    fn key(&self, key: Key) -> Value;
    fn set_key(&mut self, key: Key, value: Value);
    fn call(&mut self, method: usize) -> Status;
    fn body(&mut self, kind_use: usize) -> &mut dyn Inspect;
    fn step_body(&mut self, kind_use: usize, step: Step<'_>) -> Status;
    /// The compiled tree's state, where the game's own leaves send their events.
    fn compiled(&mut self) -> &mut dyn Inspect;
}

/// One agent's running state. [`Version::seats`] indexes the lists after `latest`.
#[derive(Clone, Default)]
pub(crate) struct Machine {
    pub clock: Moment,
    pub home: Home,
    pub mailboxes: Vec<Mailbox>,
    /// What each node answered last, unless it has been aborted since.
    latest: Vec<Option<Status>>,
    timers: Vec<f32>,
    counts: Vec<u32>,
    deadlines: Vec<Moment>,
    /// The children of each random selector, in the order to try them.
    orders: Vec<u16>,
    ears: Vec<Ear>,
    walks: Vec<(Option<Move>, Patrol)>,
}

impl Machine {
    pub fn new(nodes: usize, events: usize) -> Self {
        Self {
            mailboxes: vec![Mailbox::Empty; events],
            latest: vec![None; nodes],
            ..Self::default()
        }
    }

    /// Makes room for a node's state, if it has any, and tells where.
    pub fn seat(&mut self, node: &Node) -> Option<usize> {
        fn grow<T: Clone + Default>(list: &mut Vec<T>, by: usize) -> usize {
            list.resize(list.len() + by, T::default());
            list.len() - by
        }
        Some(match node.rule() {
            Rule::Wait | Rule::Timeout => grow(&mut self.timers, 1),
            Rule::Repeat | Rule::Retry => grow(&mut self.counts, 1),
            Rule::Cooldown => grow(&mut self.deadlines, 1),
            Rule::RandomSelector => grow(&mut self.orders, node.children.len()),
            Rule::Builtin(Pace::Move { .. }, _) => grow(&mut self.walks, 1),
            Rule::Builtin(_, Some(Memory::Ear)) => grow(&mut self.ears, 1),
            _ => return None,
        })
    }

    pub fn runs(&self, id: NodeId) -> bool {
        self.latest[id] == Some(Status::Running)
    }

    /// Takes the events that a compiled state holds, where this version listens for them.
    pub fn collect_events(&mut self, version: &Version, from: &mut dyn Inspect) {
        let (memory, names) = from.lend();
        for (held, name) in memory.events.iter_mut().zip(names) {
            let held = std::mem::take(held);
            if let Some(event) = version.event(name).filter(|_| held != Mailbox::Empty) {
                self.mailboxes[event] = held;
            }
        }
    }
}

/// One tick or abort.
pub(crate) struct Pass<'a> {
    pub version: &'a Version,
    pub machine: &'a mut Machine,
    pub game: &'a mut dyn Game,
    pub listener: Listener<'a>,
    pub dt: f32,
}

pub(crate) fn tick_tree(mut pass: Pass<'_>) -> Status {
    pass.dt = if pass.dt > 0.0 { pass.dt } else { 0.0 };
    let machine = &mut *pass.machine;
    machine.collect_events(pass.version, pass.game.compiled());
    machine.clock = machine.clock.after_tick(pass.dt);
    Mailbox::deliver(&mut machine.mailboxes, machine.clock);
    if pass.version.wanders {
        machine.home.settle(pass.game.host());
    }
    pass.tick(0)
}

pub(crate) fn abort_tree(mut pass: Pass<'_>) {
    pass.abort(0);
}
