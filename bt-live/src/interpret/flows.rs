//! The patterns of control flow that several kinds share.

use bt_core::__private::{Count, Rota, StepAction, quorum, shuffle};
use bt_core::Status::{self, Failure, Running, Success};

use super::state::{Kept, Shuffled};
use super::walk::{Node, Run, Walk};

impl Walk<'_> {
    /// A selector first rechecks those of the game's kinds that observe, left of the running child.
    #[inline]
    pub(super) fn in_order(&mut self, run: Run<'_>, go_on: Status) -> Status {
        let children = &run.node.children;
        let mut first = self.place_among(run, children);
        if go_on == Failure
            && !self.version.uses.is_empty()
            && let Some(turned) = children[..first].iter().position(|it| self.has_turned(it))
        {
            self.abort(&children[first]);
            first = turned;
        }
        self.each_while(&children[first..], go_on)
    }

    /// Where a node goes on among its children, in the order that it tries them.
    #[inline]
    fn place_among<'a>(&self, run: Run<'_>, turns: impl IntoIterator<Item = &'a Node>) -> usize {
        if run.starts {
            return 0;
        }
        let running = turns.into_iter().position(|it| self.state.runs(it.id));
        running.unwrap_or(0)
    }

    #[inline]
    fn each_while<'a>(
        &mut self,
        turns: impl IntoIterator<Item = &'a Node>,
        go_on: Status,
    ) -> Status {
        let mut answers = turns.into_iter().map(|child| self.tick(child));
        answers.find(|&status| status != go_on).unwrap_or(go_on)
    }

    fn has_turned(&mut self, node: &Node) -> bool {
        let kind = self.version.kind_use(node.id);
        kind.is_some_and(|(_, it)| it.build.observes)
            && self.step_kind(node.id, StepAction::Recheck) == Success
    }

    #[inline]
    pub(super) fn reactive(&mut self, run: Run<'_>, go_on: Status) -> Status {
        let mut children = run.node.children.iter();
        let status = self.each_while(&mut children, go_on);
        if !run.starts {
            self.abort_each(children.as_slice());
        }
        status
    }

    pub(super) fn shuffled(&mut self, run: Run<'_>, go_on: Status) -> Status {
        let Node { id, children, .. } = run.node;
        let Shuffled(mut order) = std::mem::take(self.state.of(*id));
        if run.starts {
            order.clear();
            order.extend((0..).take(children.len()));
            shuffle(&mut order, self.game.host());
        }
        let turns = order.iter().map(|&index| &children[usize::from(index)]);
        let first = self.place_among(run, turns.clone());
        let status = self.each_while(turns.skip(first), go_on);
        *self.state.of(*id) = Shuffled(order);
        status
    }

    /// A selector's rota moves past the child that decides it, and a sequence's stays there.
    pub(super) fn rota(
        &mut self,
        run: Run<'_>,
        begin: fn(&mut Rota, u16),
        go_on: Status,
    ) -> Status {
        let Node { id, children, .. } = run.node;
        let count = children.len().try_into().unwrap_or(u16::MAX);
        if run.starts {
            begin(self.state.of(*id), count);
        }
        while let Some(turn) = self.state.of::<Rota>(*id).current() {
            let status = self.tick(&children[usize::from(turn)]);
            if status == go_on || status == Success {
                self.state.of::<Rota>(*id).advance(count);
            }
            if status != go_on {
                return status;
            }
        }
        go_on
    }

    pub(super) fn branch(&mut self, run: Run<'_>) -> Status {
        let children = &run.node.children;
        if let Some(running) = children[1..].iter().find(|it| self.state.runs(it.id)) {
            return self.tick(running);
        }
        match self.tick(&children[0]) {
            Success => self.tick(&children[1]),
            Failure => self.tick(&children[2]),
            Running => Running,
        }
    }

    /// Without a number of `successes`, it needs all.
    pub(super) fn quorum(&mut self, run: Run<'_>, successes: Option<u32>) -> Status {
        let children = &run.node.children;
        let all = children.len().try_into().unwrap_or(u32::MAX);
        let answers = children
            .iter()
            .map(|child| match *self.state.latest(child.id) {
                Some(result @ (Success | Failure)) if !run.starts => result,
                _ => self.tick(child),
            });
        let verdict = quorum(answers, successes.unwrap_or(all));
        self.join(children, verdict)
    }

    pub(super) fn race(&mut self, run: Run<'_>) -> Status {
        let first = self.each_while(&run.node.children, Running);
        self.join(&run.node.children, first)
    }

    fn join(&mut self, children: &[Node], verdict: Status) -> Status {
        if verdict != Running {
            self.abort_each(children);
        }
        verdict
    }

    #[inline]
    pub(super) fn translate(&mut self, run: Run<'_>, success: Status, failure: Status) -> Status {
        match self.tick(run.child()) {
            Success => success,
            Failure => failure,
            Running => Running,
        }
    }

    #[inline]
    pub(super) fn again(&mut self, run: Run<'_>, counted: Status, times: u32) -> Status {
        if run.starts && times > 0 {
            *self.state.of(run.node.id) = Count::default();
        }
        let status = self.tick(run.child());
        let goes_on =
            status == counted && !(times > 0 && self.state.of::<Count>(run.node.id).reaches(times));
        if goes_on { Running } else { status }
    }

    /// Ticks the child, and hands its result to the node's state if it has finished.
    #[inline]
    pub(super) fn record<T: Kept>(
        &mut self,
        run: Run<'_>,
        record: impl FnOnce(&mut T, Status),
    ) -> Status {
        let status = self.tick(run.child());
        if status != Running {
            record(self.state.of(run.node.id), status);
        }
        status
    }
}
