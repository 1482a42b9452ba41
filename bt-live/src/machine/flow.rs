//! Composites, decorators and game-defined kinds.

use bt_compiler::catalog::{Pace, Rule};
use bt_compiler::model::{NodeId, Value};
use bt_core::__private::{Step, StepAction, count_run, shuffle, times_out};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{NodeInfo, TraceEvent};

use super::Pass;

impl<'a> Pass<'a> {
    pub(super) fn tick(&mut self, id: NodeId) -> Status {
        // Compiled code reports such a node itself.
        if self.version.tree[id].rule() == Rule::Local {
            let status = self.step_kind(id, StepAction::Tick);
            self.machine.latest[id] = Some(status);
            return status;
        }
        let starts = !self.machine.runs(id);
        if starts {
            self.report(id, TraceEvent::Started);
        }
        let status = self.by_rule(id, starts);
        self.machine.latest[id] = Some(status);
        match status {
            Success => self.report(id, TraceEvent::Succeeded),
            Failure => self.report(id, TraceEvent::Failed),
            Running => {}
        }
        status
    }

    pub(super) fn abort(&mut self, id: NodeId) {
        if !self.machine.runs(id) {
            return;
        }
        self.machine.latest[id] = None;
        match self.version.tree[id].rule() {
            Rule::Local => {
                self.step_kind(id, StepAction::Abort);
                return;
            }
            Rule::Builtin(Pace::Move { .. }, _) => self.abort_move(id),
            _ => self.abort_each(self.children(id)),
        }
        self.report(id, TraceEvent::Aborted);
    }

    fn abort_each(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            self.abort(node);
        }
    }

    fn report(&mut self, id: NodeId, event: TraceEvent) {
        (self.listener)(self.version.info(id), event);
    }

    fn children(&self, id: NodeId) -> &'a [NodeId] {
        &self.version.tree[id].children
    }

    fn by_rule(&mut self, id: NodeId, starts: bool) -> Status {
        let (node, seat) = (&self.version.tree[id], self.version.seats[id]);
        let (children, child) = (self.children(id), id + 1);
        match (node.rule(), &node.settings[..]) {
            (Rule::Sequence | Rule::Subtree, _) => {
                self.in_order(&children[self.resume_at(children)..], Success)
            }
            (Rule::Selector, _) => self.selector(children),
            (Rule::ReactiveSequence, _) => self.reactive(children, Success),
            (Rule::ReactiveSelector, _) => self.reactive(children, Failure),
            (Rule::RandomSelector, _) => self.random_selector(children, seat, starts),
            (Rule::Parallel, &[Value::Flag(all)]) => self.parallel(children, all, starts),
            (Rule::Race, _) => self.race(children),
            (Rule::Invert, _) => self.translate(child, Failure, Success),
            (Rule::Succeed, _) => self.translate(child, Success, Success),
            (Rule::Fail, _) => self.translate(child, Failure, Failure),
            (Rule::UntilFail, _) => self.translate(child, Running, Success),
            (Rule::UntilSuccess, _) => self.translate(child, Success, Running),
            (Rule::Repeat, &[Value::Count(times)]) => self.again(id, Success, times, starts),
            (Rule::Retry, &[Value::Count(times)]) => self.again(id, Failure, times, starts),
            (Rule::Cooldown, &[Value::Number(seconds)]) => self.cooldown(id, seconds),
            (Rule::Timeout, &[Value::Number(seconds)]) => self.timeout(id, seconds, starts),
            (Rule::Once, _) => match self.machine.latest[child] {
                Some(result @ (Success | Failure)) => result,
                _ => self.tick(child),
            },
            _ => self.leaf(id, starts),
        }
    }

    fn resume_at(&self, children: &[NodeId]) -> usize {
        let running = children.iter().position(|&child| self.machine.runs(child));
        running.unwrap_or(0)
    }

    fn in_order(&mut self, children: &[NodeId], go_on: Status) -> Status {
        let mut answers = children.iter().map(|&child| self.tick(child));
        answers.find(|&status| status != go_on).unwrap_or(go_on)
    }

    fn selector(&mut self, children: &[NodeId]) -> Status {
        let running = self.resume_at(children);
        let turned = children[..running]
            .iter()
            .position(|&child| self.has_turned(child));
        if turned.is_some() {
            self.abort(children[running]);
        }
        self.in_order(&children[turned.unwrap_or(running)..], Failure)
    }

    /// Whether it is a game-defined kind whose observing `when` has turned true.
    fn has_turned(&mut self, id: NodeId) -> bool {
        let version = self.version;
        version.tree[id].rule() == Rule::Local
            && version.uses[version.seats[id]].build.observes
            && self.step_kind(id, StepAction::Recheck) == Success
    }

    fn reactive(&mut self, children: &[NodeId], go_on: Status) -> Status {
        for (index, &child) in children.iter().enumerate() {
            let status = self.tick(child);
            if status != go_on {
                self.abort_each(&children[index + 1..]);
                return status;
            }
        }
        go_on
    }

    fn random_selector(&mut self, children: &[NodeId], seat: usize, starts: bool) -> Status {
        let turns = seat..seat + children.len();
        if starts {
            let order = &mut self.machine.orders[turns.clone()];
            order.iter_mut().zip(0..).for_each(|(turn, at)| *turn = at);
            shuffle(order, self.game.host());
        }
        let child_at = |pass: &Self, turn: usize| children[usize::from(pass.machine.orders[turn])];
        let mut earlier = turns.clone();
        let running = earlier.find(|&turn| self.machine.runs(child_at(self, turn)));
        let rest = running.unwrap_or(seat)..turns.end;
        let mut answers = rest.map(|turn| self.tick(child_at(self, turn)));
        answers.find(|&status| status != Failure).unwrap_or(Failure)
    }

    fn parallel(&mut self, children: &[NodeId], require_all: bool, starts: bool) -> Status {
        let answers = children
            .iter()
            .map(|&child| match self.machine.latest[child] {
                Some(result @ (Success | Failure)) if !starts => result,
                _ => self.tick(child),
            });
        let decisive = if require_all { Failure } else { Success };
        let verdict = answers.max_by_key(|&answer| (answer == decisive, answer == Running));
        self.join(children, verdict)
    }

    fn race(&mut self, children: &[NodeId]) -> Status {
        let mut answers = children.iter().map(|&child| self.tick(child));
        let first = answers.find(|&status| status != Running);
        self.join(children, first)
    }

    fn join(&mut self, children: &[NodeId], verdict: Option<Status>) -> Status {
        let verdict = verdict.unwrap_or(Running);
        if verdict != Running {
            self.abort_each(children);
        }
        verdict
    }

    fn translate(&mut self, child: NodeId, on_success: Status, on_failure: Status) -> Status {
        match self.tick(child) {
            Success => on_success,
            Failure => on_failure,
            Running => Running,
        }
    }

    fn again(&mut self, id: NodeId, counted: Status, times: u32, starts: bool) -> Status {
        let seat = self.version.seats[id];
        if starts {
            self.machine.counts[seat] = 0;
        }
        let status = self.tick(id + 1);
        let goes_on = status == counted && !count_run(times, &mut self.machine.counts[seat]);
        if goes_on { Running } else { status }
    }

    fn cooldown(&mut self, id: NodeId, seconds: f32) -> Status {
        let (seat, now) = (self.version.seats[id], self.machine.clock);
        if now.is_before(self.machine.deadlines[seat]) {
            return Failure;
        }
        let status = self.tick(id + 1);
        if status != Running {
            self.machine.deadlines[seat] = now.plus(seconds);
        }
        status
    }

    fn timeout(&mut self, id: NodeId, seconds: f32, starts: bool) -> Status {
        let elapsed = &mut self.machine.timers[self.version.seats[id]];
        if starts {
            *elapsed = 0.0;
        }
        if times_out(seconds, elapsed, self.dt) {
            self.abort(id + 1);
            return Failure;
        }
        self.tick(id + 1)
    }

    /// Runs a game-defined kind's compiled body, on this tree's clock and with its events.
    fn step_kind(&mut self, id: NodeId, action: StepAction) -> Status {
        let (version, seat) = (self.version, self.version.seats[id]);
        let (memory, names) = self.game.body(seat).lend();
        if let Some(clock) = memory.clock {
            *clock = self.machine.clock;
        }
        if let Some(home) = memory.home {
            *home = self.machine.home;
        }
        for (lent, name) in memory.events.iter_mut().zip(names) {
            if let Some(event) = version.event(name) {
                *lent = std::mem::take(&mut self.machine.mailboxes[event]);
            }
        }
        let (outer, row) = (&mut *self.listener, version.rows[id]);
        // The body's own table begins with a selector that this tree does not have.
        let listener = &mut |node: &'static NodeInfo, event| {
            if let Some(offset) = node.id().checked_sub(1) {
                outer(&version.nodes[row + offset], event);
            }
        };
        let step = Step {
            action,
            dt: if action == StepAction::Abort {
                0.0
            } else {
                self.dt
            },
            settings: &version.uses[seat].settings,
            listener,
        };
        let status = self.game.step_body(seat, step);
        self.machine.collect_events(version, self.game.body(seat));
        self.machine.collect_events(version, self.game.compiled());
        status
    }
}
