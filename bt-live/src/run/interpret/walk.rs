//! One tick or abort: starting and ending nodes, and what they reach of the game.

use std::panic::{RefUnwindSafe, UnwindSafe};

use bt_compiler::model::{Finding, KeyUse, NodeId, Operand};
use bt_core::__private::{Destination, EveryHost, FromKey, Listener, Move, report_start};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{IntoStatus, NodePath, TraceEvent, Value};

use super::game::Game;
use super::state::{MoveState, State};
use crate::run::version::Version;

pub(crate) struct Walk<'a> {
    pub version: &'a Version,
    pub state: &'a mut State,
    pub game: &'a mut dyn Game,
    pub listener: Option<Listener<'a>>,
    pub dt: f32,
    /// The `when` that a selector has just let in, and that need not look again.
    pub admitted: Option<NodeId>,
}

/// A node, ready to run.
pub(crate) struct Node {
    pub(super) id: NodeId,
    pub(super) children: Box<[Node]>,
    pub(super) code: Code,
    /// Whether an `uninterruptible` beneath it can suspend its rechecks.
    pub(super) may_be_shielded: bool,
    /// Aborts all that it has started.
    pub(super) end: fn(&mut Walk<'_>, &Node),
}

pub(super) type Code = Box<dyn Tick>;

pub(super) trait Tick: Fn(&mut Walk<'_>, &Node) -> Status + Shared {}

impl<T: Fn(&mut Walk<'_>, &Node) -> Status + Shared> Tick for T {}

/// What keeps a tree's auto traits as they are when it is interpreted.
pub(super) trait Shared: Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Shared for T {}

/// A visit is one tick of a node.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub node: &'a Node,
    pub starts: bool,
}

impl<'a> Visit<'a> {
    pub fn child(self) -> &'a Node {
        &self.node.children[0]
    }
}

/// The code of a node that may answer Running.
pub(super) fn branch(tick: impl Fn(&mut Walk<'_>, Visit<'_>) -> Status + Shared) -> Code {
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        // At once, so that an abort finds what it has started even after a panic.
        let starts = walk.state.latest(node.id).replace(Running) != Some(Running);
        let status = tick(walk, Visit { node, starts });
        if status != Running {
            *walk.state.latest(node.id) = None;
        }
        status
    })
}

/// The code of a node that finishes in the tick that starts it.
pub(super) fn leaf<T: IntoStatus>(tick: impl Fn(&mut Walk<'_>) -> T + Shared) -> Code {
    Box::new(move |walk: &mut Walk<'_>, _: &Node| tick(walk).into_status())
}

/// A node's code, with its start and its result reported.
pub(super) fn traced(code: Code) -> Code {
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        let starts = !walk.state.runs(node.id);
        let forced = starts.then(|| walk.report_start(node.id)).flatten();
        let status = forced.unwrap_or_else(|| code(walk, node));
        match status {
            Success => walk.report(node.id, TraceEvent::Succeeded),
            Failure => walk.report(node.id, TraceEvent::Failed),
            Running => {}
        }
        status
    })
}

impl Walk<'_> {
    #[inline]
    pub fn tick(&mut self, node: &Node) -> Status {
        (node.code)(self, node)
    }

    /// The result that a debugger has forced on the node, if any.
    fn report_start(&mut self, id: NodeId) -> Option<Status> {
        let Version { nodes, rows, .. } = self.version;
        Some(report_start(nodes, rows[id], self.listener.as_mut()?))
            .filter(|&status| status != Running)
    }

    #[inline]
    pub fn abort(&mut self, node: &Node) {
        if self.state.runs(node.id) {
            self.abort_running(node);
        }
    }

    fn abort_running(&mut self, node: &Node) {
        (node.end)(self, node);
        *self.state.latest(node.id) = None;
        self.report(node.id, TraceEvent::Aborted);
    }

    #[inline]
    pub(super) fn abort_each(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.abort(node);
        }
    }

    fn report(&mut self, id: NodeId, event: TraceEvent) {
        if let Some(listener) = &mut self.listener {
            let Version { nodes, rows, .. } = self.version;
            listener(NodePath::__new(&nodes[rows[id]], None), event);
        }
    }

    #[inline]
    pub(super) fn read(&self, used: &KeyUse) -> Value {
        self.game
            .key(&self.version.keys[used.key])
            .unwrap_or_default()
    }

    /// What a setting says now.
    #[inline]
    pub(super) fn get<T: FromKey + Copy>(&self, setting: &Operand<T>) -> T {
        match setting {
            Operand::Known(value) => *value,
            _ => self.get_from_key(setting),
        }
    }

    #[cold]
    #[inline(never)]
    fn get_from_key<T: FromKey>(&self, setting: &Operand<T>) -> T {
        let Operand::Key(used) = setting else {
            unreachable!("a file holds no Rust");
        };
        T::from_key(self.read(used))
    }

    /// Whether the key can hold the value.
    pub(super) fn write(&mut self, used: &KeyUse, value: Value) -> bool {
        self.game.set_key(&self.version.keys[used.key], value)
    }

    /// Runs a leaf on a copy of a key, and stores that if the leaf is one that writes.
    pub(super) fn with<T>(
        &mut self,
        used: &KeyUse,
        leaf: impl FnOnce(&mut dyn EveryHost, &mut Value) -> T,
    ) -> T {
        let mut value = self.read(used);
        let result = leaf(self.game.host(), &mut value);
        if used.access.writes() {
            self.write(used, value);
        }
        result
    }

    pub(super) fn find(
        &mut self,
        keys: &Finding,
        leaf: impl FnOnce(&mut dyn EveryHost, &mut Value, &mut Value) -> bool,
    ) -> bool {
        let Some([key, detail]) = keys else {
            return leaf(self.game.host(), &mut Value::Empty, &mut Value::Empty);
        };
        let mut value = self.read(detail);
        let found = self.with(key, |cx, key| leaf(cx, key, &mut value));
        self.write(detail, value);
        found
    }

    pub(super) fn go(
        &mut self,
        id: NodeId,
        follows: bool,
        destination: impl FnOnce(&mut Self) -> Option<Destination>,
    ) -> Status {
        let asked = self.state.of::<MoveState>(id).asked;
        let Ok(mut asked) = Move::standing(self.game.host(), asked) else {
            self.state.set_asked(id, None);
            return Failure;
        };
        if asked.is_none() || follows {
            let destination = destination(self);
            asked = Move::ask(self.game.host(), asked, destination);
        }
        let state = self.state.of::<MoveState>(id);
        state.asked = asked;
        let status = asked.map_or(Failure, |_| Move::status(self.game.host()));
        if status != Running && state.asked.take().is_some() {
            state.patrol.finish_leg();
        }
        status
    }
}
