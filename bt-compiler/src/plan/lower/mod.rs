//! Each kind's control flow, as marks and jumps.
//!
//! The steps are written for clarity, with many jumps to jumps; `blocks` tidies them up.
//!
//! A node that finishes leaves its lane where it was unless an abort could be seen. That is safe
//! because every path out of a tick moves the lane, and because jumps only go forward: no later
//! step of this tick looks for a node that lies behind.

mod composites;
mod decorators;

use std::ops::Range;

use super::layout::{Rest, Rival, Seat, aborts_visibly};
use super::ops::{Action, Answer, Exits, Label, Op, Places, Point, Spot, Status, Target, Test};
use super::{Item, Mode, Part, Plan};
use crate::catalog::{Pace, Rule};
use crate::model::{NodeId, Tree};

/// More places than this are tested as a range, which keeps deep trees' code linear in size.
const FEW: usize = 8;

const RETURN: Exits = Exits {
    success: Target::Return(Status::Success),
    failure: Target::Return(Status::Failure),
    running: Target::Return(Status::Running),
};

pub(super) fn part(plan: &Plan<'_>, part: &Part, mode: Mode) -> Vec<Op> {
    let mut lowering = Lowering {
        plan,
        tree: plan.tree,
        mode,
        ops: Vec::new(),
        entries: Vec::new(),
    };
    match part.owner.map(|owner| plan.tree[owner].rule()) {
        None => lowering.whole_tree(),
        Some(Rule::ReactiveSequence) => lowering.reactive_run(&part.items, Status::Success, RETURN),
        Some(Rule::ReactiveSelector) => lowering.reactive_run(&part.items, Status::Failure, RETURN),
        Some(Rule::Parallel) => {
            lowering.side_by_side(&part.items);
            lowering.jump(RETURN.running);
        }
        Some(Rule::Race) => {
            lowering.until_one_finishes(&part.items, RETURN);
            lowering.jump(RETURN.running);
        }
        Some(Rule::Selector) => {
            lowering.resuming(|this| this.in_order(&part.items, Status::Failure, RETURN));
        }
        Some(_) => lowering.resuming(|this| this.in_order(&part.items, Status::Success, RETURN)),
    }
    lowering.ops
}

struct Lowering<'a> {
    plan: &'a Plan<'a>,
    tree: &'a Tree,
    mode: Mode,
    ops: Vec<Op>,
    /// Where to go on for each place lowered since the last [`Op::Resume`].
    entries: Vec<(Places, Target)>,
}

fn to(id: NodeId, point: Point) -> Target {
    Target::Label(Label(id, point))
}

impl Exits {
    fn on(self, status: Status) -> Target {
        match status {
            Status::Success => self.success,
            Status::Failure => self.failure,
            Status::Running => self.running,
        }
    }

    fn with(self, status: Status, target: Target) -> Self {
        match status {
            Status::Success => Self {
                success: target,
                ..self
            },
            Status::Failure => Self {
                failure: target,
                ..self
            },
            Status::Running => Self {
                running: target,
                ..self
            },
        }
    }

    /// Exits that come back to a node when its child finishes.
    fn back_to(self, id: NodeId) -> Self {
        Self {
            success: to(id, Point::ChildSucceeded),
            failure: to(id, Point::ChildFailed),
            ..self
        }
    }
}

impl<'a> Lowering<'a> {
    fn whole_tree(&mut self) {
        self.lane(Item::Node(0), RETURN, [Spot::Idle; 2]);
    }

    /// A region's top node. Its lane moves to one of `ends` when it succeeds or fails.
    fn lane(&mut self, top: Item, exits: Exits, ends: [Spot; 2]) {
        let id = self.span(top).start;
        let finished = Exits {
            success: to(id, Point::LaneSucceeded),
            failure: to(id, Point::LaneFailed),
            ..exits
        };
        self.resuming(|this| this.item(top, finished));
        for (point, end, exit) in [
            (Point::LaneSucceeded, ends[0], exits.success),
            (Point::LaneFailed, ends[1], exits.failure),
        ] {
            self.mark(id, point);
            self.act(Action::Move(self.seat(id).lane, end));
            self.jump(exit);
        }
    }

    /// Lowers something, behind a jump to wherever in it the lane left off.
    fn resuming(&mut self, lower: impl FnOnce(&mut Self)) {
        let (position, outer) = (self.ops.len(), std::mem::take(&mut self.entries));
        self.ops.push(Op::Resume(Vec::new()));
        lower(self);
        self.ops[position] = Op::Resume(std::mem::replace(&mut self.entries, outer));
    }

    fn item(&mut self, item: Item, exits: Exits) {
        match item {
            Item::Node(id) => self.node(id, exits),
            Item::Part(index) => {
                self.entry(self.span(item), Label(self.span(item).start, Point::Resume));
                self.call(index, exits);
            }
        }
    }

    fn call(&mut self, part: usize, exits: Exits) {
        self.ops
            .extend([Op::Keep, Op::Switch(Answer::Part(part), exits)]);
    }

    fn node(&mut self, id: NodeId, exits: Exits) {
        let seat = self.seat(id);
        self.ops.push(Op::Keep);
        if seat.rest == Some(Rest::Admitted) {
            self.entry(id..id + 1, Label(id, Point::Start));
        }
        self.report(id, Status::Running);
        if !seat.contested.is_empty() {
            self.act(Action::SetAside(id));
        }
        self.by_rule(
            id,
            Exits {
                success: to(id, Point::Succeeded),
                failure: to(id, Point::Failed),
                ..exits
            },
        );
        for (point, status) in [
            (Point::Succeeded, Status::Success),
            (Point::Failed, Status::Failure),
        ] {
            self.mark(id, point);
            let forks = matches!(self.tree[id].rule(), Rule::Parallel | Rule::Race);
            if forks || (self.mode == Mode::Traced && seat.rest.is_some()) {
                self.act(Action::Leave(id));
            }
            if !seat.contested.is_empty() {
                self.act(Action::PutBack(id));
            }
            self.report(id, status);
            self.jump(exits.on(status));
        }
    }

    fn by_rule(&mut self, id: NodeId, exits: Exits) {
        use Status::{Failure, Success};
        let items = self.items(id);
        match self.tree[id].rule() {
            Rule::Invalid if items.is_empty() => self.leaf(id, exits),
            Rule::Sequence | Rule::Root | Rule::Subtree | Rule::Invalid => {
                self.in_order(items, Success, exits);
            }
            Rule::Selector => self.selector(id, exits),
            Rule::ReactiveSequence => self.reactive(id, Success, exits),
            Rule::ReactiveSelector => self.reactive(id, Failure, exits),
            Rule::RandomSelector | Rule::WeightedSelector | Rule::UtilitySelector => {
                self.by_turns(id, exits);
            }
            Rule::Parallel => self.parallel(id, exits),
            Rule::Race => self.race(id, exits),
            Rule::Invert => self.item(
                items[0],
                exits
                    .with(Success, exits.failure)
                    .with(Failure, exits.success),
            ),
            Rule::Succeed => self.item(items[0], exits.with(Failure, exits.success)),
            Rule::Fail => self.item(items[0], exits.with(Success, exits.failure)),
            Rule::Repeat => self.again(id, Success, exits),
            Rule::Retry | Rule::UntilSuccess => self.again(id, Failure, exits),
            Rule::UntilFail => self.again(id, Success, exits.with(Failure, exits.success)),
            Rule::Cooldown => self.cooldown(id, exits),
            Rule::Once => self.once(id, exits),
            Rule::Timeout => self.timeout(id, exits),
            Rule::Service => self.service(id, exits),
            Rule::When => self.when(id, exits),
            Rule::Decorate => self.decorate(id, exits),
            Rule::Local => self.local(id, exits),
            Rule::Builtin(Pace::Instant, _) => {
                self.jump_if(Test::Leaf(id), false, exits.failure);
                self.jump(exits.success);
            }
            Rule::Expression
            | Rule::Task
            | Rule::Slot
            | Rule::Latent
            | Rule::Wait
            | Rule::Call
            | Rule::Builtin(..) => {
                self.leaf(id, exits);
            }
        }
    }

    fn leaf(&mut self, id: NodeId, exits: Exits) {
        self.resume_here(id);
        self.ops
            .push(Op::Switch(Answer::Leaf(id, self.displaces(id)), exits));
    }

    /// Marks a label, at which the lane goes on if it rests within `range`.
    fn entry(&mut self, range: Range<NodeId>, label: Label) {
        if let Some(places) = self.places(range, |_| true) {
            self.entries.push((places, Target::Label(label)));
        }
        self.ops.push(Op::Mark(label));
    }

    /// For a node that has work to do on every tick, whichever of its descendants runs.
    fn resume_here(&mut self, id: NodeId) {
        let admission = usize::from(self.seat(id).rest == Some(Rest::Admitted));
        self.entry(id + admission..self.tree[id].end, Label(id, Point::Resume));
    }

    /// The places in `range`, and in the lane of its first node, that pass a test.
    fn places(&self, range: Range<NodeId>, test: impl Fn(NodeId) -> bool) -> Option<Places> {
        let lane = self.plan.layout.seats.get(range.start)?.lane;
        let rests =
            |&id: &NodeId| self.seat(id).lane == lane && self.seat(id).rest.is_some() && test(id);
        let found: Vec<_> = range.clone().filter(rests).take(FEW + 1).collect();
        (!found.is_empty()).then(|| Places {
            lane,
            range,
            few: (found.len() <= FEW).then_some(found),
        })
    }

    /// The places in `range` whose abort cannot be left out.
    fn abortable(&self, range: Range<NodeId>) -> Option<Places> {
        self.places(range, |id| {
            self.mode == Mode::Traced || aborts_visibly(&self.tree[id])
        })
    }

    /// Aborts the nodes in `range`, which are all that their lane can be resting at, and makes it idle.
    fn abort(&mut self, range: Range<NodeId>, cause: NodeId) {
        let lane = self.seat(range.start).lane;
        self.act(match self.abortable(range) {
            Some(_) => Action::Abort(lane, cause),
            None => Action::Move(lane, Spot::Idle),
        });
    }

    /// Aborts the nodes in `range`, while their lane may as well rest at a rival.
    fn abort_if_among(&mut self, range: Range<NodeId>, cause: NodeId) {
        if let Some(places) = self.abortable(range) {
            self.act(Action::AbortAmong(places, cause));
        }
    }

    /// Whether a node that starts and runs on must abort what its lane held.
    fn displaces(&self, id: NodeId) -> bool {
        match self.mode {
            Mode::Plain => self.seat(id).rival == Rival::Visible,
            Mode::Traced => self.seat(id).rival != Rival::None,
        }
    }

    /// Moves the lane to a node that is no leaf, and answers Running.
    fn park(&mut self, id: NodeId, exits: Exits) {
        if !self.seat(id).contested.lanes.is_empty() {
            self.act(Action::AbortAside(id));
        }
        self.act(Action::Park(id, self.displaces(id)));
        self.jump(exits.running);
    }

    fn report(&mut self, id: NodeId, status: Status) {
        if self.mode == Mode::Traced {
            self.act(Action::Report(id, status));
        }
    }

    fn seat(&self, id: NodeId) -> &'a Seat {
        &self.plan.layout.seats[id]
    }

    fn items(&self, id: NodeId) -> &'a [Item] {
        &self.plan.parts.items[id]
    }

    fn span(&self, item: Item) -> Range<NodeId> {
        self.plan.parts.span(self.tree, item)
    }

    fn act(&mut self, action: Action) {
        self.ops.push(Op::Do(action));
    }

    fn mark(&mut self, id: NodeId, point: Point) {
        self.ops.push(Op::Mark(Label(id, point)));
    }

    fn jump(&mut self, target: Target) {
        self.ops.push(Op::Jump(target));
    }

    fn jump_if(&mut self, test: Test, result: bool, target: Target) {
        self.ops.push(Op::If(test, result, target));
    }
}
