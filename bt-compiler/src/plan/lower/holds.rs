//! `uninterruptible`, `pause_while` and `states`, and the functions that serve them.

use std::ops::Range;

use super::lowering::{CHILD_ENDS, Exits, Lowering, RUNS_ON, to};
use crate::model::{Expression, NodeId};
use crate::plan::flow::{Built, Condition, Flow, Verdict};
use crate::plan::operands::{host, verbatim};
use crate::plan::steps::{Place, Routine, Status, Step, Term, core, infix, var};

/// A node is *shielded* while the child of an `uninterruptible` beneath it runs.
impl Lowering<'_> {
    pub(super) fn is_uninterruptible(&self, id: NodeId) -> bool {
        matches!(self.flow(id), Flow::Parallel(Verdict::NextTick))
    }

    /// Whether a node can shield those above it. Only rustc knows whether a task is a tree.
    fn may_shield(&self, id: NodeId) -> bool {
        self.is_uninterruptible(id)
            || matches!(self.flow(id), Flow::Task(_) | Flow::Hole)
            || self.slot_place(id).is_some()
    }

    /// The test of whether a node is shielded, unless it never is.
    pub(super) fn is_shielded(&self, id: NodeId) -> Option<Term> {
        self.shields_among(self.beneath(id))
    }

    /// The test of whether one of these nodes shields those above it, unless none can.
    pub(super) fn shields_among(&self, nodes: Range<NodeId>) -> Option<Term> {
        let shielding = nodes.clone().filter(|&node| self.may_shield(node));
        let (holes, own): (Vec<_>, Vec<_>) =
            shielding.partition(|&node| matches!(self.flow(node), Flow::Hole));
        let in_hole = |hole| {
            let answer = Term::Hole(hole, "AskShielded").is(Term::Status(Status::Success));
            infix("&&", [self.rests_at(hole), answer])
        };
        let own = own.first().map(|_| Term::Shields(nodes));
        let mut tests: Vec<_> = own
            .into_iter()
            .chain(holes.into_iter().map(in_hole))
            .collect();
        match tests.len() {
            0 | 1 => tests.pop(),
            _ => Some(infix("||", tests)),
        }
    }

    /// Leaves out the holes, since the interpreter knows whether what is in them shields.
    fn may_shield_itself(&self, id: NodeId) -> bool {
        self.may_shield(id) && !matches!(self.flow(id), Flow::Hole)
    }

    /// A constant that is false if only tasks could shield, and none of them is a tree.
    pub(super) fn can_shield(&self) -> Term {
        let all = self.tree.span(0).filter(|&id| self.may_shield_itself(id));
        if !all.clone().all(|id| matches!(self.flow(id), Flow::Task(_))) {
            return Term::flag(true);
        }
        let groups = self.layout.alike(all).into_iter();
        let types = groups.filter_map(|group| self.layout[group[0]].state.clone());
        infix("||", types.map(Term::IsTree))
    }

    /// The body of the function that tells whether a node from `first` up to `end` shields.
    pub(super) fn shields(&self) -> Option<Vec<Step>> {
        let is_own = |&id: &NodeId| self.may_shield_itself(id);
        self.tree.span(0).find(is_own)?;
        let mut steps = Vec::new();
        for (lane, nodes) in self.layout.lanes.iter().enumerate() {
            let own = nodes.iter().copied().filter(is_own);
            let (forks, tasks): (Vec<_>, Vec<_>) = own.partition(|&id| self.is_uninterruptible(id));
            let of_fork = |id| (self.pattern(id, None), self.has_answer(id).negated());
            let of_task = |(pattern, id)| {
                let in_field = |place: &Expression| verbatim(&place.rust).prefixed("&");
                let task = self.slot_place(id).map_or(var("state"), in_field);
                (
                    pattern,
                    self.terms(id).probe(task, "is_shielded", Vec::new()),
                )
            };
            let mut arms: Vec<_> = forks.into_iter().map(of_fork).collect();
            arms.extend(self.groups(&tasks).into_iter().map(of_task));
            if !arms.is_empty() {
                arms.push((Term::Any, Term::flag(false)));
                let held = Term::lane(lane).prefixed("&");
                let is_within = core("rests_within", [held.clone(), var("first"), var("end")]);
                let shields = Term::Match(held.into(), arms);
                let answer = vec![Step::Return(Term::flag(true))];
                steps.push(Step::If(
                    infix("&&", [shields, is_within]),
                    answer,
                    Vec::new(),
                ));
            }
        }
        steps.push(Step::Return(Term::flag(false)));
        Some(steps)
    }

    /// Whether an `uninterruptible` has its child's answer to give.
    pub(super) fn has_answer(&self, id: NodeId) -> Term {
        self.has_ended(id + 1, &[Place::Succeeded, Place::Failed])
    }

    /// The child's lane keeps its answer for a tick, as it would under a `parallel`.
    pub(super) fn uninterruptible(&mut self, id: NodeId) {
        const ANSWERS: &str = "*_answers";
        self.jump_if(self.has_answer(id), to(id, ANSWERS));
        self.side_by_side(self.items(id));
        self.jump_if(self.rests_at(id), to(id, RUNS_ON));
        self.mark(id, ANSWERS);
        self.verdict(id, true);
    }
}

impl Lowering<'_> {
    pub(super) fn pause(&mut self, id: NodeId, condition: &Condition<'_>, exits: Exits) {
        let (pause, before) = (Term::Variable("pause", Some(id)), || var("before"));
        let is_paused = pause.clone().is(Term::Core("Pause::Paused"));
        self.variables.push(Step::Declare(pause.clone()));
        self.resume_here(id);
        self.bind(before(), self.take(id));
        let mut now = core("Pause::of", [self.holds(id, condition)]);
        if let Some(has_changed) = self.has_changed(id, condition) {
            let is_kept = infix("if", [var("kept").some(), has_changed.negated()]);
            now = before().matched(is_kept, var("kept"), now);
        }
        self.set(pause.clone(), now);
        let has_turned = core("Pause::differs_from", [pause.clone(), before()]);
        self.only_if(has_turned, |this| this.tell_children(id, &is_paused));
        self.only_if(is_paused, |this| {
            // A nested tree is not ticked now, but its clock goes on.
            let step = core("ClockStep::tick", [Term::Dt]);
            for lane in this.lanes_beneath(id) {
                this.steps
                    .extend(this.move_clocks(lane, this.beneath(id), &step));
            }
            for hole in this.beneath(id).filter(|&node| this.tree[node].is_hole()) {
                this.bind(Term::Any, Term::Hole(hole, "PassTime"));
            }
            this.jump(to(id, RUNS_ON));
        });
        let items = self.items(id);
        let of_body = exits.with(Status::Running, to(id, RUNS_ON));
        self.region(items[items.len() - 1], of_body, [Place::Idle; 2]);
        self.mark(id, RUNS_ON);
        self.rest_above(id, Some(pause), exits);
    }

    pub(super) fn is_paused(&self, id: NodeId) -> Term {
        let paused = self.pattern(id, Some(Term::Core("Pause::Paused")));
        self.lane_of(id).is(paused)
    }

    /// The lanes of a fork's descendants, which no other node uses while it runs.
    pub(super) fn lanes_beneath(&self, id: NodeId) -> Range<usize> {
        let last = self.beneath(id).map(|node| self.layout[node].lane).max();
        self.layout[id + 1].lane..last.map_or(0, |last| last + 1)
    }

    /// Whether anything in a range of nodes is told of a pause.
    pub(super) fn hears_pause(&self, mut nodes: Range<NodeId>) -> bool {
        nodes.any(|id| {
            matches!(
                self.flow(id),
                Flow::Task(_) | Flow::Slot(_) | Flow::Decorate(_) | Flow::Move(_) | Flow::Hole
            )
        })
    }

    fn tell_children(&mut self, id: NodeId, pauses: &Term) {
        for region in self.regions(id) {
            let routine = Routine::SetPaused(self.layout[region.start].lane);
            if self.hears_pause(region) {
                self.bind(Term::Any, Term::Run(routine, vec![pauses.clone()]));
            }
        }
    }

    /// The body of the function that pauses or resumes whatever a lane holds.
    pub(super) fn set_paused(&mut self, lane: usize) {
        let nodes = self.layout.lanes[lane].iter().copied();
        let told = nodes.filter(|&id| {
            let role = self.layout[id].role;
            self.hears_pause(
                id..if role.forks() {
                    self.tree[id].end
                } else {
                    id + 1
                },
            )
        });
        let (shared, single): (Vec<_>, Vec<_>) = told.partition(|&id| match self.flow(id) {
            Flow::Task(task) => task.hooks.with.is_none(),
            other => matches!(other, Flow::Move(_)),
        });
        let mut groups = self.alike(shared);
        groups.extend(single.into_iter().flat_map(|id| self.alike([id])));
        if !groups.is_empty() {
            self.bind(Term::Dt, Term::Core("NO_TIME"));
            // A `with` may borrow all of `self`, so the task leaves its lane meanwhile.
            let held = core("replace", [Term::lane(lane).lent(), Term::idle(lane)]);
            self.bind(var("held").prefixed("mut"), held);
            let arm = |(pattern, id)| (pattern, self.apart(|this| this.tell(id)));
            let arms: Vec<_> = groups.into_iter().map(arm).collect();
            self.push(Step::match_some(var("held").lent(), arms));
            self.set(Term::lane(lane), var("held"));
        }
        self.jump(Exits::RETURN.running);
    }

    /// Tells a node, whose own state `state` refers to, and then those beneath it.
    fn tell(&mut self, id: NodeId) {
        let (terms, state, pauses) = (self.terms(id), var("state").prefixed("*"), var("pauses"));
        match self.flow(id) {
            Flow::Task(Built { hooks, .. }) | Flow::Slot(hooks) => {
                self.run(hooks.call(terms, "Task::__set_paused", state, [pauses]));
            }
            Flow::Decorate(Built { hooks, .. }) => {
                self.run(hooks.call(terms, "Decorator::__set_paused", state, [pauses.clone()]));
                self.tell_children(id, &pauses);
            }
            Flow::Move(_) => self.only_if(pauses, |this| {
                this.run(terms.call("Move::halt", [var("state"), host()]));
            }),
            Flow::Hole => {
                let [pause, resume] = ["Pause", "Resume"].map(|action| Term::Hole(id, action));
                self.bind(Term::Any, pauses.matched(Term::flag(true), pause, resume));
            }
            // What an inner pause holds still has been told already, and stays paused.
            Flow::Pause(_) => self.only_if(state.is(Term::Core("Pause::Running")), |this| {
                this.tell_children(id, &pauses);
            }),
            _ => self.tell_children(id, &pauses),
        }
    }

    pub(super) fn states(&mut self, id: NodeId, exits: Exits) {
        const CHILD_RUNS: &str = "*_child_running";
        let current = |function| core(function, [Term::Storage(id).lent()]);
        let has_switched = || current("CurrentState::take_switch");
        let of_state = exits.back_to(id, CHILD_ENDS);
        let of_state = of_state.with(Status::Running, to(id, CHILD_RUNS));
        self.resume_here(id);
        let (items, mut arms) = (self.items(id), Vec::new());
        for (index, &item) in items.iter().enumerate() {
            let is_last = index + 1 == items.len();
            let pattern = if is_last {
                Term::Any
            } else {
                Term::index(index)
            };
            let steps = self.apart(|this| this.region(item, of_state, [Place::Idle; 2]));
            arms.push((pattern, steps));
        }
        self.push(Step::Match(current("CurrentState::enter"), arms));
        self.endings(id, CHILD_ENDS, exits, |this, _| {
            this.jump_if(has_switched(), to(id, RUNS_ON));
        });
        self.mark(id, CHILD_RUNS);
        self.jump_if(has_switched().negated(), to(id, RUNS_ON));
        self.abort_children(id);
        self.mark(id, RUNS_ON);
        self.rest_above(id, None, exits);
    }
}
