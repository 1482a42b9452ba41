//! The jump with which a tick goes on where its lane left off.

use std::mem::{replace, take};
use std::ops::Range;

use super::lowering::{Exits, Lowering, Mode, Places, RESUME, subject, to};
use crate::model::NodeId;
use crate::plan::steps::{Step, Target, Term, core, infix, var};

/// What has been lowered since the last dispatch.
#[derive(Default)]
pub struct Entries {
    /// Where to go on for each place.
    landings: Vec<(Places, Target)>,
    /// The `wait`s among those places, and where each leads.
    waits: Vec<(NodeId, Exits)>,
}

impl Lowering<'_> {
    /// Lowers something, behind a jump to wherever in it the lane left off.
    pub(super) fn resuming(&mut self, lower: impl FnOnce(&mut Self)) {
        let (position, outer) = (self.steps.len(), take(&mut self.entries));
        lower(self);
        let Entries { landings, waits } = replace(&mut self.entries, outer);
        let (ranges, variants): (Vec<_>, Vec<_>) =
            (landings.into_iter()).partition(|(places, _)| places.is_range);
        let dispatch = |landings: Vec<(Places, Target)>| {
            let (first, _) = landings.first()?;
            let subject = subject(first.lane, first.is_range);
            let arm = |(places, target): (Places, _)| (places.pattern, vec![Step::Jump(target)]);
            Some(Step::match_some(subject, landings.into_iter().map(arm)))
        };
        let dispatches = [variants, ranges].into_iter().filter_map(dispatch);
        let steps = self.count_down(waits).into_iter().chain(dispatches);
        self.steps.splice(position..position, steps);
    }

    /// Ticks whichever of several `wait`s runs with one test. Most agents of a crowd are waiting,
    /// and the processor would often guess wrong at a jump to each one's own.
    fn count_down(&self, mut waits: Vec<(NodeId, Exits)>) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(&(first, Exits { running, .. })) = waits.first() {
            let sort = |id: NodeId| (&self.layout[id].state, self.layout[id].chunk);
            let is_alike = |&mut (id, exits): &mut (_, Exits)| {
                sort(id) == sort(first) && exits.running == running
            };
            let group: Vec<_> = waits.extract_if(.., is_alike).collect();
            if group.len() == 1 {
                continue;
            }
            let goes_on = core("Wait::is_over", [var("state"), Term::Dt]).negated();
            let ends = (group.iter())
                .map(|&(id, exits)| (self.pattern(id, None), vec![Step::Jump(exits.success)]));
            let tick = vec![
                Step::If(goes_on, vec![Step::Jump(running)], Vec::new()),
                Step::match_some(self.lane_of(first), ends),
            ];
            let (pattern, _) = self.alike(group.iter().map(|&(id, _)| id)).remove(0);
            let is_there = self.lane_of(first).lent().binds(pattern);
            steps.push(Step::If(is_there, tick, Vec::new()));
        }
        steps
    }

    /// Marks a landing of a node, at which the lane goes on if it rests within `range`, and if
    /// `guard` holds.
    pub(super) fn entry(
        &mut self,
        range: Range<NodeId>,
        id: NodeId,
        landing: &'static str,
        guard: Option<Term>,
    ) {
        if let Some(mut places) = self.places(range, |_| true) {
            if let Some(guard) = guard {
                places.pattern = infix("if", [places.pattern, guard]);
            }
            self.entries.landings.push((places, to(id, landing)));
        }
        self.mark(id, landing);
    }

    /// Marks the landing for a node's start place alone. Its entry for a later tick would skip the
    /// report of the start.
    pub(super) fn start_entry(&mut self, id: NodeId) {
        let places = Places {
            lane: self.layout[id].lane,
            pattern: self.start_place(id),
            is_range: false,
        };
        self.entries.landings.push((places, to(id, "start_*")));
        self.mark(id, "start_*");
    }

    /// Resumes at this node, which has work to do on every tick, whichever of its descendants runs.
    pub(super) fn resume_here(&mut self, id: NodeId) {
        let first = id + usize::from(self.layout[id].is_entered_at_start());
        self.entry(first..self.tree[id].end, id, RESUME, None);
    }

    /// Resumes at a `wait`, which only counts down.
    pub(super) fn resume_at_wait(&mut self, id: NodeId, exits: Exits) {
        if self.mode == Mode::Plain {
            self.entries.waits.push((id, exits));
        }
        self.resume_here(id);
    }
}
