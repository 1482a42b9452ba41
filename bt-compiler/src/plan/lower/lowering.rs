//! What every flow is lowered with: marks, jumps, and moving and aborting lanes.

use std::iter::zip;
use std::mem::{replace, take};
use std::ops::Range;

use crate::model::{NodeId, Tree};
use crate::plan::flow::Flow;
use crate::plan::kinds::Recipe;
use crate::plan::layout::{Layout, Rival, Storage};
use crate::plan::operands::Operands;
use crate::plan::parts::{Item, Parts};
use crate::plan::shape::{Plan, Purpose};
use crate::plan::steps::{
    Label, Member, Place, Routine, Status, Step, Target, Term, core, infix, var,
};

/// More places than this are tested as a range, which keeps deep trees' code linear in size.
const FEW: usize = 8;

/// The landings that several flows have. A label is named for where leaving its block leads.
pub const RESUME: &str = "*";
pub const AFTER: &str = "after_*";
pub const CHILD: &str = "under_*";
pub const ABORT: &str = "*_aborts";
pub const RUNS_ON: &str = "*_runs_on";
pub const CHILD_ENDS: [&str; 2] = ["*_child_succeeded", "*_child_failed"];

/// Which of a tree's two ways to tick is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Does only what the game can observe.
    Plain,
    /// Also reports each start, result and abort, so that no abort may be left out.
    Traced,
}

/// Where to go on each status.
#[derive(Clone, Copy)]
pub struct Exits {
    pub success: Target,
    pub failure: Target,
    pub running: Target,
}

impl Exits {
    pub const RETURN: Self = Self {
        success: Target::Return(Status::Success),
        failure: Target::Return(Status::Failure),
        running: Target::Return(Status::Running),
    };

    pub fn on(mut self, status: Status) -> Target {
        *self.exit(status)
    }

    pub fn with(mut self, status: Status, target: Target) -> Self {
        *self.exit(status) = target;
        self
    }

    /// Exits that lead to a node's two landings for success and failure.
    pub fn back_to(self, id: NodeId, [success, failure]: [&'static str; 2]) -> Self {
        Self {
            success: to(id, success),
            failure: to(id, failure),
            ..self
        }
    }

    fn exit(&mut self, status: Status) -> &mut Target {
        match status {
            Status::Success => &mut self.success,
            Status::Failure => &mut self.failure,
            Status::Running => &mut self.running,
        }
    }
}

pub fn to(node: NodeId, landing: &'static str) -> Target {
    Target::Label(Label { node, landing })
}

/// The time that a timer is charged with in the tick that starts it.
pub fn first_charge() -> Term {
    core(
        "Pacing::charge",
        [Term::Member(Member::Pacing).prefixed("&"), Term::Dt],
    )
}

/// Some of the places of one lane, as a pattern: of the lane, or else of its place's number.
pub struct Places {
    pub(super) lane: usize,
    pub(super) pattern: Term,
    pub(super) is_range: bool,
}

impl Places {
    /// Whether the lane rests at one of them.
    pub fn test(self) -> Term {
        subject(self.lane, self.is_range).is(self.pattern)
    }
}

pub fn subject(lane: usize, is_range: bool) -> Term {
    if is_range {
        core("Lane::place", [Term::lane(lane).prefixed("&")])
    } else {
        Term::lane(lane)
    }
}

pub struct Lowering<'a> {
    pub(super) tree: &'a Tree,
    pub(super) recipes: &'a [Recipe<'a>],
    pub(super) layout: &'a Layout,
    pub(super) parts: &'a Parts,
    pub(super) purpose: Purpose,
    pub(super) mode: Mode,
    pub(super) steps: Vec<Step>,
    /// The steps at the top of the function. Jumps land in the middle of a node, so the variables
    /// that it keeps during a tick are declared there.
    pub(super) variables: Vec<Step>,
    /// Where to go on for each place lowered since the last dispatch.
    pub(super) entries: Vec<(Places, Target)>,
}

impl<'a> Lowering<'a> {
    pub fn new(plan: &'a Plan<'a>, mode: Mode) -> Self {
        Self {
            tree: plan.tree,
            recipes: &plan.recipes,
            layout: &plan.layout,
            parts: &plan.parts,
            purpose: plan.purpose,
            mode,
            steps: Vec::new(),
            variables: Vec::new(),
            entries: Vec::new(),
        }
    }

    pub(super) fn flow(&self, id: NodeId) -> &'a Flow<'a> {
        &self.recipes[id].flow
    }

    pub(super) fn terms(&self, id: NodeId) -> Operands<'a> {
        Operands::of(self.tree, id)
    }

    pub(super) fn items(&self, id: NodeId) -> &'a [Item] {
        &self.parts.items[id]
    }

    pub(super) fn span(&self, item: Item) -> Range<NodeId> {
        self.parts.span(self.tree, item)
    }

    pub(super) fn beneath(&self, id: NodeId) -> Range<NodeId> {
        id + 1..self.tree[id].end
    }

    pub(super) fn lane_of(&self, id: NodeId) -> Term {
        Term::lane(self.layout[id].lane)
    }

    pub(super) fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    pub(super) fn bind(&mut self, pattern: Term, value: Term) {
        self.steps.push(Step::Let(pattern, value));
    }

    /// Declares a variable at the top of the function.
    pub(super) fn variable(&mut self, name: Term, value: Term) {
        self.variables.push(Step::Let(name.prefixed("mut"), value));
    }

    pub(super) fn set(&mut self, place: Term, value: Term) {
        self.steps.push(Step::Set(place, value));
    }

    pub(super) fn run(&mut self, effect: Term) {
        self.steps.push(Step::Do(effect));
    }

    /// Lowers something into a list of its own.
    pub(super) fn apart(&mut self, lower: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = take(&mut self.steps);
        lower(self);
        replace(&mut self.steps, outer)
    }

    pub(super) fn only_if(&mut self, test: Term, lower: impl FnOnce(&mut Self)) {
        let then = self.apart(lower);
        self.push(Step::If(test, then, Vec::new()));
    }

    pub(super) fn mark(&mut self, node: NodeId, landing: &'static str) {
        self.push(Step::Mark(Label { node, landing }));
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.push(Step::Jump(target));
    }

    pub(super) fn jump_if(&mut self, test: Term, target: Target) {
        self.push(Step::If(test, vec![Step::Jump(target)], Vec::new()));
    }

    /// Lowers a node's two landings for success and failure: something to do, and then the exit.
    pub(super) fn endings(
        &mut self,
        id: NodeId,
        landings: [&'static str; 2],
        exits: Exits,
        mut lower: impl FnMut(&mut Self, Status),
    ) {
        for (landing, status) in landings.into_iter().zip([Status::Success, Status::Failure]) {
            self.mark(id, landing);
            lower(self, status);
            self.jump(exits.on(status));
        }
    }

    /// Goes by a status, with steps of its own for Running.
    pub(super) fn switch(&mut self, status: Term, exits: Exits, running: impl FnOnce(&mut Self)) {
        if let Term::Status(Status::Running) = status {
            return running(self);
        }
        let patterns = [Status::Success, Status::Failure, Status::Running].map(Term::Status);
        self.switch_by(patterns, status, exits, running);
    }

    /// Goes by a value, whose patterns stand for Success, Failure and Running.
    pub(super) fn switch_by(
        &mut self,
        patterns: [Term; 3],
        value: Term,
        exits: Exits,
        running: impl FnOnce(&mut Self),
    ) {
        let [success, failure] = [exits.success, exits.failure].map(|to| vec![Step::Jump(to)]);
        let steps = [success, failure, self.apart(running)];
        self.push(Step::Match(value, zip(patterns, steps).collect()));
    }

    /// The places in `range`, and in the lane of its first node.
    pub(super) fn places(&self, range: Range<NodeId>) -> Option<Places> {
        self.places_by(range, |_| true, |id| self.patterns(id))
    }

    fn places_by(
        &self,
        range: Range<NodeId>,
        test: impl Fn(NodeId) -> bool,
        patterns: impl Fn(NodeId) -> Vec<Term>,
    ) -> Option<Places> {
        let lane = self.layout.shares.get(range.start)?.lane;
        let all = &self.layout.lanes[lane];
        let [first, end] =
            [range.start, range.end].map(|id| all.partition_point(|&node| node < id));
        let found = all[first..end].iter().copied().filter(|&id| test(id));
        let found: Vec<_> = found.take(FEW + 1).collect();
        let is_range = found.len() > FEW;
        let pattern = match found[..] {
            [] => return None,
            _ if is_range => infix("..", [range.start, range.end].map(Term::index)),
            _ => infix("|", found.into_iter().flat_map(patterns)),
        };
        Some(Places {
            lane,
            pattern,
            is_range,
        })
    }

    /// A node's place, with these fields.
    pub(super) fn place(&self, id: NodeId, fields: Vec<Term>) -> Term {
        self.in_chunk(
            id,
            Term::Place(self.layout[id].lane, Place::Node(id), fields),
        )
    }

    fn in_chunk(&self, id: NodeId, place: Term) -> Term {
        let share = &self.layout[id];
        match share.chunk {
            Some(chunk) => Term::Chunk(share.lane, chunk, place.into()),
            None => place,
        }
    }

    pub(super) fn start_place(&self, id: NodeId) -> Term {
        let lane = self.layout[id].lane;
        self.in_chunk(id, Term::Place(lane, Place::Start(id), Vec::new()))
    }

    /// A node's own place and the one from which it starts, as far as it has them.
    pub(super) fn patterns(&self, id: NodeId) -> Vec<Term> {
        let share = &self.layout[id];
        let start = || self.start_place(id);
        let own = share.has_place().then(|| self.pattern(id, None));
        own.into_iter().chain(share.may_start.then(start)).collect()
    }

    /// A node's place as a pattern, which may bind its state.
    pub(super) fn pattern(&self, id: NodeId, state: Option<Term>) -> Term {
        let share = &self.layout[id];
        let has_more = !share.captured.is_empty() || share.state.is_some() && state.is_none();
        let etc = has_more.then_some(Term::Etc);
        self.place(id, state.into_iter().chain(etc).collect())
    }

    /// Groups these nodes of a lane, and returns for each group a pattern that binds `state`, and
    /// its first node.
    pub(super) fn alike(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<(Term, NodeId)> {
        let pattern =
            |&id: &NodeId| self.pattern(id, self.layout[id].state.as_ref().map(|_| var("state")));
        let groups = self.layout.alike(nodes).into_iter();
        groups
            .map(|group| (infix("|", group.iter().map(pattern)), group[0]))
            .collect()
    }

    /// What a task is told of the listener, in case it is a tree.
    pub(super) fn nested_listener(&self, id: NodeId) -> Term {
        let arguments = [var("NODES").prefixed("&"), Term::index(id), var("listener")];
        match self.mode {
            Mode::Plain => Term::Core("None"),
            Mode::Traced => core("within_node", arguments).lent().some(),
        }
    }

    pub(super) fn rests_at(&self, id: NodeId) -> Term {
        self.lane_of(id).is(self.pattern(id, None))
    }

    pub(super) fn rests_in(&self, range: Range<NodeId>) -> Term {
        self.places(range).map_or(Term::flag(false), Places::test)
    }

    pub(super) fn empty_cell(&mut self, id: NodeId) {
        if let Storage::Cell { index, .. } = self.layout[id].storage {
            self.set(Term::Storage(id), Term::EmptyCell(index));
        }
    }

    /// Moves a lane, whatever it holds, to a place without state.
    pub(super) fn move_lane(&mut self, lane: usize, place: Place) {
        let place = match place {
            Place::Node(id) => self.place(id, Vec::new()),
            _ => Term::Place(lane, place, Vec::new()),
        };
        self.set(Term::lane(lane), place);
    }

    /// Moves a node's lane to it, having aborted the rival that may be there, and answers Running.
    ///
    /// Until then a leaf keeps its state in a variable, since the rival is still alive.
    pub(super) fn rest(&mut self, id: NodeId, state: Option<Term>, exits: Exits) {
        let share = &self.layout[id];
        let may_be_there = state.is_none() && share.aborts_visibly;
        let captured = share
            .captured
            .iter()
            .map(|(stored, _)| self.terms(id).capture(*stored));
        let place = self.place(id, state.into_iter().chain(captured).collect());
        let moves = if self.preempts(id) {
            let arguments = [vec![place], self.cause(id)].concat();
            Term::Run(Routine::Preempt(share.lane), arguments)
        } else {
            Term::Run(Routine::Rest(share.lane), vec![place])
        };
        if self.preempts(id) && may_be_there {
            self.only_if(self.rests_at(id).negated(), |this| this.run(moves));
        } else if exits.running == Exits::RETURN.running {
            return self.push(Step::Return(moves));
        } else {
            self.run(moves);
        }
        self.jump(exits.running);
    }

    /// Whether a node that starts and runs on must abort what its lane held.
    pub(super) fn preempts(&self, id: NodeId) -> bool {
        match self.mode {
            Mode::Plain => self.layout[id].rival == Rival::Visible,
            Mode::Traced => self.layout[id].rival != Rival::None,
        }
    }

    /// The places in `range` whose abort cannot be left out.
    pub(super) fn abortable(&self, range: Range<NodeId>) -> Option<Places> {
        if self.mode == Mode::Traced {
            return self.places(range);
        }
        // A node that has yet to start has nothing to end.
        let own = |id| vec![self.pattern(id, None)];
        self.places_by(range, |id| self.layout[id].aborts_visibly, own)
    }

    /// Aborts the nodes in `range`, which are all that their lane can be resting at, and makes it idle.
    pub(super) fn abort(&mut self, range: Range<NodeId>, cause: NodeId) {
        let lane = self.layout[range.start].lane;
        match self.abortable(range) {
            Some(_) => self.abort_lane(lane, cause),
            None => self.move_lane(lane, Place::Idle),
        }
    }

    /// Aborts the nodes in `range`, while their lane may as well rest at a rival.
    pub(super) fn abort_if_among(&mut self, range: Range<NodeId>, cause: NodeId) {
        if let Some(places) = self.abortable(range) {
            let lane = places.lane;
            self.only_if(places.test(), |this| this.abort_lane(lane, cause));
        }
    }

    pub(super) fn abort_lane(&mut self, lane: usize, cause: NodeId) {
        self.run(Term::Run(Routine::Abort(lane), self.cause(cause)));
    }

    fn cause(&self, id: NodeId) -> Vec<Term> {
        Vec::from_iter((self.mode == Mode::Traced).then(|| Term::index(id)))
    }
}
