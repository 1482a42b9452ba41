//! What a save has lost to an edit of its tree.

/// What loading could not carry over, in a tree and the trees in it, from
/// [`Tree::lost_on_load`](crate::Tree::lost_on_load).
///
/// Only a tree with `#[tree(resume_after_edits)]` counts anything. When any other restarts, it has
/// lost all of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Whether something that was running is lost, with no `end`. The tree that ran it starts at the top.
    pub run: bool,
    /// How many cooldowns and throttles that had not run out.
    pub cooldowns: u16,
    /// How many results of `once`.
    pub results: u16,
    /// How many places of a patrol, a `round.robin` or a `resuming.sequence`.
    pub places: u16,
    /// How many held events.
    pub events: u16,
}

impl Losses {
    pub(crate) fn add(&mut self, other: Self) {
        self.run |= other.run;
        self.cooldowns = self.cooldowns.saturating_add(other.cooldowns);
        self.results = self.results.saturating_add(other.results);
        self.places = self.places.saturating_add(other.places);
        self.events = self.events.saturating_add(other.events);
    }
}
