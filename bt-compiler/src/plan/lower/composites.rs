//! The flows with several children.

use std::ops::Range;

use super::lowering::{ABORT, AFTER, CHILD_ENDS, Exits, Lowering, RUNS_ON, to};
use crate::model::NodeId;
use crate::plan::flow::{Role, Turns, Verdict};
use crate::plan::parts::Item;
use crate::plan::steps::{Place, Status, Step, Term, core, infix};

/// Searching for the best score is quicker than sorting, unless very many children fail.
const FEW_SCORES: usize = 32;
/// If more children than this can shield a reactive node, one test comes before theirs.
const FEW_SHIELDS: usize = 3;

impl Lowering<'_> {
    /// Goes from each item to the next while they answer `go_on`.
    pub(super) fn in_order(&mut self, items: &[Item], go_on: Status, exits: Exits) {
        for &item in items {
            let first = self.span(item).start;
            self.item(item, exits.with(go_on, to(first, AFTER)));
            self.mark(first, AFTER);
        }
        self.jump(exits.on(go_on));
    }

    /// Lowers the items in order, each resumed only once it is reached. `exits_of` takes an item's
    /// first node.
    pub(super) fn left_to_right(
        &mut self,
        id: NodeId,
        items: &[Item],
        go_on: Status,
        exits: Exits,
        exits_of: impl Fn(NodeId) -> Exits,
    ) {
        const TURN: &str = "*_turn";
        let jumps = self.apart(|this| {
            for &item in &items[1..] {
                let span = this.span(item);
                if let Some(shields) = this.shields_among(span.clone()) {
                    this.jump_if(shields, to(span.start, TURN));
                }
            }
        });
        match self.is_shielded(id).filter(|_| jumps.len() > FEW_SHIELDS) {
            Some(is_shielded) => self.push(Step::If(is_shielded, jumps, Vec::new())),
            None => self.steps.extend(jumps),
        }
        for &item in items {
            let first = self.span(item).start;
            self.mark(first, TURN);
            self.resume_until(item, go_on, exits_of(first));
        }
        self.jump(exits.on(go_on));
    }

    /// Starts or resumes an item, and goes on with the next step if it answers `go_on`.
    fn resume_until(&mut self, item: Item, go_on: Status, exits: Exits) {
        let first = self.span(item).start;
        self.resuming(|this| this.item(item, exits.with(go_on, to(first, AFTER))));
        self.mark(first, AFTER);
    }

    /// A child that runs on aborts its rival itself, so only one that decides comes back here.
    pub(super) fn reactive(&mut self, id: NodeId, go_on: Status, exits: Exits) {
        let (node, decisive) = (&self.tree[id], go_on.inverted());
        let is_abortable = |&&child: &&NodeId| self.abortable(self.tree.span(child)).is_some();
        let last_abortable = node.children.iter().rfind(is_abortable);
        self.resume_here(id);
        self.left_to_right(
            id,
            self.items(id),
            go_on,
            exits,
            |first| match last_abortable {
                Some(&last) if first < last => exits.with(decisive, to(id, ABORT)),
                _ => exits,
            },
        );
        self.mark(id, ABORT);
        self.abort_if_among(self.tree[node.children[0]].end..node.end, id);
        self.jump(exits.on(decisive));
    }

    pub(super) fn turns(&mut self, id: NodeId, turns: &Turns, exits: Exits) {
        const DECIDED: &str = "*_decided";
        let (go_on, decisive) = (turns.go_on, turns.go_on.inverted());
        self.push(turns.begin.clone());
        self.resume_here(id);
        let of_children = exits.with(decisive, to(id, DECIDED));
        self.take_turns(id, &turns.current, Some(&turns.advance), go_on, of_children);
        self.mark(id, DECIDED);
        self.steps
            .extend(turns.always_advances.then(|| turns.advance.clone()));
        self.jump(exits.on(decisive));
    }

    /// A child that runs on aborts its rival itself, so only a result comes back here.
    pub(super) fn ranked(&mut self, id: NodeId, [scores, inertia]: [&Term; 2], exits: Exits) {
        let (children, order) = (&self.tree[id].children, Term::Variable("order", Some(id)));
        let running = children
            .iter()
            .map(|&child| self.rests_in(self.tree.span(child)));
        let running = Term::Array(running.collect());
        let mut scores = core(
            "favoring",
            [scores.clone(), inertia.clone(), running.clone()],
        );
        if let Some(is_shielded) = self.is_shielded(id) {
            scores = is_shielded.matched(Term::flag(true), core("only_running", [running]), scores);
        }
        let [new, next] = match children.len() {
            ..=FEW_SCORES => ["Ranking", "Ranking::take"],
            _ => ["Order::by_score", "Order::take"],
        };
        self.resume_here(id);
        self.bind(order.clone().prefixed("mut"), core(new, [scores]));
        let (next, of_children) = (core(next, [order.lent()]), exits.back_to(id, CHILD_ENDS));
        self.take_turns(id, &next, None, Status::Failure, of_children);
        self.endings(id, CHILD_ENDS, exits, |this, _| {
            this.abort_if_among(this.beneath(id), id);
        });
    }

    /// The only loop in a tick. Each child has one turn at most.
    fn take_turns(
        &mut self,
        id: NodeId,
        current: &Term,
        advance: Option<&Step>,
        go_on: Status,
        exits: Exits,
    ) {
        let mut arms = Vec::new();
        for (index, &item) in self.items(id).iter().enumerate() {
            let steps = self.apart(|this| this.resume_until(item, go_on, exits));
            arms.push((Term::index(index).some(), steps));
        }
        arms.push((Term::Any, vec![Step::Jump(exits.on(go_on))]));
        let turn = [Step::Match(current.clone(), arms)]
            .into_iter()
            .chain(advance.cloned());
        self.push(Step::Repeat(self.items(id).len(), turn.collect()));
        self.jump(exits.on(go_on));
    }

    pub(super) fn branch(&mut self, id: NodeId, exits: Exits) {
        const WAYS: [&str; 2] = ["*_then", "*_else"];
        self.child(id, exits.back_to(id, WAYS));
        for (way, &item) in WAYS.into_iter().zip(&self.items(id)[1..]) {
            self.mark(id, way);
            self.item(item, exits);
        }
    }

    /// Ticks each of a parallel's children that has yet to finish.
    pub(super) fn side_by_side(&mut self, items: &[Item]) {
        for &item in items {
            let first = self.span(item).start;
            let next = to(first, AFTER);
            let exits = Exits {
                success: next,
                failure: next,
                running: next,
            };
            if let Item::Part(part) = item {
                self.call(part, exits);
            } else {
                let ends = [Place::Succeeded, Place::Failed];
                self.jump_if(self.has_ended(first, &ends), next);
                self.region(item, exits, ends);
            }
            self.mark(first, AFTER);
        }
    }

    pub(super) fn has_ended(&self, child: NodeId, ends: &[Place]) -> Term {
        let place = |&end: &Place| Term::Place(self.layout[child].lane, end, Vec::new());
        self.lane_of(child).is(infix("|", ends.iter().map(place)))
    }

    pub(super) fn parallel(&mut self, id: NodeId, verdict: &Verdict<'_>, exits: Exits) {
        self.resume_here(id);
        if !self.is_uninterruptible(id) {
            self.side_by_side(self.items(id));
        }
        match verdict {
            Verdict::NextTick => self.uninterruptible(id),
            Verdict::All(require_all) => match require_all.known() {
                Some(&require_all) => self.verdict(id, require_all),
                None => {
                    self.only_if(self.terms(id).flag(require_all), |this| {
                        this.verdict(id, true);
                    });
                    self.verdict(id, false);
                }
            },
            Verdict::AtLeast(successes) => {
                let result = |&child| core("result_in", [self.lane_of(child).prefixed("&")]);
                let results = Term::Array(self.tree[id].children.iter().map(result).collect());
                let verdict = core("quorum", [results, self.terms(id).count(successes)]);
                self.switch(verdict, exits.back_to(id, CHILD_ENDS), |_| {});
            }
        }
        self.join(id, exits);
    }

    /// One child can decide a parallel at once. The other result takes them all.
    pub(super) fn verdict(&mut self, id: NodeId, require_all: bool) {
        let mut results = [
            (Place::Succeeded, CHILD_ENDS[0]),
            (Place::Failed, CHILD_ENDS[1]),
        ];
        if require_all {
            results.reverse();
        }
        let [(one, decided), (all, otherwise)] = results;
        for &child in &self.tree[id].children {
            self.jump_if(self.has_ended(child, &[one]), to(id, decided));
        }
        for &child in &self.tree[id].children {
            self.jump_if(self.has_ended(child, &[all]).negated(), to(id, RUNS_ON));
        }
        self.jump(to(id, otherwise));
    }

    /// Ticks a race's children until one finishes.
    pub(super) fn until_one_finishes(&mut self, items: &[Item], exits: Exits) {
        for &item in items {
            if let Item::Part(part) = item {
                let first = self.span(item).start;
                self.call(part, exits.with(Status::Running, to(first, AFTER)));
                self.mark(first, AFTER);
            } else {
                self.resume_until(item, Status::Running, exits);
            }
        }
    }

    pub(super) fn race(&mut self, id: NodeId, exits: Exits) {
        self.resume_here(id);
        self.until_one_finishes(self.items(id), exits.back_to(id, CHILD_ENDS));
        self.join(id, exits);
    }

    /// A fork runs on, or aborts its children and finishes.
    fn join(&mut self, id: NodeId, exits: Exits) {
        self.mark(id, RUNS_ON);
        self.rest_above(id, None, exits);
        self.endings(id, CHILD_ENDS, exits, |this, _| this.abort_children(id));
    }

    pub(super) fn abort_children(&mut self, id: NodeId) {
        for region in self.regions(id) {
            self.abort(region, id);
        }
    }

    /// The nodes beneath a fork, by the lane that they begin in.
    pub(super) fn regions(&self, id: NodeId) -> Vec<Range<NodeId>> {
        if self.layout[id].role == Role::Region {
            return vec![self.beneath(id)];
        }
        let children = self.tree[id].children.iter();
        children.map(|&child| self.tree.span(child)).collect()
    }
}
