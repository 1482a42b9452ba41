//! The patterns of control flow that several kinds share.

use bt_compiler::model::{Number, Operand};
use bt_core::__private::{Count, Rota, draw_scores, quorum, rank_last_first, shuffle};
use bt_core::Status::{self, Failure, Running, Success};

use super::state::Order;
use super::walk::{Node, Visit, Walk};

impl Walk<'_> {
    #[inline]
    pub(super) fn in_order(&mut self, visit: Visit<'_>, go_on: Status) -> Status {
        let mut children = &visit.node.children[..];
        if let Some(first) = self.resumed_child(visit) {
            children = &children[first..];
        }
        self.each_while(children, go_on)
    }

    /// Where a node goes on among its children, in the order that it tries them.
    #[inline]
    pub(super) fn place_among<'a>(
        &self,
        visit: Visit<'_>,
        turns: impl IntoIterator<Item = &'a Node>,
    ) -> Option<usize> {
        if visit.starts {
            return None;
        }
        turns
            .into_iter()
            .position(|child| self.state.runs(child.id))
    }

    /// The child that a node goes on with: the one that runs, or one that a patch has left to start.
    #[inline]
    fn resumed_child(&self, visit: Visit<'_>) -> Option<usize> {
        if visit.starts {
            return None;
        }
        let children = &visit.node.children;
        (self.place_among(visit, children)).or_else(|| self.left_to_start(children))
    }

    #[cold]
    fn left_to_start(&self, children: &[Node]) -> Option<usize> {
        (children.iter()).position(|child| self.state.starting.contains(&child.id))
    }

    #[inline]
    pub(super) fn each_while<'a>(
        &mut self,
        turns: impl IntoIterator<Item = &'a Node>,
        go_on: Status,
    ) -> Status {
        for child in turns {
            let status = self.tick(child);
            if status != go_on {
                return status;
            }
        }
        go_on
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a hint left it a second call")]
    pub(super) fn reactive(&mut self, visit: Visit<'_>, go_on: Status) -> Status {
        let mut children = visit.node.children.iter();
        if let Some(first) = self.shielded_child(visit) {
            children = visit.node.children[first..].iter();
        }
        let status = self.each_while(&mut children, go_on);
        if !visit.starts {
            self.abort_each(children.as_slice());
        }
        status
    }

    pub(super) fn shuffled(&mut self, visit: Visit<'_>, go_on: Status) -> Status {
        self.ordered(visit, go_on, |walk, order| shuffle(order, walk.game.host()))
    }

    pub(super) fn scored(&mut self, visit: Visit<'_>, scores: &[Number], draws: bool) -> Status {
        self.ordered(visit, Failure, |walk, order| {
            let mut scores: Vec<_> = scores.iter().map(|score| walk.get(score)).collect();
            if draws {
                draw_scores(&mut scores, walk.game.host());
            }
            rank(order, &scores);
        })
    }

    /// When it starts, `arrange` is given the children from left to right.
    fn ordered(
        &mut self,
        visit: Visit<'_>,
        go_on: Status,
        arrange: impl FnOnce(&mut Self, &mut Vec<u16>),
    ) -> Status {
        let Node { id, children, .. } = visit.node;
        let Order(mut order) = std::mem::take(self.state.of(*id));
        if visit.starts {
            order.clear();
            order.extend((0..).take(children.len()));
            arrange(self, &mut order);
        }
        let turns = order
            .iter()
            .filter_map(|&index| children.get(usize::from(index)));
        let first = self.place_among(visit, turns.clone()).unwrap_or(0);
        let status = self.each_while(turns.skip(first), go_on);
        *self.state.of(*id) = Order(order);
        status
    }

    pub(super) fn ranked(
        &mut self,
        visit: Visit<'_>,
        scores: &[Number],
        inertia: &Number,
    ) -> Status {
        let children = &visit.node.children;
        if let Some(shielded) = self.shielded_child(visit) {
            return self.tick(&children[shielded]);
        }
        let rival = children.iter().position(|child| self.state.runs(child.id));
        let mut scores: Vec<_> = scores.iter().map(|score| self.get(score)).collect();
        if let Some(rival) = rival {
            scores[rival] += self.get(inertia);
        }
        let mut order = vec![0; children.len()];
        rank(&mut order, &scores);
        let mut answers = order.into_iter().map(usize::from);
        let decided = answers.find_map(|index| {
            Some((index, self.tick(&children[index]))).filter(|answer| answer.1 != Failure)
        });
        if let Some(rival) =
            rival.filter(|&rival| decided.is_none_or(|(winner, _)| winner != rival))
        {
            self.abort(&children[rival]);
        }
        decided.map_or(Failure, |(_, status)| status)
    }

    /// A selector's rota moves past the child that decides it, and a sequence's stays there.
    pub(super) fn rota(
        &mut self,
        visit: Visit<'_>,
        begin: fn(&mut Rota, u16),
        go_on: Status,
    ) -> Status {
        let Node { id, children, .. } = visit.node;
        let count = children.len().try_into().unwrap_or(u16::MAX);
        if visit.starts {
            begin(self.state.of(*id), count);
        }
        while let Some(turn) = self.state.of::<Rota>(*id).current() {
            let status = self.tick(&children[usize::from(turn % count)]);
            if status == go_on || status == Success {
                self.state.of::<Rota>(*id).advance(count);
            }
            if status != go_on {
                return status;
            }
        }
        go_on
    }

    pub(super) fn branch(&mut self, visit: Visit<'_>) -> Status {
        let children = &visit.node.children;
        if let Some(running) = self.resumed_child(visit)
            && running > 0
        {
            return self.tick(&children[running]);
        }
        match self.tick(&children[0]) {
            Success => self.tick(&children[1]),
            Failure => self.tick(&children[2]),
            Running => Running,
        }
    }

    /// A quorum without a number of `successes` needs all of its children to succeed.
    pub(super) fn quorum(
        &mut self,
        visit: Visit<'_>,
        successes: impl FnOnce(&Self) -> Option<u32>,
    ) -> Status {
        let children = &visit.node.children;
        let all = children.len().try_into().unwrap_or(u32::MAX);
        for child in children {
            if visit.starts || !matches!(self.state.latest(child.id), Some(Success | Failure)) {
                *self.state.latest(child.id) = Some(self.tick(child));
            }
        }
        let successes = successes(self).unwrap_or(all);
        let answers = children.iter();
        let verdict = quorum(
            answers.filter_map(|child| *self.state.latest(child.id)),
            successes,
        );
        self.join(children, verdict)
    }

    pub(super) fn race(&mut self, visit: Visit<'_>) -> Status {
        let first = self.each_while(&visit.node.children, Running);
        self.join(&visit.node.children, first)
    }

    fn join(&mut self, children: &[Node], verdict: Status) -> Status {
        if verdict != Running {
            self.abort_each(children);
        }
        verdict
    }

    #[inline]
    pub(super) fn translate(
        &mut self,
        visit: Visit<'_>,
        success: Status,
        failure: Status,
    ) -> Status {
        match self.tick(visit.child()) {
            Success => success,
            Failure => failure,
            Running => Running,
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a hint left it a second call")]
    pub(super) fn again(
        &mut self,
        visit: Visit<'_>,
        counted: Status,
        times: &Operand<u32>,
    ) -> Status {
        let (id, counts) = (visit.node.id, || times.known() != Some(&0));
        if visit.starts && counts() {
            *self.state.of(id) = Count::default();
        }
        let status = self.tick(visit.child());
        if status != counted {
            return status;
        }
        let times = self.get(times);
        let is_done = counts() && self.state.of::<Count>(id).reaches(times);
        if is_done { status } else { Running }
    }

    /// Ticks the child, and hands on its result if it has finished.
    #[inline]
    pub(super) fn record(
        &mut self,
        visit: Visit<'_>,
        record: impl FnOnce(&mut Self, Status),
    ) -> Status {
        let status = self.tick(visit.child());
        if status != Running {
            record(self, status);
        }
        status
    }
}

fn rank(order: &mut Vec<u16>, scores: &[f32]) {
    let ranked = rank_last_first(order, scores);
    order.truncate(ranked);
    order.reverse();
}
