//! `uninterruptible`, `pause.while` and `states`.

use bt_compiler::model::{NodeId, Operation};
use bt_compiler::stack::with_room;
use bt_core::__private::{BodyAction, ClockStep, CurrentState, Message, Pause};
use bt_core::Status::{self, Failure, Running, Success};

use super::state::{MoveState, State};
use super::walk::{Node, Visit, Walk};
use crate::run::version::Version;

/// Whether a node can ever be shielded, so that the others need not ask on each tick.
pub(super) fn may_be_shielded(version: &Version, id: NodeId) -> bool {
    version.tree.span(id).skip(1).any(|id| {
        matches!(
            version.tree[id].operation,
            Operation::Uninterruptible { .. }
        ) || version
            .kind_use(id)
            .is_some_and(|(_, kind)| kind.build.lasts)
    })
}

impl State {
    /// A node, if it runs, and those that run beneath it, parents first.
    pub(super) fn running_from<'a>(
        &'a self,
        version: &'a Version,
        top: NodeId,
    ) -> impl Iterator<Item = NodeId> + 'a {
        let mut next = top;
        std::iter::from_fn(move || self.next_running(version, &mut next, top))
    }

    /// Returns the first running node from `next` on, within `top`, and moves `next` past it.
    pub(super) fn next_running(
        &self,
        version: &Version,
        next: &mut NodeId,
        top: NodeId,
    ) -> Option<NodeId> {
        while *next < version.tree[top].end && !self.runs(*next) {
            *next = version.tree[*next].end;
        }
        *next += 1;
        Some(*next - 1).filter(|&id| id < version.tree[top].end)
    }

    /// Whether the child of an `uninterruptible` runs, at or beneath a node. `body_shields` tells
    /// that of a use of a game's kind.
    pub fn shields(
        &self,
        version: &Version,
        top: NodeId,
        body_shields: impl Fn(usize) -> bool,
    ) -> bool {
        self.running_from(version, top)
            .any(|id| match version.tree[id].operation {
                Operation::Uninterruptible { child } => self.answer_of(child).is_none(),
                _ => (version.kind_use(id)).is_some_and(|(index, _)| body_shields(index)),
            })
    }

    fn answer_of(&self, child: NodeId) -> Option<Status> {
        self.entry(child)?.0.filter(|&status| status != Running)
    }

    pub(super) fn is_paused(&self, id: NodeId) -> bool {
        self.peek(id) == Some(&Pause::Paused)
    }
}

impl Walk<'_> {
    pub(super) fn shields(&self, node: &Node) -> bool {
        (self.state).shields(self.version, node.id, |index| self.game.body_shields(index))
    }

    /// The position of the child that a node must go straight to, without checking the others.
    #[inline]
    pub(super) fn shielded_child(&self, visit: Visit<'_>) -> Option<usize> {
        (visit.node.may_be_shielded).then(|| self.find_shielded(visit))?
    }

    #[inline(never)]
    fn find_shielded(&self, visit: Visit<'_>) -> Option<usize> {
        let children = &visit.node.children;
        (self.place_among(visit, children)).filter(|&running| self.shields(&children[running]))
    }

    pub(super) fn uninterruptible(&mut self, visit: Visit<'_>) -> Status {
        let child = visit.child();
        if let Some(answer) = self.state.answer_of(child.id).filter(|_| !visit.starts) {
            return answer;
        }
        let status = self.tick(child);
        *self.state.latest(child.id) = Some(status);
        if visit.starts { status } else { Running }
    }

    pub(super) fn pause_while(&mut self, visit: Visit<'_>) -> Status {
        let (id, body) = (visit.node.id, &visit.node.children[1]);
        let is_paused = self.tick(visit.child()) == Success;
        let own = self.state.of_run::<Pause>(id, visit.starts);
        if std::mem::replace(own, Pause::of(is_paused)) != *own {
            self.set_paused(body, is_paused);
        }
        if !is_paused {
            return self.tick(body);
        }
        self.pass_time(body);
        Running
    }

    pub fn set_paused(&mut self, node: &Node, pauses: bool) {
        if !self.state.runs(node.id) || self.state.is_paused(node.id) {
            return;
        }
        if self.version.kind_use(node.id).is_some() {
            let action = if pauses {
                BodyAction::Pause
            } else {
                BodyAction::Resume
            };
            self.step_kind(node, action);
            return;
        }
        if let Some(MoveState {
            asked: Some(asked), ..
        }) = self.state.existing(node.id).filter(|_| pauses)
        {
            asked.halt(self.game.host());
        }
        for child in &node.children {
            with_room(|| self.set_paused(child, pauses));
        }
    }

    /// Moves the clocks of the nested trees in a branch that is paused.
    fn pass_time(&mut self, node: &Node) {
        for id in self.state.running_from(self.version, node.id) {
            if let Some((index, _)) = self.version.kind_use(id) {
                (self.game).offer_to_body(index, Message::Clock(ClockStep::tick(self.dt)));
            }
        }
    }

    pub(super) fn states(&mut self, visit: Visit<'_>) -> Status {
        let Node { id, children, .. } = visit.node;
        let index = usize::from(self.state.of::<CurrentState>(*id).enter());
        let state = &children[index.min(children.len() - 1)];
        let status = self.tick(state);
        if !self.state.of::<CurrentState>(*id).take_switch() {
            return status;
        }
        self.abort(state);
        Running
    }

    /// Does what the body of a game's kind asks for the node in one of its holes.
    pub(super) fn step_hole(&mut self, node: &Node, action: BodyAction) -> Status {
        match action {
            BodyAction::Tick => return self.tick(node),
            BodyAction::AskShielded if self.shields(node) => return Success,
            BodyAction::Abort => self.abort(node),
            BodyAction::Pause => self.set_paused(node, true),
            BodyAction::Resume => self.set_paused(node, false),
            BodyAction::PassTime => self.pass_time(node),
            BodyAction::AskShielded | BodyAction::Recheck => {}
        }
        Failure
    }
}
