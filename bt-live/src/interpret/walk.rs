//! One tick or abort: starting and ending nodes, and what they reach of the game.

use std::panic::{RefUnwindSafe, UnwindSafe};

use bt_compiler::model::{Finding, KeyUse, NodeId};
use bt_core::__private::{Destination, Listener, Move, Step, StepAction};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{IntoStatus, NodePath, TraceEvent, Value};

use super::game::{Game, Host};
use super::state::{Errand, State};
use crate::version::Version;

pub(crate) struct Walk<'a> {
    pub version: &'a Version,
    pub state: &'a mut State,
    pub game: &'a mut dyn Game,
    pub listener: Option<Listener<'a>>,
    pub dt: f32,
}

/// A node, ready to run.
pub(crate) struct Node {
    pub(super) id: NodeId,
    pub(super) children: Box<[Node]>,
    pub(super) code: Code,
    pub(super) end: fn(&mut Walk<'_>, NodeId),
}

pub(super) type Code = Box<dyn Tick>;

pub(super) trait Tick: Fn(&mut Walk<'_>, &Node) -> Status + Shared {}

impl<T: Fn(&mut Walk<'_>, &Node) -> Status + Shared> Tick for T {}

/// What keeps a tree's auto traits as they are when it is interpreted.
pub(super) trait Shared: Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Shared for T {}

/// One tick of a node.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub node: &'a Node,
    pub starts: bool,
}

impl<'a> Run<'a> {
    pub fn child(self) -> &'a Node {
        &self.node.children[0]
    }
}

/// The code of a node that may answer Running.
pub(super) fn branch(tick: impl Fn(&mut Walk<'_>, Run<'_>) -> Status + Shared) -> Code {
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        // At once, so that an abort finds what it has started even after a panic.
        let starts = walk.state.latest(node.id).replace(Running) != Some(Running);
        if starts {
            walk.report(node.id, TraceEvent::Started);
        }
        let status = tick(walk, Run { node, starts });
        walk.finish(node.id, status)
    })
}

/// The code of a node that finishes in the tick that starts it.
pub(super) fn leaf<T: IntoStatus>(tick: impl Fn(&mut Walk<'_>) -> T + Shared) -> Code {
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        walk.report(node.id, TraceEvent::Started);
        let status = tick(walk).into_status();
        walk.finish(node.id, status)
    })
}

impl Walk<'_> {
    #[inline]
    pub fn tick(&mut self, node: &Node) -> Status {
        (node.code)(self, node)
    }

    #[inline]
    fn finish(&mut self, id: NodeId, status: Status) -> Status {
        if status != Running {
            *self.state.latest(id) = Some(status);
            let event = if status == Success {
                TraceEvent::Succeeded
            } else {
                TraceEvent::Failed
            };
            self.report(id, event);
        }
        status
    }

    #[inline]
    pub fn abort(&mut self, node: &Node) {
        if self.state.runs(node.id) {
            self.abort_running(node);
        }
    }

    fn abort_running(&mut self, node: &Node) {
        self.abort_each(&node.children);
        (node.end)(self, node.id);
        *self.state.latest(node.id) = None;
        self.report(node.id, TraceEvent::Aborted);
    }

    #[inline]
    pub(super) fn abort_each(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.abort(node);
        }
    }

    #[inline]
    fn report(&mut self, id: NodeId, event: TraceEvent) {
        if self.listener.is_some() {
            self.tell_listener(id, event);
        }
    }

    #[cold]
    #[inline(never)]
    fn tell_listener(&mut self, id: NodeId, event: TraceEvent) {
        if let Some(listener) = &mut self.listener {
            listener(NodePath::__new(self.version.info(id), None), event);
        }
    }

    #[inline]
    pub(super) fn read(&self, used: &KeyUse) -> Value {
        self.game.key(&self.version.keys[used.key])
    }

    /// Whether the key can hold the value.
    pub(super) fn write(&mut self, used: &KeyUse, value: Value) -> bool {
        self.game.set_key(&self.version.keys[used.key], value)
    }

    /// Runs a leaf on a copy of a key, and stores that if the leaf is one that writes.
    pub(super) fn with<T>(
        &mut self,
        used: &KeyUse,
        leaf: impl FnOnce(&mut dyn Host, &mut Value) -> T,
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
        leaf: impl FnOnce(&mut dyn Host, &mut Value, &mut Value) -> bool,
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
        let mut asked = self.state.of::<Errand>(id).asked;
        if asked.is_none() || follows {
            let destination = destination(self);
            asked = Move::ask(self.game.host(), asked, destination);
        }
        let errand = self.state.of::<Errand>(id);
        errand.asked = asked;
        let status = asked.map_or(Failure, |_| Move::status(self.game.host()));
        if status != Running && errand.asked.take().is_some() {
            errand.patrol.finish_leg();
        }
        status
    }

    /// Each use of a game's kind has a copy of the deadlines that it names.
    pub(super) fn share_groups(&mut self) {
        for index in 0..self.version.uses.len() {
            let (names, groups) = self.game.body(index).groups();
            for (name, copy) in names.iter().zip(groups) {
                *copy = *self.state.group(name);
            }
        }
    }

    /// Runs a game's kind as it was compiled, on this tree's clock and with its events and groups.
    pub(super) fn step_kind(&mut self, id: NodeId, action: StepAction) -> Status {
        let version = self.version;
        let Some((index, kind)) = version.kind_use(id) else {
            return Failure;
        };
        let (common, names) = self.game.body(index).lend();
        if let Some(clock) = common.clock {
            *clock = self.state.clock;
        }
        if let Some(home) = common.home {
            *home = self.state.home;
        }
        for (lent, name) in common.events.iter_mut().zip(names) {
            if let Some(event) = version.event(name) {
                *lent = std::mem::take(&mut self.state.mailboxes[event]);
            }
        }
        // The call itself is reported like any other node.
        let (outer, row) = (&mut self.listener, version.rows[id]);
        let listener = &mut |path: NodePath<'_>, event| {
            let (node, inner) = path.__parts();
            if let Some(outer) = outer.as_mut().filter(|_| node.id() > 0) {
                outer(
                    NodePath::__new(&version.nodes[row + node.id()], inner),
                    event,
                );
            }
        };
        let step = Step {
            action,
            dt: self.dt,
            settings: &kind.settings,
            listener,
        };
        let status = self.game.step_body(index, step);
        let (names, groups) = self.game.body(index).groups();
        for (name, lent) in names.iter().zip(groups) {
            *self.state.group(name) = *lent;
        }
        if !names.is_empty() {
            self.share_groups();
        }
        self.state.collect_events(version, self.game.body(index));
        self.state.collect_events(version, self.game.compiled());
        status
    }
}
