//! For how long a tree is quiet, and how it makes up for the ticks that it then misses.
//!
//! A tick reaches the running leaves, the nodes above them that have work on every tick, and the
//! earlier children of a reactive node. Each sets a limit. A leaf that no tick reaches without running
//! the game's code is left out, so most trees that cannot sleep get no code at all.

use std::ops::Range;

use super::lowering::Lowering;
use crate::model::{Expression, NodeId};
use crate::plan::flow::{Condition, Flow, Verdict};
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
    /// The `pause_while` nodes that can be quiet, each with the lanes that it holds still.
    pauses: Vec<(NodeId, Range<usize>)>,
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
            self.quiet_for(&rests, &found),
            self.catch_up(&rests, &found),
        ])
    }

    /// The test of whether a pause holds a lane still, unless none can.
    fn is_lane_paused(&self, lane: usize, found: &Survey) -> Option<Term> {
        let above = found
            .pauses
            .iter()
            .filter(|(_, lanes)| lanes.contains(&lane));
        let tests: Vec<_> = above.map(|&(id, _)| self.is_paused(id)).collect();
        (!tests.is_empty()).then(|| infix("||", tests))
    }

    /// Makes a test false while a pause holds a lane still.
    fn unless_paused(&self, lane: usize, found: &Survey, test: Term) -> Term {
        match self.is_lane_paused(lane, found) {
            Some(is_paused) => infix("&&", [is_paused.negated(), test]),
            None => test,
        }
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

    fn quiet_for(&self, rests: &[Vec<NodeId>], found: &Survey) -> Vec<Step> {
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
            let quiet = Term::Match(Term::lane(lane).prefixed("&").into(), arms);
            steps.push(wake_if(self.unless_paused(lane, found, shorten(quiet))));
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
        for &(id, _) in &found.pauses {
            if self.purpose != Purpose::Kind && self.hears_pause(self.beneath(id)) {
                let has_events = core("nested_have_new_events", [Term::This]);
                steps.push(wake_if(infix("&&", [self.is_paused(id), has_events])));
            }
        }
        for (range, limit) in found.limits.iter().cloned() {
            let lane = self.layout[range.start].lane;
            let is_used_up = infix("&&", [self.rests_in(range), shorten(limit)]);
            steps.push(wake_if(self.unless_paused(lane, found, is_used_up)));
        }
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
            (Flow::Move(_), _) => core("Move::quiet_for", [var("state"), var("under_way")]),
            _ => Term::Core("FOREVER"),
        }
    }

    fn catch_up(&self, rests: &[Vec<NodeId>], found: &Survey) -> Vec<Step> {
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
        for &id in &found.timers {
            let moves_on = sleep(self.recipes[id].needs.sleep, Term::Storage(id).lent());
            steps.push(Step::If(
                self.unless_paused(self.layout[id].lane, found, self.rests_in(self.beneath(id))),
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
            let sleeps =
                (!arms.is_empty()).then(|| Step::match_some(Term::lane(lane).lent(), arms));
            steps.extend(match self.is_lane_paused(lane, found) {
                Some(is_paused) => {
                    let step = core("ClockStep::waiting", [var("seconds")]);
                    let waits = self.move_clocks(lane, self.tree.span(0), &step);
                    let has_work = sleeps.is_some() || !waits.is_empty();
                    has_work.then(|| Step::If(is_paused, waits, Vec::from_iter(sleeps)))
                }
                None => sleeps,
            });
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
    pub(super) fn groups(&self, nodes: &[NodeId]) -> Vec<(Term, NodeId)> {
        let (slots, others): (Vec<_>, Vec<_>) =
            nodes.iter().partition(|&&id| self.slot_place(id).is_some());
        let mut groups = self.alike(others);
        groups.extend(slots.into_iter().map(|id| (self.pattern(id, None), id)));
        groups
    }

    pub(super) fn slot_place(&self, id: NodeId) -> Option<&Expression> {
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
                limited(self.unless_shielded(id, self.while_unchanged(id)));
            }
            Flow::Pause(condition) => self.survey_pause(id, condition, found),
            Flow::Parallel(Verdict::All(setting)) if setting.known().is_none() => {}
            Flow::Parallel(Verdict::AtLeast(setting)) if setting.known().is_none() => {}
            Flow::Decorate(_) => {}
            Flow::Ranked(..) => {
                if let Some(limit) = self.unless_shielded(id, None) {
                    self.survey_children(id, found);
                    found.limits.push((self.beneath(id), limit));
                }
            }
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
            | Flow::States
            | Flow::Call(_)
            | Flow::If(..)
            | Flow::Match(_)
            | Flow::While(_)
            | Flow::ForRange(_)
            | Flow::ForList(_) => self.survey_children(id, found),
        }
        let is_quiet_pause = found.pauses.iter().any(|&(pause, _)| pause == id);
        let can_be_quiet = found.rests.len() > before || is_quiet_pause;
        found
            .rests
            .extend((can_be_quiet && self.layout[id].role.forks()).then_some(id));
        let work = self.has_work(id).filter(|_| can_be_quiet);
        let limit = work.map(|has_work| (id..id + 1, core("forever_if", [has_work.negated()])));
        found.limits.extend(limit);
        can_be_quiet
    }

    /// The test of whether a fork has work on its next tick although no child runs.
    fn has_work(&self, id: NodeId) -> Option<Term> {
        let is_idle = || {
            self.lane_of(id + 1)
                .is(Term::idle(self.layout[id + 1].lane))
        };
        match self.flow(id) {
            Flow::Parallel(Verdict::NextTick) => Some(self.has_answer(id)),
            Flow::States => Some(is_idle()),
            Flow::Pause(_) => Some(infix("&&", [self.is_paused(id).negated(), is_idle()])),
            _ => None,
        }
    }

    /// A pause is quiet for as long as its condition stays as it is, whatever it holds still.
    fn survey_pause(&self, id: NodeId, condition: &Condition<'_>, found: &mut Survey) {
        let limit = match self.tree[id].branch() {
            Some(branch) => self
                .forecast(branch)
                .map(|forecast| core("Pause::lasts_for", [forecast, self.is_paused(id)])),
            None => (self.has_changed(id, condition))
                .map(|has_changed| core("forever_if", [has_changed.negated()])),
        };
        if let Some((limit, &body)) = limit.zip(self.tree[id].children.last()) {
            found.limits.push((id..id + 1, limit));
            found.pauses.push((id, self.lanes_beneath(id)));
            self.survey(body, found);
        }
    }

    /// Lifts the limit of a node's rechecks while an `uninterruptible` beneath it suspends them.
    fn unless_shielded(&self, id: NodeId, limit: Option<Term>) -> Option<Term> {
        if !self.beneath(id).any(|node| self.is_uninterruptible(node)) {
            return limit;
        }
        let (is_shielded, limit) = (
            Term::Shields(self.beneath(id)),
            limit.unwrap_or(Term::Number(0.0)),
        );
        Some(is_shielded.matched(Term::flag(true), Term::Core("FOREVER"), limit))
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
            let Some(limit) = self.unless_shielded(id, limit) else {
                return;
            };
            earlier.push((self.tree[child].end..self.tree[id].end, limit));
        }
    }

    fn while_unchanged(&self, when: NodeId) -> Option<Term> {
        let Flow::When(observer) = self.flow(when) else {
            return None;
        };
        Some(core(
            "forever_if",
            [self.has_changed(when, &observer.condition)?.negated()],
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
            | Flow::Pause(_)
            | Flow::States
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
