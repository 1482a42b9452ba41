//! What a search has found.

use std::fmt;

use bt_core::NodeInfo;

use crate::graph::Graph;
use crate::session::Coverage;
use crate::{Counterexample, Oscillation};

/// What has stopped a search before its end.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    States(usize),
    Frames(usize),
    Combinations(u32),
}

pub(crate) struct Verdict<'a> {
    pub name: String,
    pub is_goal: bool,
    pub failure: Option<Counterexample<'a>>,
}

/// What an [`Explorer`](crate::Explorer) has found. It displays all of that for people, in words that
/// may change.
///
/// A failure or an oscillation is always real. That there is none is proved only if the report
/// [is complete](Self::is_complete).
pub struct Report<'a> {
    states: usize,
    frames: usize,
    limit: Option<Limit>,
    verdicts: Vec<Verdict<'a>>,
    oscillations: Vec<Oscillation<'a>>,
    coverage: Vec<Coverage>,
    never_started: Vec<&'static NodeInfo>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(
        graph: &Graph,
        limit: Option<Limit>,
        verdicts: Vec<Verdict<'a>>,
        oscillations: Vec<Oscillation<'a>>,
        mut coverage: Vec<Coverage>,
    ) -> Self {
        coverage.sort_by_key(|own| {
            (
                own.tree,
                own.nodes.first().map(|top| (top.file(), top.line())),
            )
        });
        let nodes = coverage
            .iter()
            .flat_map(|own| own.nodes.iter().zip(&own.has_started));
        let never_started = nodes.filter_map(|(node, has_started)| (!has_started).then_some(node));
        Self {
            states: graph.states(),
            frames: graph.frames(),
            limit,
            verdicts,
            oscillations,
            never_started: never_started.collect(),
            coverage,
        }
    }

    /// Whether every state was visited, so that no limit stopped the search.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.limit.is_none()
    }

    /// Whether it is complete, every property holds, and no branches oscillate.
    #[must_use]
    pub fn is_ok(&self) -> bool {
        let all_hold = self.verdicts.iter().all(|own| own.failure.is_none());
        self.is_complete() && all_hold && self.oscillations.is_empty()
    }

    /// Fails a test unless the report [is ok](Self::is_ok).
    ///
    /// # Panics
    ///
    /// If it is not, with the whole report.
    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(self.is_ok(), "{self}");
    }

    /// How many different states were found, the first one included.
    #[must_use]
    pub fn states(&self) -> usize {
        self.states
    }

    /// How many frames lead from those states, one for each combination of choices.
    #[must_use]
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// A shortest run after which an invariant does not hold, or a goal can no longer be reached.
    ///
    /// # Panics
    ///
    /// If no property has this name, since a misspelled one would otherwise pass.
    #[must_use]
    #[track_caller]
    pub fn failure(&self, name: &str) -> Option<&Counterexample<'a>> {
        let Some(verdict) = self.verdicts.iter().find(|own| own.name == name) else {
            let names: Vec<_> = self.verdicts.iter().map(|own| &own.name).collect();
            panic!("no property is named {name:?}; there are {names:?}");
        };
        verdict.failure.as_ref()
    }

    /// The nodes that started in no frame, of each tree that was ticked, nested ones included.
    #[must_use]
    pub fn never_started(&self) -> &[&'static NodeInfo] {
        &self.never_started
    }

    /// The branches that can abort each other forever while the choices stay the same.
    #[must_use]
    pub fn oscillations(&self) -> &[Oscillation<'a>] {
        &self.oscillations
    }

    /// Names only the top of a branch that never starts.
    fn write_never_started(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_complete() {
            "never starts"
        } else {
            "has not started so far"
        };
        for own in &self.coverage {
            for node in own.nodes.iter().filter(|node| !own.has_started[node.id()]) {
                if node.parent().is_none_or(|parent| own.has_started[parent]) {
                    writeln!(f, "{} of {} {verb}.", Located(node), own.tree)?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, frames) = (self.states, self.frames);
        match self.limit {
            None => writeln!(
                f,
                "The search is complete: {states} states, {frames} frames."
            )?,
            Some(limit) => {
                let limit = match limit {
                    Limit::States(most) => format!("{most} states"),
                    Limit::Frames(most) => format!("{most} frames"),
                    Limit::Combinations(most) => {
                        format!("{most} combinations of choices in one frame")
                    }
                };
                writeln!(
                    f,
                    "The search is incomplete: it stopped at its limit of {limit}, with {states} states found."
                )?;
            }
        }
        if self.coverage.is_empty() {
            writeln!(f, "No frame ticked a tree that derives `Serialize`.")?;
        }
        for Verdict {
            name,
            is_goal,
            failure,
        } in &self.verdicts
        {
            let Some(run) = failure else {
                let verdict = match (self.is_complete(), is_goal) {
                    (false, _) => "is undecided",
                    (true, false) => "always holds",
                    (true, true) => "can always be reached",
                };
                writeln!(f, "{name:?} {verdict}.")?;
                continue;
            };
            let verdict = if *is_goal { "is out of reach" } else { "fails" };
            match run.frames() {
                0 => writeln!(f, "{name:?} {verdict} at the start:")?,
                1 => writeln!(f, "{name:?} {verdict} after 1 frame:")?,
                frames => writeln!(f, "{name:?} {verdict} after {frames} frames:")?,
            }
            write!(f, "{run}")?;
        }
        for oscillation in &self.oscillations {
            write!(f, "{oscillation}")?;
        }
        self.write_never_started(f)
    }
}

impl fmt::Debug for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Displays a node with its place in the source.
pub(crate) struct Located<'a>(pub &'a NodeInfo);

impl fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.0, self.0.file(), self.0.line())
    }
}
