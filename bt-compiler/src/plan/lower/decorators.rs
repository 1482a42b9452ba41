//! The kinds with one child.

use super::{Lowering, to};
use crate::model::{NodeId, Value};
use crate::plan::{
    Action, Answer, Exits, Item, Label, Op, Point, Spot, Status, Storage, Target, Test,
};

impl Lowering<'_> {
    fn child(&self, id: NodeId) -> Item {
        self.items(id)[0]
    }

    fn beneath(&self, id: NodeId) -> std::ops::Range<NodeId> {
        id + 1..self.tree[id].end
    }

    /// Starts the child again on the next tick when it answers `counted`.
    pub(super) fn again(&mut self, id: NodeId, counted: Status, exits: Exits) {
        let counts = self.seat(id).storage != Storage::None;
        if counts {
            self.act(Action::Reset(id));
        }
        self.entry(id..id + 1, Label(id, Point::Child));
        self.item(
            self.child(id),
            exits.with(counted, to(id, Point::ChildAnswered)),
        );
        self.mark(id, Point::ChildAnswered);
        if counts {
            self.jump_if(Test::CountsLast(id), true, exits.on(counted));
        }
        self.park(id, exits);
    }

    pub(super) fn cooldown(&mut self, id: NodeId, exits: Exits) {
        self.jump_if(Test::CoolingDown(id), true, exits.failure);
        self.child_then(id, exits, |_| Action::CoolDown(id));
    }

    pub(super) fn once(&mut self, id: NodeId, exits: Exits) {
        self.ops.push(Op::Switch(
            Answer::Remembered(id),
            exits.with(Status::Running, Target::Next),
        ));
        self.child_then(id, exits, |result| Action::Remember(id, result));
    }

    /// Answers as the child does, after an action if it has finished.
    fn child_then(&mut self, id: NodeId, exits: Exits, action: impl Fn(Status) -> Action) {
        self.item(self.child(id), exits.back_to(id));
        for (point, result) in [
            (Point::ChildSucceeded, Status::Success),
            (Point::ChildFailed, Status::Failure),
        ] {
            self.mark(id, point);
            self.act(action(result));
            self.jump(exits.on(result));
        }
    }

    pub(super) fn timeout(&mut self, id: NodeId, exits: Exits) {
        self.act(Action::Reset(id));
        self.resume_here(id);
        self.jump_if(Test::TimesOut(id), true, to(id, Point::Abort));
        self.resuming(|this| this.item(this.child(id), exits));
        self.mark(id, Point::Abort);
        self.abort_if_among(self.beneath(id), id);
        self.jump(exits.failure);
    }

    /// A timer of 0 is due at once, which is how the service runs on start.
    pub(super) fn service(&mut self, id: NodeId, exits: Exits) {
        self.act(Action::Reset(id));
        self.resume_here(id);
        self.act(Action::Serve(id));
        self.resuming(|this| this.item(this.child(id), exits));
    }

    pub(super) fn local(&mut self, id: NodeId, exits: Exits) {
        if self.seat(id).storage != Storage::None {
            self.jump_if(Test::Binds(id), false, exits.failure);
        }
        self.item(self.child(id), exits);
    }

    pub(super) fn when(&mut self, id: NodeId, exits: Exits) {
        let (node, child) = (&self.tree[id], to(id, Point::Child));
        if let Some(admitted) = self.admission(id) {
            self.jump_if(admitted, true, child);
        }
        self.jump_if(Test::Holds(id), false, exits.failure);
        if !node.aborts_own_branch() {
            self.mark(id, Point::Child);
            return self.item(self.child(id), exits);
        }
        self.jump(child);

        self.resume_here(id);
        self.skip_unless_changed(id, child);
        self.jump_if(Test::Holds(id), true, to(id, Point::Holds));
        self.abort(self.beneath(id), id);
        self.jump(exits.failure);
        self.mark(id, Point::Holds);
        if *node.setting("restart") != Value::Flag(false) {
            self.jump_if(Test::Flag(id, "restart"), false, child);
            self.abort(self.beneath(id), id);
        }
        self.mark(id, Point::Child);
        self.resuming(|this| this.item(this.child(id), exits));
    }

    /// The test of whether the selector has just let this guard in, having evaluated it already.
    fn admission(&self, guard: NodeId) -> Option<Test> {
        let selector = self
            .tree
            .parent_past_locals(guard)
            .filter(|_| self.tree[guard].aborts_lower_priority())?;
        let child = self
            .tree
            .ancestors(guard)
            .take_while(|&id| id != selector)
            .last()
            .unwrap_or(guard);
        self.places(child..child + 1, |_| true).map(Test::At)
    }

    pub(super) fn skip_unless_changed(&mut self, guard: NodeId, skip: Target) {
        if *self.tree[guard].setting("watch") != Value::Absent {
            self.jump_if(Test::Changed(guard), false, skip);
        }
    }

    pub(super) fn decorate(&mut self, id: NodeId, exits: Exits) {
        self.resume_here(id);
        self.jump_if(Test::Acquires(id), false, exits.failure);
        self.jump_if(Test::Overrules(id), true, to(id, Point::Abort));
        let answered = exits
            .back_to(id)
            .with(Status::Running, to(id, Point::ChildRunning));
        self.lane(self.child(id), answered, [Spot::Idle; 2]);
        for (point, status) in [
            (Point::ChildSucceeded, Status::Success),
            (Point::ChildFailed, Status::Failure),
            (Point::ChildRunning, Status::Running),
        ] {
            self.mark(id, point);
            self.act(Action::Note(id, status));
            self.jump(to(id, Point::ChildAnswered));
        }
        self.mark(id, Point::ChildAnswered);
        self.act(Action::Review(id));
        self.jump_if(Test::RunsOn(id), true, to(id, Point::Running));

        self.mark(id, Point::Abort);
        self.abort(self.beneath(id), id);
        self.jump_if(Test::RunsOn(id), true, to(id, Point::Running));
        self.act(Action::End(id));
        self.ops.push(Op::Switch(
            Answer::Noted(id),
            exits.with(Status::Running, exits.failure),
        ));
        self.mark(id, Point::Running);
        self.park(id, exits);
    }
}
