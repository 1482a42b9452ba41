//! For how long a tree is quiet, and how it makes up for the ticks that it then misses.
//!
//! A tick reaches the running leaves, the nodes above them that have work on every tick, and the
//! earlier children of a reactive node. Each sets a limit. A leaf that no tick reaches without running
//! the game's code is left out, so most trees that cannot sleep get no code at all.

use std::ops::Range;

use super::lowering::Lowering;
use crate::model::{Expression, NodeId};
use crate::plan::flow::{Flow, Verdict};
use crate::plan::operands::verbatim;
use crate::plan::shape::Purpose;
use crate::plan::steps::{Member, Place, Status, Step, Term, core, infix, var};

#[derive(Default)]
struct Survey {
    /// The places at which a lane can be quiet.
    rests: Vec<NodeId>,
    /// Each limits the quiet while the lane rests within a range.
    limits: Vec<(Range<NodeId>, Term)>,
    /// The timers above such places.
    timers: Vec<NodeId>,
}

impl Lowering<'_> {
    /// The bodies of the two functions.
    pub(super) fn sleep(&self) -> Option<[Vec<Step>; 2]> {
        let mut found = Survey::default();
        (self.survey(0, &mut found) || self.own_guard().is_some()).then_some(())?;
        let mut rests = vec![Vec::new(); self.layout.lanes.len()];
        for &id in &found.rests {
            rests[self.layout[id].lane].push(id);
        }
        Some([
            self.quiet_for(&rests, found.limits),
            self.catch_up(&rests, &found.timers),
        ])
    }

    /// Returns for how long the rechecks of a game's kind find nothing, if it is a guard that
    /// watches fields.
    fn own_guard(&self) -> Option<Term> {
        self.while_unchanged(
            self.tree
                .guard(0)
                .filter(|_| self.purpose == Purpose::Kind)?,
        )
    }

    /// Returns whether the tree has slots to look after. An interpreter does that for the body of a
    /// kind.
    fn has_slot_fields(&self) -> bool {
        self.purpose != Purpose::Kind && !self.tree.slot_fields().is_empty()
    }

    fn quiet_for(&self, rests: &[Vec<NodeId>], limits: Vec<(Range<NodeId>, Term)>) -> Vec<Step> {
        let wake_if = |test| Step::If(test, vec![Step::Return(Term::Number(0.0))], Vec::new());
        let shorten = |limit| core("shorten", [var("quiet").lent(), limit]);
        let mut steps = vec![Step::Let(
            var("quiet").prefixed("mut"),
            Term::Core("FOREVER"),
        )];
        if let Some(unchanged) = self.own_guard() {
            let is_idle = Term::lane(0).is(Term::idle(0));
            steps.push(Step::If(is_idle, vec![Step::Return(unchanged)], Vec::new()));
        }
        for (lane, nodes) in rests.iter().enumerate() {
            let arm = |(pattern, id)| (pattern, self.quiet_at(id));
            let mut arms: Vec<_> = self.groups(nodes).into_iter().map(arm).collect();
            if lane > 0 {
                let unused = [Place::Idle, Place::Succeeded, Place::Failed];
                let unused = unused.map(|place| Term::Place(lane, place, Vec::new()));
                arms.push((infix("|", unused), Term::Core("FOREVER")));
            }
            arms.push((Term::Any, Term::Number(0.0)));
            steps.push(wake_if(shorten(Term::Match(
                Term::lane(lane).prefixed("&").into(),
                arms,
            ))));
        }
        if !self.tree.events().is_empty() {
            steps.push(wake_if(core(
                "Mailbox::any_new",
                [Term::Member(Member::Events).prefixed("&")],
            )));
        }
        if self.layout.lost > 0 {
            steps.push(wake_if(core(
                "Lost::any",
                [Term::Member(Member::Lost).prefixed("&")],
            )));
        }
        if self.has_slot_fields() {
            steps.push(wake_if(core("slots_have_new_events", [Term::This])));
        }
        let limit = |(range, limit)| wake_if(infix("&&", [self.rests_in(range), shorten(limit)]));
        steps.extend(limits.into_iter().map(limit));
        steps.push(Step::Return(var("quiet")));
        steps
    }

    fn quiet_at(&self, id: NodeId) -> Term {
        let probe = |task| self.terms(id).probe(task, "quiet_time", Vec::new());
        match (self.flow(id), self.slot_place(id)) {
            (_, Some(place)) => probe(verbatim(&place.rust).prefixed("&")),
            (Flow::Task(_), _) => probe(var("state")),
            (Flow::Wait(..), _) => core("Wait::quiet_for", [var("state")]),
            (Flow::Latent(..), _) => core("Latent::quiet_for", [var("state")]),
            (Flow::Move(_), _) => core("forever_if", [var("is_moving")]),
            _ => Term::Core("FOREVER"),
        }
    }

    fn catch_up(&self, rests: &[Vec<NodeId>], timers: &[NodeId]) -> Vec<Step> {
        let sleep = |function, timer| Step::Do(core(function, [timer, var("seconds")]));
        let probe = |id, task| {
            Step::Do(
                self.terms(id)
                    .probe(task, "let_sleep", vec![var("seconds")]),
            )
        };
        let clock = self
            .layout
            .has_clock
            .then(|| Term::Member(Member::Clock).lent());
        let mut steps = Vec::from_iter(clock.map(|clock| sleep("Moment::sleep", clock)));
        let pacing = self
            .layout
            .has_pacing
            .then(|| Term::Member(Member::Pacing).lent());
        steps.extend(pacing.map(|pacing| sleep("Pacing::sleep", pacing)));
        if self.has_slot_fields() {
            let step = core("ClockStep::waiting", [var("seconds")]);
            steps.push(Step::Do(core("move_slots", [Term::This, step])));
        }
        for &id in timers {
            let moves_on = sleep(self.recipes[id].needs.sleep, Term::Storage(id).lent());
            steps.push(Step::If(
                self.rests_in(self.beneath(id)),
                vec![moves_on],
                Vec::new(),
            ));
        }
        for (lane, nodes) in rests.iter().enumerate() {
            let arms = self.groups(nodes).into_iter().filter_map(|(pattern, id)| {
                let steps = match (self.flow(id), self.slot_place(id)) {
                    (_, Some(place)) => vec![
                        self.step_back(id, place),
                        probe(id, verbatim(&place.rust).lent()),
                    ],
                    (Flow::Task(_), _) => vec![probe(id, var("state"))],
                    (Flow::Wait(..), _) => vec![sleep("Wait::sleep", var("state"))],
                    _ => return None,
                };
                Some((pattern, steps))
            });
            let arms: Vec<_> = arms.collect();
            steps.extend(
                (!arms.is_empty()).then(|| Step::match_some(Term::lane(lane).lent(), arms)),
            );
        }
        steps
    }

    /// Takes back the time that all slots have been given, from one whose own sleep will add it.
    fn step_back(&self, id: NodeId, place: &Expression) -> Step {
        let step = core("ClockStep::waiting", [var("seconds").prefixed("-")]);
        let (terms, tree) = (self.terms(id), verbatim(&place.rust).lent());
        let send = terms.probe(tree, "send", vec![core("Message::Clock", [step])]);
        Step::If(
            terms.keeps_the_clock(place),
            vec![Step::Let(Term::Any, send)],
            Vec::new(),
        )
    }

    /// Each slot needs an arm of its own.
    fn groups(&self, nodes: &[NodeId]) -> Vec<(Term, NodeId)> {
        let (slots, others): (Vec<_>, Vec<_>) =
            nodes.iter().partition(|&&id| self.slot_place(id).is_some());
        let mut groups = self.alike(others);
        groups.extend(slots.into_iter().map(|id| (self.pattern(id, None), id)));
        groups
    }

    fn slot_place(&self, id: NodeId) -> Option<&Expression> {
        let Flow::Slot(hooks) = self.flow(id) else {
            return None;
        };
        hooks.field.filter(|place| place.is_readable_field())
    }

    /// Whether a node can be quiet while it runs, if the nodes around it allow.
    fn survey(&self, id: NodeId, found: &mut Survey) -> bool {
        let (before, foresight) = (found.rests.len(), &self.recipes[id].needs.foresight);
        let mut limited = |limit: Option<Term>| {
            let limit = limit.filter(|_| {
                self.tree[id]
                    .children
                    .last()
                    .is_some_and(|&body| self.survey(body, found))
            });
            found
                .limits
                .extend(limit.map(|limit| (self.beneath(id), limit)));
        };
        match self.flow(id) {
            Flow::Slot(_) if self.slot_place(id).is_none() => {}
            leaf @ (Flow::Wait(..)
            | Flow::Latent(..)
            | Flow::Task(_)
            | Flow::Slot(_)
            | Flow::Hole
            | Flow::Answer(_)
            | Flow::Move(_)
            | Flow::Test(_)
            | Flow::Expression(_)) => {
                found.rests.extend(leaf.may_rest_quietly().then_some(id));
            }
            Flow::Limit(_) | Flow::Periodic(_) => {
                limited(foresight.clone());
                found
                    .timers
                    .extend((found.rests.len() > before).then_some(id));
            }
            Flow::When(observer) if observer.aborts.own_branch() => {
                limited(self.while_unchanged(id));
            }
            Flow::Parallel(Verdict::All(setting)) if setting.known().is_none() => {}
            Flow::Parallel(Verdict::AtLeast(setting)) if setting.known().is_none() => {}
            Flow::Decorate(_) | Flow::Ranked(..) => {}
            Flow::InOrder(_)
            | Flow::Reactive(_)
            | Flow::Turns(_)
            | Flow::Branch
            | Flow::Parallel(_)
            | Flow::Race
            | Flow::Answers(..)
            | Flow::Again(_)
            | Flow::Gate(_)
            | Flow::When(_)
            | Flow::Call(_)
            | Flow::If(..)
            | Flow::Match(_)
            | Flow::While(_)
            | Flow::ForRange(_)
            | Flow::ForList(_) => self.survey_children(id, found),
        }
        let can_be_quiet = found.rests.len() > before;
        found
            .rests
            .extend((can_be_quiet && self.layout[id].role.forks()).then_some(id));
        can_be_quiet
    }

    fn survey_children(&self, id: NodeId, found: &mut Survey) {
        let mut earlier = Vec::new();
        for &child in &self.tree[id].children {
            if self.survey(child, found) {
                found.limits.append(&mut earlier);
            }
            let limit = match (self.flow(id), self.tree.guard(child)) {
                (&Flow::Reactive(go_on), _) => self
                    .forecast(child)
                    .map(|forecast| core("Forecast::passes_for", [forecast, Term::Status(go_on)])),
                (_, Some(guard)) if self.layout[child].is_guarded => self.while_unchanged(guard),
                _ => continue,
            };
            let Some(limit) = limit else { return };
            earlier.push((self.tree[child].end..self.tree[id].end, limit));
        }
    }

    fn while_unchanged(&self, when: NodeId) -> Option<Term> {
        let Flow::When(observer) = self.flow(when) else {
            return None;
        };
        Some(core(
            "forever_if",
            [self.has_changed(when, observer)?.negated()],
        ))
    }

    /// A node's `Forecast`, unless starting it always does something.
    pub(super) fn forecast(&self, id: NodeId) -> Option<Term> {
        match *self.flow(id) {
            Flow::Test(_) | Flow::Gate(_) => self.recipes[id].needs.foresight.clone(),
            Flow::Call([]) | Flow::Answers(Status::Success, Status::Failure) => {
                self.forecast(id + 1)
            }
            Flow::Answers(success, failure) => {
                let arguments = [
                    self.forecast(id + 1)?,
                    Term::Status(success),
                    Term::Status(failure),
                ];
                Some(core("Forecast::answering", arguments))
            }
            Flow::InOrder(go_on) | Flow::Reactive(go_on) => {
                let children = &self.tree[id].children;
                let mut known: Vec<_> = children
                    .iter()
                    .map_while(|&child| self.forecast(child))
                    .collect();
                known.first()?;
                known
                    .extend((known.len() < children.len()).then_some(Term::Core("Forecast::BUSY")));
                Some(core(
                    "Forecast::in_order",
                    [Term::Array(known), Term::Status(go_on)],
                ))
            }
            Flow::Call(_)
            | Flow::Turns(_)
            | Flow::Ranked(..)
            | Flow::Branch
            | Flow::Parallel(_)
            | Flow::Race
            | Flow::Again(_)
            | Flow::Limit(_)
            | Flow::Periodic(_)
            | Flow::When(_)
            | Flow::Decorate(_)
            | Flow::If(..)
            | Flow::Match(_)
            | Flow::While(_)
            | Flow::ForRange(_)
            | Flow::ForList(_)
            | Flow::Answer(_)
            | Flow::Expression(_)
            | Flow::Wait(..)
            | Flow::Move(_)
            | Flow::Task(_)
            | Flow::Slot(_)
            | Flow::Latent(..)
            | Flow::Hole => None,
        }
    }
}
