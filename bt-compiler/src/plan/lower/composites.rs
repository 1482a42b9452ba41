//! The kinds with several children.

use super::{Lowering, to};
use crate::model::{NodeId, Value};
use crate::plan::{Action, Exits, Item, Op, Point, Rest, Spot, Status, Storage, Test};

impl Lowering<'_> {
    /// Goes from each item to the next while they answer `go_on`.
    pub(super) fn in_order(&mut self, items: &[Item], go_on: Status, exits: Exits) {
        for &item in items {
            let id = self.span(item).start;
            self.item(item, exits.with(go_on, to(id, Point::After)));
            self.mark(id, Point::After);
        }
        self.jump(exits.on(go_on));
    }

    pub(super) fn selector(&mut self, id: NodeId, exits: Exits) {
        let (node, items) = (&self.tree[id], self.items(id));
        let admits = |child: &&NodeId| self.seat(**child).rest == Some(Rest::Admitted);
        let guarded: Vec<NodeId> = node.children.iter().filter(admits).copied().collect();
        if guarded.is_empty() {
            return self.in_order(items, Status::Failure, exits);
        }
        for &child in &guarded {
            self.forget_unless_evaluated(child);
        }
        self.resume_here(id);
        for &child in &guarded {
            self.recheck(id, child);
        }
        self.resuming(|this| this.in_order(items, Status::Failure, exits));
    }

    /// A `?` in an argument can fail a child before its guard is evaluated.
    fn forget_unless_evaluated(&mut self, child: NodeId) {
        let chain = child..=self.tree.through_locals(child);
        let cells: Vec<_> = chain
            .filter(|&id| self.seat(id).storage != Storage::None)
            .collect();
        if cells.len() > 1 {
            self.ops
                .extend(cells.into_iter().map(|id| Op::Do(Action::Reset(id))));
        }
    }

    /// Moves the lane to a guarded child if its condition has turned true while a later one runs.
    fn recheck(&mut self, selector: NodeId, child: NodeId) {
        let later = self.tree[child].end..self.tree[selector].end;
        let Some(places) = self.places(later.clone(), |_| true) else {
            return;
        };
        let guard = self.tree.through_locals(child);
        self.jump_if(Test::At(places), false, to(child, Point::Rechecked));
        self.skip_unless_changed(guard, to(child, Point::Rechecked));
        self.jump_if(Test::Turns(guard), false, to(child, Point::Rechecked));
        if self.abortable(later).is_some() {
            self.act(Action::Abort(self.seat(child).lane, selector));
        }
        self.act(Action::Move(self.seat(child).lane, Spot::Node(child)));
        self.mark(child, Point::Rechecked);
    }

    /// A child that runs on aborts its rival itself, so only one that decides comes back here.
    pub(super) fn reactive(&mut self, id: NodeId, go_on: Status, exits: Exits) {
        let decisive = if go_on == Status::Success {
            Status::Failure
        } else {
            Status::Success
        };
        let (node, items) = (&self.tree[id], self.items(id));
        let after = |child: NodeId| self.tree[child].end..node.end;
        let last_abortable = node
            .children
            .iter()
            .rev()
            .find(|&&child| self.abortable(self.tree.span(child)).is_some());
        self.resume_here(id);
        for &item in items {
            let first = self.span(item).start;
            let mut exits = exits.with(go_on, to(first, Point::After));
            if last_abortable.is_some_and(|&last| first < last) {
                exits = exits.with(decisive, to(id, Point::Abort));
            }
            self.resuming(|this| this.item(item, exits));
            self.mark(first, Point::After);
        }
        self.jump(exits.on(go_on));
        self.mark(id, Point::Abort);
        self.abort_if_among(after(node.children[0]), id);
        self.jump(exits.on(decisive));
    }

    /// Some of a reactive node's children. The node itself aborts what they leave behind.
    pub(super) fn reactive_run(&mut self, items: &[Item], go_on: Status, exits: Exits) {
        for &item in items {
            let first = self.span(item).start;
            self.resuming(|this| this.item(item, exits.with(go_on, to(first, Point::After))));
            self.mark(first, Point::After);
        }
        self.jump(exits.on(go_on));
    }

    pub(super) fn by_turns(&mut self, id: NodeId, exits: Exits) {
        self.act(Action::Order(id));
        self.resume_here(id);
        let outer = std::mem::take(&mut self.ops);
        let lists = self.items(id).iter().map(|&item| {
            let first = self.span(item).start;
            self.resuming(|this| {
                this.item(item, exits.with(Status::Failure, to(first, Point::After)));
            });
            self.mark(first, Point::After);
            std::mem::take(&mut self.ops)
        });
        let turns = Op::Turns(id, lists.collect());
        self.ops = outer;
        self.ops.push(turns);
        self.jump(exits.failure);
    }

    /// Ticks each of a parallel's children that has yet to finish.
    pub(super) fn side_by_side(&mut self, items: &[Item]) {
        for &item in items {
            let first = self.span(item).start;
            let next = to(first, Point::After);
            let exits = Exits {
                success: next,
                failure: next,
                running: next,
            };
            if let Item::Part(part) = item {
                self.call(part, exits);
            } else {
                self.jump_if(Test::Finished(self.seat(first).lane), true, next);
                self.lane(item, exits, [Spot::Succeeded, Spot::Failed]);
            }
            self.mark(first, Point::After);
        }
    }

    pub(super) fn parallel(&mut self, id: NodeId, exits: Exits) {
        self.resume_here(id);
        self.side_by_side(self.items(id));
        if let Value::Flag(require_all) = *self.tree[id].setting("require_all") {
            self.verdict(id, require_all);
        } else {
            self.jump_if(
                Test::Flag(id, "require_all"),
                false,
                to(id, Point::AnyWillDo),
            );
            self.verdict(id, true);
            self.mark(id, Point::AnyWillDo);
            self.verdict(id, false);
        }
        self.join(id, exits);
    }

    /// One child can decide a parallel at once. The other result takes them all.
    fn verdict(&mut self, id: NodeId, require_all: bool) {
        let mut results = [
            (Spot::Succeeded, Point::ChildSucceeded),
            (Spot::Failed, Point::ChildFailed),
        ];
        if require_all {
            results.reverse();
        }
        let [(one, decided), (all, otherwise)] = results;
        for (result, has_it, exit) in [(one, true, decided), (all, false, Point::Running)] {
            for &child in &self.tree[id].children {
                self.jump_if(
                    Test::Is(self.seat(child).lane, result),
                    has_it,
                    to(id, exit),
                );
            }
        }
        self.jump(to(id, otherwise));
    }

    /// Ticks a race's children until one finishes.
    pub(super) fn until_one_finishes(&mut self, items: &[Item], exits: Exits) {
        for &item in items {
            let first = self.span(item).start;
            let exits = exits.with(Status::Running, to(first, Point::After));
            match item {
                Item::Part(part) => self.call(part, exits),
                Item::Node(_) => self.resuming(|this| this.item(item, exits)),
            }
            self.mark(first, Point::After);
        }
    }

    pub(super) fn race(&mut self, id: NodeId, exits: Exits) {
        self.resume_here(id);
        self.until_one_finishes(self.items(id), exits.back_to(id));
        self.join(id, exits);
    }

    /// A fork runs on, or aborts its children and finishes.
    fn join(&mut self, id: NodeId, exits: Exits) {
        self.mark(id, Point::Running);
        self.park(id, exits);
        for (point, exit) in [
            (Point::ChildSucceeded, exits.success),
            (Point::ChildFailed, exits.failure),
        ] {
            self.mark(id, point);
            for &child in &self.tree[id].children {
                self.abort(self.tree.span(child), id);
            }
            self.jump(exit);
        }
    }
}
