//! What every node does as it starts and ends, whatever its flow.

use super::lowering::{Exits, Lowering, Mode, RESUME};
use crate::model::NodeId;
use crate::plan::flow::{Flow, Role};
use crate::plan::layout::Storage;
use crate::plan::parts::Item;
use crate::plan::shape::Purpose;
use crate::plan::steps::{Member, Place, Routine, Status, Step, Term, core, infix, var};

impl Lowering<'_> {
    /// The top node of a lane, which moves to one of `ends` when that succeeds or fails.
    pub(super) fn region(&mut self, top: Item, exits: Exits, ends: [Place; 2]) {
        let id = self.span(top).start;
        let landings = match id {
            0 => ["succeeded", "failed"],
            _ => ["*_lane_succeeded", "*_lane_failed"],
        };
        self.resuming(|this| {
            if (id, this.purpose) == (0, Purpose::Kind) {
                this.forget_guard(id);
            }
            this.item(top, exits.back_to(id, landings));
        });
        self.endings(id, landings, exits, |this, status| {
            let end = ends[usize::from(status == Status::Failure)];
            this.move_lane(this.layout[id].lane, end);
        });
    }

    pub(super) fn item(&mut self, item: Item, exits: Exits) {
        match item {
            Item::Node(id) => self.node(id, exits),
            Item::Part(part) => {
                self.entry(self.span(item), self.span(item).start, RESUME, None);
                self.call(part, exits);
            }
        }
    }

    pub(super) fn child(&mut self, id: NodeId, exits: Exits) {
        self.item(self.items(id)[0], exits);
    }

    /// The last child, which may come after a branch.
    pub(super) fn body(&mut self, id: NodeId, exits: Exits) {
        let items = self.items(id);
        self.item(items[items.len() - 1], exits);
    }

    /// The status of a node's branch.
    pub(super) fn evaluate_branch(&self, id: NodeId) -> Term {
        let Item::Part(part) = self.items(id)[0] else {
            unreachable!("a branch is a part")
        };
        Term::Run(Routine::Tick(part), vec![Term::Dt])
    }

    pub(super) fn call(&mut self, part: usize, exits: Exits) {
        self.push(Step::Keep);
        let status = Term::Run(Routine::Tick(part), vec![Term::Dt]);
        self.switch(status, exits, |this| this.jump(exits.running));
    }

    fn node(&mut self, id: NodeId, exits: Exits) {
        const ENDS: [&str; 2] = ["*_succeeded", "*_failed"];
        let share = &self.layout[id];
        self.push(Step::Keep);
        if share.is_entered_at_start() {
            self.entry(id..id + 1, id, "start_*", None);
        }
        self.set_aside(id);
        if self.mode == Mode::Traced {
            if share.may_start && !share.is_entered_at_start() {
                self.start_entry(id);
            }
            let arguments = [var("NODES").prefixed("&"), Term::index(id), var("listener")];
            self.switch(
                core("report_start", arguments),
                exits.back_to(id, ENDS),
                |_| {},
            );
        }
        if let Storage::Run(..) = share.storage {
            self.set(Term::Storage(id), core("blank", []));
        }
        let must_leave = self.mode == Mode::Traced
            || matches!(share.role, Role::Parallel | Role::Race | Role::Region);
        if !must_leave && share.contested.is_empty() && share.contested_lanes.is_empty() {
            return self.by_flow(id, exits);
        }
        self.by_flow(id, exits.back_to(id, ENDS));
        self.endings(id, ENDS, exits, |this, status| {
            if must_leave && (share.has_place() || share.may_start) {
                this.only_if(this.lane_of(id).is(infix("|", this.patterns(id))), |this| {
                    this.move_lane(share.lane, Place::Idle);
                });
            }
            this.put_back(id);
            match status {
                Status::Success => this.report(id, "TraceEvent::Succeeded"),
                _ => this.report(id, "TraceEvent::Failed"),
            }
        });
    }

    fn by_flow(&mut self, id: NodeId, exits: Exits) {
        match self.flow(id) {
            &Flow::InOrder(go_on) => {
                self.guarded(id, |this| this.in_order(this.items(id), go_on, exits));
            }
            &Flow::Reactive(go_on) => self.reactive(id, go_on, exits),
            Flow::Turns(turns) => self.turns(id, turns, exits),
            Flow::Ranked(scores, inertia) => self.ranked(id, [scores, inertia], exits),
            Flow::Branch => self.branch(id, exits),
            Flow::Parallel(verdict) => self.parallel(id, verdict, exits),
            Flow::Race => self.race(id, exits),
            &Flow::Answers(success, failure) => {
                let exits_of_child = exits.with(Status::Success, exits.on(success));
                self.child(id, exits_of_child.with(Status::Failure, exits.on(failure)));
            }
            Flow::Again(again) => self.again(id, again, exits),
            Flow::Gate(gate) => self.gate(id, gate, exits),
            Flow::Limit(is_over) => self.limit(id, is_over, exits),
            Flow::Periodic(periodic) => self.periodic(id, periodic, exits),
            Flow::When(observer) => self.when(id, observer, exits),
            Flow::Pause(condition) => self.pause(id, condition, exits),
            Flow::States => self.states(id, exits),
            Flow::Decorate(decorator) => self.decorate(id, decorator, exits),
            Flow::Call(arguments) => self.local(id, arguments, exits),
            &Flow::If(control, skipped) => self.choose(id, control, skipped, exits),
            Flow::Match(control) => self.arms(id, control, exits),
            Flow::While(control) => self.while_true(id, control, exits),
            Flow::ForRange(control) => self.for_range(id, control, exits),
            Flow::ForList(control) => self.for_list(id, control, exits),
            Flow::Test(test) => {
                self.jump_if(test.clone().negated(), exits.failure);
                self.jump(exits.success);
            }
            Flow::Answer(status) => self.answer(id, status.clone(), exits),
            Flow::Expression(leaf) => self.expression(id, leaf, exits),
            Flow::Wait(seconds, _) => self.wait(id, seconds, exits),
            Flow::Move(movement) => self.walk(id, movement, exits),
            Flow::Task(task) if task.hooks.with.is_some() || self.mode == Mode::Traced => {
                self.lent_task(id, task, exits);
            }
            Flow::Task(task) => self.task(id, task, exits),
            Flow::Slot(hooks) => self.slot(id, hooks, exits),
            Flow::Latent(begin, _) => self.latent(id, begin, exits),
            Flow::Hole => {
                let stores = self.terms(id).store_arguments();
                self.steps.extend(stores.map(Step::Do));
                self.answer(id, Term::Hole(id, "Tick"), exits);
            }
        }
    }

    fn report(&mut self, id: NodeId, event: &'static str) {
        if self.mode == Mode::Traced {
            let (nodes, event) = (var("NODES").prefixed("&"), Term::Core(event));
            let arguments = [nodes, Term::index(id), event, var("listener")];
            self.run(core("report", arguments));
        }
    }

    /// Takes a rival's state out of the room that a node is about to use.
    fn set_aside(&mut self, id: NodeId) {
        let share = &self.layout[id];
        let take = |&member: &Member| {
            let blank = match member {
                Member::Cell(cell) => Term::EmptyCell(cell),
                _ => core("blank", []),
            };
            core("replace", [Term::Member(member).lent(), blank])
        };
        let taken: Vec<_> = share.contested.iter().map(take).collect();
        if !taken.is_empty() {
            self.variable(aside(id), Term::Core("None"));
            self.set(aside(id), Term::Tuple(taken).some());
        }
        // While a fork further up starts, the spares are its own, and no lane beneath it has a rival.
        if !share.contested_lanes.is_empty() {
            self.variable(has_rival(id), Term::flag(false));
            let is_idle = self.lane_of(id).is(Term::idle(share.lane));
            self.set(has_rival(id), is_idle.negated());
            self.if_rival(id, |this| this.swap_spares(share.contested_lanes.clone()));
        }
    }

    /// The node has finished, and the branch that it might have preempted runs on.
    fn put_back(&mut self, id: NodeId) {
        let contested = &self.layout[id].contested;
        if !contested.is_empty() {
            let members = Term::Tuple(contested.iter().copied().map(Term::Member).collect());
            let was_taken = core("Option::take", [aside(id).lent()]).binds(var("rival").some());
            self.only_if(was_taken, |this| this.set(members, var("rival")));
        }
        let lanes = self.layout[id].contested_lanes.clone();
        self.if_rival(id, |this| this.swap_spares(lanes));
    }

    /// Moves the lane to a node that is no leaf. The lanes of a rival that it has set aside go back
    /// in place just long enough to be aborted.
    pub(super) fn rest_above(&mut self, id: NodeId, state: Option<Term>, exits: Exits) {
        let share = &self.layout[id];
        self.if_rival(id, |this| {
            this.swap_spares(share.contested_lanes.clone());
            this.abort_lane(share.lane, id);
            this.swap_spares(share.contested_lanes.clone());
        });
        self.rest(id, state, exits);
    }

    fn if_rival(&mut self, id: NodeId, lower: impl FnOnce(&mut Self)) {
        if !self.layout[id].contested_lanes.is_empty() {
            self.only_if(has_rival(id), lower);
        }
    }

    pub(super) fn swap_spares(&mut self, lanes: impl IntoIterator<Item = usize>) {
        for lane in lanes {
            let both = [Member::Lane(lane), Member::Spare(lane)];
            self.run(core("swap", both.map(|member| Term::Member(member).lent())));
        }
    }
}

fn aside(id: NodeId) -> Term {
    Term::Variable("aside", Some(id))
}

fn has_rival(id: NodeId) -> Term {
    Term::Variable("has_rival", Some(id))
}
