//! One tick or abort, and the patterns of control flow that several kinds share.

use bt_compiler::model::NodeId;
use bt_core::__private::{
    Count, Destination, Listener, Mailbox, Move, NodeState, Patrol, Rota, Step, StepAction,
    elapsed, quorum, shuffle,
};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{NodePath, TraceEvent};

use super::game::Game;
use super::state::State;
use crate::version::Version;

pub(crate) struct Walk<'a> {
    pub version: &'a Version,
    pub state: &'a mut State,
    pub game: &'a mut dyn Game,
    pub listener: Listener<'a>,
    pub dt: f32,
}

/// A random composite's children, in the order to try them.
#[derive(Clone, Default)]
struct Shuffled(Vec<u16>);

impl NodeState for Shuffled {}

/// The state of any move.
#[derive(Clone, Default)]
pub(super) struct Errand {
    pub asked: Option<Move>,
    pub patrol: Patrol,
}

impl NodeState for Errand {}

impl Walk<'_> {
    pub fn tick_tree(&mut self, dt: f32) -> Status {
        self.dt = elapsed(dt);
        let state = &mut *self.state;
        state.collect_events(self.version, self.game.compiled());
        state.clock = state.clock.after_tick(self.dt);
        Mailbox::deliver(&mut state.mailboxes, state.clock);
        if state.wanders {
            state.home.settle(self.game.host());
        }
        self.tick(0)
    }

    pub(super) fn tick(&mut self, id: NodeId) -> Status {
        let starts = !self.state.runs(id);
        if starts {
            // At once, so that an abort finds what it has started even after a panic.
            self.state.latest[id] = Some(Running);
            self.report(id, TraceEvent::Started);
        }
        let status = self.behave(id, starts);
        self.state.latest[id] = Some(status);
        match status {
            Success => self.report(id, TraceEvent::Succeeded),
            Failure => self.report(id, TraceEvent::Failed),
            Running => {}
        }
        status
    }

    pub fn abort(&mut self, id: NodeId) {
        if !self.state.runs(id) {
            return;
        }
        self.abort_each(&self.version.tree[id].children);
        self.end(id);
        self.state.latest[id] = None;
        self.report(id, TraceEvent::Aborted);
    }

    fn abort_each(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            self.abort(node);
        }
    }

    fn report(&mut self, id: NodeId, event: TraceEvent) {
        (self.listener)(NodePath::__new(self.version.info(id), None), event);
    }

    /// A selector first rechecks those of the game's kinds that observe, left of the running child.
    pub(super) fn in_order(&mut self, children: &[NodeId], go_on: Status) -> Status {
        let running = children.iter().position(|&child| self.state.runs(child));
        let running = running.unwrap_or(0);
        let observers = if go_on == Failure {
            &children[..running]
        } else {
            &[]
        };
        let turned = observers.iter().position(|&child| self.has_turned(child));
        if turned.is_some() {
            self.abort(children[running]);
        }
        let mut answers = children[turned.unwrap_or(running)..]
            .iter()
            .map(|&child| self.tick(child));
        answers.find(|&status| status != go_on).unwrap_or(go_on)
    }

    fn has_turned(&mut self, id: NodeId) -> bool {
        let kind = self.version.kind_use(id);
        kind.is_some_and(|(_, it)| it.build.observes)
            && self.step_kind(id, StepAction::Recheck) == Success
    }

    pub(super) fn reactive(&mut self, children: &[NodeId], go_on: Status) -> Status {
        for (index, &child) in children.iter().enumerate() {
            let status = self.tick(child);
            if status != go_on {
                self.abort_each(&children[index + 1..]);
                return status;
            }
        }
        go_on
    }

    pub(super) fn shuffled(
        &mut self,
        id: NodeId,
        starts: bool,
        children: &[NodeId],
        go_on: Status,
    ) -> Status {
        let Shuffled(mut order) = std::mem::take(self.state.of(id));
        if starts {
            order.clear();
            order.extend((0..).take(children.len()));
            shuffle(&mut order, self.game.host());
        }
        let turns = order.iter().map(|&index| children[usize::from(index)]);
        let running = turns.clone().position(|child| self.state.runs(child));
        let mut answers = turns
            .skip(running.unwrap_or(0))
            .map(|child| self.tick(child));
        let status = answers.find(|&status| status != go_on).unwrap_or(go_on);
        *self.state.of(id) = Shuffled(order);
        status
    }

    /// A selector's rota moves past the child that decides it, and a sequence's stays there.
    pub(super) fn rota(
        &mut self,
        id: NodeId,
        begin: Option<fn(&mut Rota, u16)>,
        children: &[NodeId],
        go_on: Status,
    ) -> Status {
        let count = children.len().try_into().unwrap_or(u16::MAX);
        if let Some(begin) = begin {
            begin(self.state.of(id), count);
        }
        while let Some(turn) = self.state.of::<Rota>(id).current() {
            let status = self.tick(children[usize::from(turn)]);
            if status == go_on || status == Success {
                self.state.of::<Rota>(id).advance(count);
            }
            if status != go_on {
                return status;
            }
        }
        go_on
    }

    pub(super) fn branch(&mut self, children: &[NodeId]) -> Status {
        if let Some(&running) = children[1..].iter().find(|&&it| self.state.runs(it)) {
            return self.tick(running);
        }
        match self.tick(children[0]) {
            Success => self.tick(children[1]),
            Failure => self.tick(children[2]),
            Running => Running,
        }
    }

    /// Without a number of `successes`, it needs all.
    pub(super) fn quorum(
        &mut self,
        starts: bool,
        children: &[NodeId],
        successes: Option<u32>,
    ) -> Status {
        let all = children.len().try_into().unwrap_or(u32::MAX);
        let answers = children
            .iter()
            .map(|&child| match self.state.latest[child] {
                Some(result @ (Success | Failure)) if !starts => result,
                _ => self.tick(child),
            });
        let verdict = quorum(answers, successes.unwrap_or(all));
        self.join(children, verdict)
    }

    pub(super) fn race(&mut self, children: &[NodeId]) -> Status {
        let mut answers = children.iter().map(|&child| self.tick(child));
        let first = answers.find(|&status| status != Running);
        self.join(children, first.unwrap_or(Running))
    }

    fn join(&mut self, children: &[NodeId], verdict: Status) -> Status {
        if verdict != Running {
            self.abort_each(children);
        }
        verdict
    }

    pub(super) fn translate(
        &mut self,
        child: NodeId,
        on_success: Status,
        on_failure: Status,
    ) -> Status {
        match self.tick(child) {
            Success => on_success,
            Failure => on_failure,
            Running => Running,
        }
    }

    pub(super) fn again(
        &mut self,
        id: NodeId,
        starts: bool,
        child: NodeId,
        counted: Status,
        times: u32,
    ) -> Status {
        let status = self.tick(child);
        let count = (times > 0).then(|| self.state.of_run::<Count>(id, starts));
        let goes_on = status == counted && !count.is_some_and(|count| count.reaches(times));
        if goes_on { Running } else { status }
    }

    /// Ticks a child, and hands its result to the node's state if it has finished.
    pub(super) fn record(
        &mut self,
        child: NodeId,
        record: impl FnOnce(&mut State, Status),
    ) -> Status {
        let status = self.tick(child);
        if status != Running {
            record(self.state, status);
        }
        status
    }

    pub(super) fn walk(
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
        let (outer, row) = (&mut *self.listener, version.rows[id]);
        let listener = &mut |path: NodePath<'_>, event| {
            let (node, inner) = path.__parts();
            if node.id() > 0 {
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
