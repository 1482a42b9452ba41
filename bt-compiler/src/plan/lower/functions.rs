//! The functions of a plan.

use std::collections::BTreeSet;

use super::lowering::{Exits, Lowering, Mode};
use crate::model::NodeId;
use crate::plan::blocks::structure;
use crate::plan::flow::Flow;
use crate::plan::operands::host;
use crate::plan::parts::{Item, Part};
use crate::plan::shape::{Plan, Purpose};
use crate::plan::steps::{Member, Place, Routine, Status, Step, Term, core, var};

/// A function of the generated code.
#[derive(Debug)]
pub struct Function {
    /// What it is for, which decides its signature.
    pub routine: Routine,
    /// The steps are the function's body.
    pub steps: Vec<Step>,
    /// The leaves for which it has a `Term::MayRun`. A variable carries each one's type there.
    pub typed_leaves: BTreeSet<NodeId>,
}

impl Plan<'_> {
    /// The functions that tick and abort it.
    #[must_use]
    pub fn functions(&self, mode: Mode) -> Vec<Function> {
        Lowering::new(self, mode).functions()
    }

    /// The function that hands on messages to what is running, unless nothing in the tree could take one.
    #[must_use]
    pub fn offer(&self) -> Option<Function> {
        Some(plain(
            Routine::Offer,
            Lowering::new(self, Mode::Plain).offer()?,
        ))
    }

    /// The function that finds a running `uninterruptible`, unless neither the tree nor a task can have one.
    #[must_use]
    pub fn shields(&self) -> Option<Function> {
        let steps = Lowering::new(self, Mode::Plain).shields()?;
        Some(plain(Routine::Shields, steps))
    }

    /// Whether [`shields`](Self::shields) can ever be true, as a constant. It spares even a debug
    /// build the calls.
    #[must_use]
    pub fn can_shield(&self) -> Term {
        Lowering::new(self, Mode::Plain).can_shield()
    }

    /// The two functions of sleep, unless the tree can never be quiet.
    #[must_use]
    pub fn sleep(&self) -> Option<[Function; 2]> {
        let [quiet_for, sleep] = Lowering::new(self, Mode::Plain).sleep()?;
        Some([
            plain(Routine::QuietFor, quiet_for),
            plain(Routine::Sleep, sleep),
        ])
    }

    /// What the body of a game's kind would answer, unless starting it always does something.
    #[must_use]
    pub fn forecast(&self) -> Option<Function> {
        let forecast = Lowering::new(self, Mode::Plain).forecast(0)?;
        Some(plain(Routine::Forecast, vec![Step::Return(forecast)]))
    }
}

impl Lowering<'_> {
    fn functions(mut self) -> Vec<Function> {
        let mut functions = Vec::new();
        if let Some(shortcut) = self.keep_waiting() {
            functions.push(self.function(Routine::Tick(0), |this| {
                this.begin_tick();
                this.steps.extend(shortcut);
                this.push(Step::Return(Term::Run(Routine::TickNodes, vec![Term::Dt])));
            }));
            functions.push(self.function(Routine::TickNodes, Self::top_node));
        } else {
            functions.push(self.function(Routine::Tick(0), |this| {
                this.begin_tick();
                this.top_node();
            }));
        }
        for (index, part) in self.parts.list.iter().enumerate().skip(1) {
            functions.push(self.function(Routine::Tick(index), |this| this.part(part)));
        }
        functions.push(plain(Routine::Stop, self.apart(Self::stop)));
        for (lane, nodes) in self.layout.lanes.iter().enumerate() {
            if nodes.iter().any(|&id| !self.preempts(id)) {
                let steps = vec![
                    Step::Set(Term::lane(lane), var("place")),
                    Step::Jump(Exits::RETURN.running),
                ];
                functions.push(plain(Routine::Rest(lane), steps));
            }
            if self.is_seen(lane) {
                let (preempt, abort) = (Routine::Preempt(lane), Routine::Abort(lane));
                functions.push(plain(preempt, self.apart(|this| this.preempt(lane))));
                functions.push(plain(abort, self.apart(|this| this.vacate(lane))));
                for (chunk, nodes) in self.layout.chunks(lane).into_iter().enumerate() {
                    let steps = self.apart(|this| this.abort_any_of(var("chunk"), nodes));
                    functions.push(plain(Routine::AbortChunk(lane, chunk), steps));
                }
            }
        }
        for lane in self.paused_lanes() {
            let steps = self.apart(|this| this.set_paused(lane));
            functions.push(plain(Routine::SetPaused(lane), steps));
        }
        if self.layout.lost > 0 {
            functions.push(plain(Routine::EndLost, self.apart(Self::end_lost)));
        }
        if self.purpose == Purpose::Kind {
            functions.push(self.function(Routine::Recheck, Self::recheck_kind));
        }
        functions
    }

    /// The lanes that a pause is told to. Any tree may be nested under another's `pause_while`.
    fn paused_lanes(&self) -> BTreeSet<usize> {
        // A pause is not traced, so a traced tick calls the plain functions where there are any.
        if self.mode == Mode::Traced && self.purpose != Purpose::Kind {
            return BTreeSet::new();
        }
        let forks = self.tree.span(0).filter(|&id| self.layout[id].role.forks());
        let regions = forks.flat_map(|id| self.regions(id));
        let told = regions.filter(|region| self.hears_pause(region.clone()));
        told.map(|region| self.layout[region.start].lane)
            .chain([0])
            .collect()
    }

    fn function(&mut self, routine: Routine, lower: impl FnOnce(&mut Self)) -> Function {
        let body = structure(self.apart(lower));
        let mut function = plain(routine, body);
        find_typed_leaves(&mut function.steps, &mut function.typed_leaves);
        let declare = |&id| Step::Let(Term::Variable("type", Some(id)), Term::Core("LeafType"));
        let types = function.typed_leaves.iter().map(declare);
        function
            .steps
            .splice(..0, self.variables.drain(..).chain(types));
        function
    }

    fn part(&mut self, Part { owner, items, .. }: &Part) {
        let exits = Exits::RETURN;
        match owner.map(|owner| (owner, self.flow(owner))) {
            Some((id, &Flow::Reactive(go_on))) => {
                self.left_to_right(id, items, go_on, exits, |_| exits);
            }
            Some((_, Flow::Parallel(_))) => {
                self.side_by_side(items);
                self.jump(exits.running);
            }
            Some((_, Flow::Race)) => {
                self.until_one_finishes(items, exits);
                self.jump(exits.running);
            }
            Some((_, &Flow::InOrder(go_on))) => {
                self.resuming(|this| this.in_order(items, go_on, exits));
            }
            _ => self.resuming(|this| this.item(items[0], exits)),
        }
    }

    fn top_node(&mut self) {
        self.region(Item::Node(0), Exits::RETURN, [Place::Idle; 2]);
    }

    fn begin_tick(&mut self) {
        if self.purpose == Purpose::Kind {
            return;
        }
        let member = Term::Member;
        self.variables
            .push(Step::Let(Term::Dt, core("elapsed", [Term::Dt])));
        self.end_any_lost();
        if self.layout.has_clock {
            let now = core("Moment::after_tick", [member(Member::Clock), Term::Dt]);
            self.set(member(Member::Clock), now);
        }
        if self.layout.has_clock && !self.tree.events().is_empty() {
            let arguments = vec![member(Member::Events).lent(), member(Member::Clock)];
            self.run(Term::Call("Mailbox::deliver", arguments));
        }
        if !self.tree.slot_fields().is_empty() {
            self.run(core(
                "move_slots",
                [Term::This, core("ClockStep::tick", [Term::Dt])],
            ));
        }
        if self.layout.first_wanderer.is_some() {
            self.run(core("Home::settle", [member(Member::Home).lent(), host()]));
        }
    }

    /// What a selector does for an observing child while a later one runs, but for the abort.
    fn recheck_kind(&mut self) {
        if let Some(guard) = self.tree.guard(0) {
            self.skip_unless_turned(guard, Exits::RETURN.failure);
            self.move_lane(0, Place::Node(0));
            self.jump(Exits::RETURN.success);
        }
        self.jump(Exits::RETURN.on(Status::Failure));
    }
}

fn plain(routine: Routine, steps: Vec<Step>) -> Function {
    Function {
        routine,
        steps,
        typed_leaves: BTreeSet::new(),
    }
}

fn find_typed_leaves(steps: &mut [Step], found: &mut BTreeSet<NodeId>) {
    for step in steps {
        if let Step::Match(_, arms) = step {
            for (pattern, _) in arms {
                if let Term::Infix("if", operands) = pattern
                    && let [_, Term::MayRun(id, _)] = operands[..]
                {
                    found.insert(id);
                }
            }
        }
        for list in step.lists() {
            find_typed_leaves(list, found);
        }
    }
}
