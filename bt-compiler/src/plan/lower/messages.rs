//! The function that hands tickets, events and steps of the clock on to what is running.

use std::ops::Range;

use super::lowering::Lowering;
use crate::model::NodeId;
use crate::plan::flow::Flow;
use crate::plan::operands::verbatim;
use crate::plan::steps::{Step, Term, core, infix, var};

impl Lowering<'_> {
    /// Offers a message to each running `latent`, and to each task that may be a tree.
    pub(super) fn offer(&self) -> Option<Vec<Step>> {
        let lanes = (0..self.layout.lanes.len())
            .filter_map(|lane| self.offer_in_lane(lane, self.tree.span(0)));
        let slots = (0..self.recipes.len()).filter_map(|id| self.offer_in_slot(id));
        let note = |is_taken| {
            Step::If(
                is_taken,
                vec![Step::Set(var("taken"), Term::flag(true))],
                Vec::new(),
            )
        };
        let mut steps = vec![Step::Let(var("taken").prefixed("mut"), Term::flag(false))];
        steps.extend(lanes.chain(slots).map(note));
        steps.push(Step::Return(var("taken")));
        (steps.len() > 2).then_some(steps)
    }

    /// Sends a step of the clock to the nested trees that some nodes run in a lane.
    pub(super) fn move_clocks(&self, lane: usize, nodes: Range<NodeId>, step: &Term) -> Vec<Step> {
        let in_lane = self.layout.lanes[lane].iter().copied();
        let slots = in_lane
            .filter(|id| nodes.contains(id))
            .filter_map(|id| self.offer_in_slot(id));
        let offers = self
            .offer_in_lane(lane, nodes.clone())
            .into_iter()
            .chain(slots);
        let mut steps: Vec<_> = offers.map(|offer| Step::Let(Term::Any, offer)).collect();
        if !steps.is_empty() {
            let message = core("Message::Clock", [step.clone()]);
            steps.insert(0, Step::Let(var("message"), message));
        }
        steps
    }

    fn offer_in_lane(&self, lane: usize, nodes: Range<NodeId>) -> Option<Term> {
        let takes_messages = |&id: &NodeId| {
            nodes.contains(&id) && matches!(self.flow(id), Flow::Task(_) | Flow::Latent(..))
        };
        let takers = self.layout.lanes[lane]
            .iter()
            .copied()
            .filter(takes_messages);
        let ticket = || core("Message::ticket", [var("message")]);
        let arm = |(pattern, id)| match self.flow(id) {
            Flow::Task(_) => (pattern, self.send(id, var("state"))),
            _ => (pattern, core("Latent::complete", [var("state"), ticket()])),
        };
        let mut arms: Vec<_> = self.alike(takers).into_iter().map(arm).collect();
        arms.push((Term::Any, Term::flag(false)));
        (arms.len() > 1).then(|| Term::Match(Term::lane(lane).lent().into(), arms))
    }

    /// A place such as `self.squad[0].tree` may not exist while its slot is not running. The trees
    /// that are always there get their messages elsewhere.
    fn offer_in_slot(&self, id: NodeId) -> Option<Term> {
        let Flow::Slot(hooks) = self.flow(id) else {
            return None;
        };
        let place = hooks.field.filter(|place| place.is_own_field())?;
        let is_left_out = match place.slot_field() {
            Some(field) if !field.is_list => return None,
            field => field.map(|_| self.terms(id).keeps_the_clock(place).negated()),
        };
        let taken = self.send(id, verbatim(&place.rust).lent());
        Some(infix(
            "&&",
            [self.rests_at(id)]
                .into_iter()
                .chain(is_left_out)
                .chain([taken]),
        ))
    }

    fn send(&self, id: NodeId, task: Term) -> Term {
        self.terms(id).probe(task, "send", vec![var("message")])
    }
}
