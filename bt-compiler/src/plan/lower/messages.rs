//! The function that hands tickets and events on.

use super::lowering::Lowering;
use crate::model::NodeId;
use crate::plan::flow::{Flow, Hooks};
use crate::plan::operands::verbatim;
use crate::plan::steps::{Step, Term, core, infix, var};

impl Lowering<'_> {
    /// Offers a message to each running `latent`, and to each task that may be a tree.
    pub(super) fn offer(&self) -> Option<Vec<Step>> {
        let lanes = (0..self.layout.lanes.len()).filter_map(|lane| self.offer_in_lane(lane));
        let slots = (0..self.recipes.len()).filter_map(|id| self.offer_in_slot(id));
        let note = |it| {
            Step::If(
                it,
                vec![Step::Set(var("taken"), Term::flag(true))],
                Vec::new(),
            )
        };
        let mut steps = vec![Step::Let(var("taken").prefixed("mut"), Term::flag(false))];
        steps.extend(lanes.chain(slots).map(note));
        steps.push(Step::Return(var("taken")));
        (steps.len() > 2).then_some(steps)
    }

    fn offer_in_lane(&self, lane: usize) -> Option<Term> {
        let takers =
            |takes_events| {
                self.alike(self.layout.lanes[lane].iter().copied().filter(
                    |&id| match self.flow(id) {
                        Flow::Task(it) => it.hooks.takes_events == takes_events,
                        other => matches!(other, Flow::Latent(..)) && !takes_events,
                    },
                ))
            };
        let arm = |(pattern, id)| match self.flow(id) {
            Flow::Task(it) => (pattern, self.hand_on(id, &it.hooks, var("state"))),
            _ => (
                pattern,
                core(
                    "Latent::complete",
                    [var("state"), core("Message::ticket", [var("message")])],
                ),
            ),
        };
        let mut arms: Vec<_> = [false, true]
            .into_iter()
            .flat_map(takers)
            .map(arm)
            .collect();
        arms.push((Term::Any, Term::flag(false)));
        (arms.len() > 1).then(|| Term::Match(Term::lane(lane).lent().into(), arms))
    }

    /// A place such as `self.list[0]` may not exist while its slot is not running.
    fn offer_in_slot(&self, id: NodeId) -> Option<Term> {
        let Flow::Slot(hooks) = self.flow(id) else {
            return None;
        };
        let field = hooks.field.filter(|it| it.is_own_field())?;
        let runs = (!hooks.takes_events || !field.is_plain_field()).then(|| self.rests_at(id));
        let taken = self.hand_on(id, hooks, verbatim(&field.rust).lent());
        Some(infix("&&", runs.into_iter().chain([taken])))
    }

    fn hand_on(&self, id: NodeId, hooks: &Hooks<'_>, task: Term) -> Term {
        let terms = self.terms(id);
        if hooks.takes_events {
            core("hand_all_on", [task, var("message")]).blamed(terms.at(hooks.origin))
        } else {
            terms.probe(task, "hand_on", vec![var("message")])
        }
    }
}
