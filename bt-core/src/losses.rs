//! What a save has lost to an edit of its tree.

/// What loading could not carry over, from [`Tree::lost_on_load`](crate::Tree::lost_on_load).
///
/// Only a tree with `#[tree(resume_after_edits)]` counts anything. When any other restarts, it has
/// lost all of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Whether what was running is lost, with no `end`.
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
