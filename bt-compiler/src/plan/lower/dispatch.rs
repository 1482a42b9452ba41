//! The jump with which a tick goes on where its lane left off.

use std::mem::{replace, take};
use std::ops::Range;

use super::lowering::{Lowering, Places, RESUME, subject, to};
use crate::model::NodeId;
use crate::plan::steps::{Step, Target, Term, infix};

impl Lowering<'_> {
    /// Lowers something, behind a jump to wherever in it the lane left off.
    pub(super) fn resuming(&mut self, lower: impl FnOnce(&mut Self)) {
        let (position, outer) = (self.steps.len(), take(&mut self.entries));
        lower(self);
        let landings = replace(&mut self.entries, outer);
        let (ranges, variants): (Vec<_>, Vec<_>) =
            (landings.into_iter()).partition(|(places, _)| places.is_range);
        let dispatch = |landings: Vec<(Places, Target)>| {
            let (first, _) = landings.first()?;
            let subject = subject(first.lane, first.is_range);
            let arm = |(places, target): (Places, _)| (places.pattern, vec![Step::Jump(target)]);
            Some(Step::match_some(subject, landings.into_iter().map(arm)))
        };
        let dispatches = [variants, ranges].into_iter().filter_map(dispatch);
        self.steps.splice(position..position, dispatches);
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
        if let Some(mut places) = self.places(range) {
            if let Some(guard) = guard {
                places.pattern = infix("if", [places.pattern, guard]);
            }
            self.entries.push((places, to(id, landing)));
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
        self.entries.push((places, to(id, "start_*")));
        self.mark(id, "start_*");
    }

    /// Resumes at this node, which has work to do on every tick, whichever of its descendants runs.
    pub(super) fn resume_here(&mut self, id: NodeId) {
        let first = id + usize::from(self.layout[id].is_entered_at_start());
        self.entry(first..self.tree[id].end, id, RESUME, None);
    }
}
