//! The function that ends whatever a lane holds.

use super::lowering::{Lowering, Mode};
use crate::model::NodeId;
use crate::plan::flow::{Flow, Hooks};
use crate::plan::operands::host;
use crate::plan::steps::{Place, Routine, Step, Term, Usage, core, infix, var};

impl Lowering<'_> {
    pub(super) fn abort_function(&mut self, lane: usize) {
        if self.mode == Mode::Traced {
            let place = core("Lane::place", [Term::lane(lane).prefixed("&")]);
            self.bind(var("place"), place);
        }
        let held = core("replace", [Term::lane(lane).lent(), Term::idle(lane)]);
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
            arguments.extend(["place", "cause", "listener"].map(var));
            self.run(core("report_aborts", arguments));
        }
    }

    /// Ends whichever of these nodes a value holds.
    pub(super) fn abort_any_of(&mut self, held: Term, nodes: &[NodeId]) {
        let layout = self.layout;
        let visible = nodes.iter().filter(|&&id| layout[id].aborts_visibly);
        let (shared, single): (Vec<_>, Vec<_>) = visible.partition(|&&id| match self.flow(id) {
            Flow::Task(it) => it.hooks.with.is_none(),
            other => matches!(other, Flow::Move(_)),
        });
        // The game's Rust in an abort may mention `dt`.
        if !single.is_empty() {
            self.bind(Term::Dt, Term::Core("NO_TIME"));
        }
        let pattern = |&id: &NodeId| {
            let share = &layout[id];
            let state = share.state.iter().map(|_| var("state").prefixed("mut"));
            let captured = (0..share.captured.len()).map(|it| Term::Variable("captured", Some(it)));
            Term::Place(share.lane, Place::Node(id), state.chain(captured).collect())
        };
        let (mut groups, mut arms) = (layout.alike(shared), Vec::new());
        groups.extend(single.into_iter().map(|id| vec![id]));
        for group in groups {
            let steps = self.apart(|this| this.end(group[0]));
            arms.push((infix("|", group.iter().map(pattern)), steps));
        }
        self.push(Step::match_some(held, arms));
    }

    /// Aborts a node, whose own state is in `state`.
    fn end(&mut self, id: NodeId) {
        let (captured, mut terms) = (self.flow(id).captured(), self.terms(id));
        terms.captured = &captured;
        let end = |it: &Hooks<'_>, end| it.call(terms, end, var("state"), Some(Term::flag(true)));
        self.abort_children(id);
        match self.flow(id) {
            Flow::Task(it) => self.run(end(&it.hooks, "Task::end")),
            Flow::Slot(hooks) => self.run(end(hooks, "Task::end")),
            Flow::Decorate(it) => self.run(end(&it.hooks, "Decorator::end")),
            Flow::Move(_) => self.run(terms.call("Move::abort", [var("state"), host()])),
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
