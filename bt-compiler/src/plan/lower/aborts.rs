//! The functions that end whatever a lane holds.

use super::lowering::{Exits, Lowering, Mode};
use crate::model::NodeId;
use crate::plan::flow::{Built, Flow, Gate, Hooks};
use crate::plan::operands::host;
use crate::plan::steps::{Member, Place, Routine, Step, Term, Usage, core, infix, var};

impl Lowering<'_> {
    /// Whether a lane needs functions to be aborted.
    pub(super) fn is_seen(&self, lane: usize) -> bool {
        let mut nodes = self.layout.lanes[lane].iter();
        self.mode == Mode::Traced || nodes.any(|&id| self.layout[id].aborts_visibly)
    }

    /// The first lane leads to all the others, unless a panic has come between.
    pub(super) fn stop(&mut self) {
        self.end_any_lost();
        let spares = self.layout.spares.iter().copied();
        (0..self.layout.lanes.len()).for_each(|lane| self.vacate(lane));
        self.swap_spares(spares.clone());
        spares.for_each(|lane| self.vacate(lane));
    }

    pub(super) fn vacate(&mut self, lane: usize) {
        if !self.is_seen(lane) {
            return self.move_lane(lane, Place::Idle);
        }
        let cause = (self.mode == Mode::Traced).then(|| var("cause"));
        let arguments = [Term::idle(lane)].into_iter().chain(cause).collect();
        self.run(Term::Run(Routine::Preempt(lane), arguments));
    }

    /// The newcomer moves in first, so that it is not lost if the old one's `end` panics.
    pub(super) fn preempt(&mut self, lane: usize) {
        if self.mode == Mode::Traced {
            self.bind_former(lane);
        }
        let held = core("replace", [Term::lane(lane).lent(), var("place")]);
        let chunks = (0..self.layout.chunks(lane).len()).map(|chunk| {
            let end = Term::Run(Routine::AbortChunk(lane, chunk), vec![var("chunk")]);
            let pattern = Term::Chunk(lane, chunk, var("chunk").into());
            (pattern, vec![Step::Do(end)])
        });
        match chunks.len() {
            0 => self.abort_any_of(held, &self.layout.lanes[lane]),
            _ => self.push(Step::match_some(held, chunks)),
        }
        if self.mode == Mode::Traced {
            let mut arguments = vec![var("NODES").prefixed("&")];
            arguments.extend(["former", "cause", "listener"].map(var));
            self.run(core("report_aborts", arguments));
        }
        self.jump(Exits::RETURN.running);
    }

    /// Binds the deepest node of a lane that has started, since only those are reported as aborted.
    fn bind_former(&mut self, lane: usize) {
        let (layout, mut arms) = (self.layout, Vec::new());
        for &id in &layout.lanes[lane] {
            if let Some(parent) = self.tree[id].parent.filter(|_| layout[id].may_start) {
                let steps = self.apart(|this| this.set(var("former"), Term::index(parent)));
                arms.push((self.start_place(id), steps));
            }
        }
        let place = core("Lane::place", [Term::lane(lane).prefixed("&")]);
        if arms.is_empty() {
            return self.bind(var("former"), place);
        }
        self.bind(var("former").prefixed("mut"), place);
        self.push(Step::match_some(Term::lane(lane), arms));
    }

    /// Ends whichever of these nodes a value holds.
    pub(super) fn abort_any_of(&mut self, held: Term, nodes: &[NodeId]) {
        let layout = self.layout;
        let visible = nodes.iter().filter(|&&id| layout[id].aborts_visibly);
        let (shared, single): (Vec<_>, Vec<_>) = visible.partition(|&&id| match self.flow(id) {
            Flow::Task(task) => task.hooks.with.is_none() && self.mode == Mode::Plain,
            other => matches!(other, Flow::Move(_)),
        });
        // The game's Rust in an abort may mention `dt`.
        if !single.is_empty() {
            self.bind(Term::Dt, Term::Core("NO_TIME"));
        }
        let pattern = |&id: &NodeId| {
            let share = &layout[id];
            let state = share.state.iter().map(|_| var("state").prefixed("mut"));
            let captured =
                (0..share.captured.len()).map(|index| Term::Variable("captured", Some(index)));
            Term::Place(share.lane, Place::Node(id), state.chain(captured).collect())
        };
        let (mut groups, mut arms) = (layout.alike(shared), Vec::new());
        groups.extend(single.into_iter().map(|id| vec![id]));
        for group in groups {
            let steps = self.apart(|this| {
                this.abort_children(group[0]);
                this.end(group[0], this.nested_listener(group[0]));
            });
            arms.push((infix("|", group.iter().map(pattern)), steps));
        }
        self.push(Step::match_some(held, arms));
    }

    pub(super) fn end_any_lost(&mut self) {
        if self.layout.lost > 0 {
            let any = core("Lost::any", [Term::Member(Member::Lost).prefixed("&")]);
            self.only_if(any, |this| {
                this.run(Term::Run(Routine::EndLost, Vec::new()));
            });
        }
    }

    /// No listener hears of these ends, since their nodes are gone.
    pub(super) fn end_lost(&mut self) {
        self.bind(Term::Dt, Term::Core("NO_TIME"));
        let mut arms = Vec::new();
        for &id in &self.layout.enders {
            let state = self.layout[id]
                .state
                .iter()
                .map(|_| var("state").prefixed("mut"));
            let steps = self.apart(|this| this.end(id, Term::Core("None")));
            arms.push((Term::Lost(id, state.collect()).some(), steps));
        }
        let next = core("Lost::take_first", [Term::Member(Member::Lost).lent()]);
        self.push(Step::Repeat(
            self.layout.lost,
            vec![Step::match_some(next, arms)],
        ));
    }

    /// Aborts a node but not its children. Its own state is in `state`.
    fn end(&mut self, id: NodeId, listener: Term) {
        let mut terms = self.terms(id);
        terms.captured = &self.layout[id].captured;
        let end = |hooks: &Hooks<'_>, end, last| hooks.call(terms, end, var("state"), last);
        match self.flow(id) {
            Flow::Task(Built { hooks, .. }) | Flow::Slot(hooks) => {
                self.run(end(hooks, "Task::__abort_nested", Some(listener)));
            }
            Flow::Decorate(decorator) => {
                self.run(end(
                    &decorator.hooks,
                    "Decorator::end",
                    Some(Term::flag(true)),
                ));
            }
            Flow::Hole => self.bind(Term::Any, Term::Hole(id, "Abort")),
            Flow::Move(_) => self.run(terms.call("Move::abort", [var("state"), host()])),
            Flow::Gate(Gate {
                on_abort: Some(seconds),
                ..
            }) => self.run(terms.close_cooldown(seconds)),
            Flow::Latent(_, Some(cancel)) => {
                let is_out =
                    core("Latent::outstanding", [var("state")]).binds(var("ticket").some());
                let cancel = terms.rust(cancel, Usage::Effect);
                self.only_if(is_out, |this| this.bind(Term::Any, cancel));
            }
            _ => {}
        }
    }
}
