//! The flows with several children.

use super::lowering::{ABORT, AFTER, CHILD_ENDS, Exits, Lowering, RUNS_ON, to};
use crate::model::{Flag, NodeId};
use crate::plan::parts::Item;
use crate::plan::steps::{Place, Status, Step, Term, core, infix, var};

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

    /// The same, with each item resumed only once it is reached. `exits_of` takes its first node.
    pub(super) fn left_to_right(
        &mut self,
        items: &[Item],
        go_on: Status,
        exits: Exits,
        exits_of: impl Fn(NodeId) -> Exits,
    ) {
        for &item in items {
            self.resume_until(item, go_on, exits_of(self.span(item).start));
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
        self.left_to_right(self.items(id), go_on, exits, |first| match last_abortable {
            Some(&last) if first < last => exits.with(decisive, to(id, ABORT)),
            _ => exits,
        });
        self.mark(id, ABORT);
        self.abort_if_among(self.tree[node.children[0]].end..node.end, id);
        self.jump(exits.on(decisive));
    }

    /// The only loop in a tick. Each child has one turn at most.
    pub(super) fn ordered(&mut self, id: NodeId, order: &Term, exits: Exits) {
        let (cell, own) = (Term::Storage(id), || var("order"));
        let pattern = Term::Cell(id, vec![own()]);
        self.set(cell.clone(), Term::Cell(id, vec![order.clone()]));
        self.resume_here(id);
        let mut arms = Vec::new();
        for (index, &item) in self.items(id).iter().enumerate() {
            let steps = self.apart(|this| this.resume_until(item, Status::Failure, exits));
            arms.push((Term::index(index).some(), steps));
        }
        arms.push((Term::Any, vec![Step::Jump(exits.failure)]));
        let advance = Step::Do(core("Order::advance", [own()]));
        let turn = vec![
            Step::LetElse(pattern.clone(), cell.clone().prefixed("&"), exits.failure),
            Step::Match(core("Order::current", [own()]), arms),
            Step::If(cell.lent().binds(pattern), vec![advance], Vec::new()),
        ];
        self.push(Step::Repeat(self.items(id).len(), turn));
        self.jump(exits.failure);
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

    fn has_ended(&self, child: NodeId, ends: &[Place]) -> Term {
        let place = |&end: &Place| Term::Place(self.layout[child].lane, end, Vec::new());
        self.lane_of(child).is(infix("|", ends.iter().map(place)))
    }

    pub(super) fn parallel(&mut self, id: NodeId, require_all: &Flag, exits: Exits) {
        self.resume_here(id);
        self.side_by_side(self.items(id));
        if let Some(&require_all) = require_all.known() {
            self.verdict(id, require_all);
        } else {
            self.only_if(self.terms(id).flag(require_all), |this| {
                this.verdict(id, true);
            });
            self.verdict(id, false);
        }
        self.join(id, exits);
    }

    /// One child can decide a parallel at once. The other result takes them all.
    fn verdict(&mut self, id: NodeId, require_all: bool) {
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
        for &child in &self.tree[id].children {
            self.abort(self.tree.span(child), id);
        }
    }
}
