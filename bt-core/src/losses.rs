//! What a save has lost to a patch of its tree.

use core::fmt;

use crate::type_names;

/// This tells what loading could not carry over a patch, in a tree and the trees in it. It comes from
/// [`Tree::lost_on_load`](crate::Tree::lost_on_load), and displays as a sentence for a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Whether some or all of what was running starts afresh.
    pub run: bool,
    /// How many of the lost tasks, decorators, moves and tickets get no `end`.
    /// [`task_names`](Self::task_names) says which.
    pub tasks: u16,
    /// How many cooldowns and throttles that had not run out are lost.
    pub cooldowns: u16,
    /// How many results of `once` are lost.
    pub results: u16,
    /// How many places of a patrol, a `round.robin` or a `resuming.sequence` are lost.
    pub places: u16,
    /// How many held events are lost.
    pub events: u16,
    pub(crate) names: type_names::Set,
}

impl Losses {
    /// The types of the tasks that get no `end`, each once and as it was written. A move is `move`.
    ///
    /// A process keeps the first 16 such names that it meets, and 64 bytes of each.
    pub fn task_names(&self) -> impl Iterator<Item = impl fmt::Display + use<>> + use<> {
        self.names.iter()
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.run |= other.run;
        self.tasks = self.tasks.saturating_add(other.tasks);
        self.cooldowns = self.cooldowns.saturating_add(other.cooldowns);
        self.results = self.results.saturating_add(other.results);
        self.places = self.places.saturating_add(other.places);
        self.events = self.events.saturating_add(other.events);
        self.names = self.names.union(other.names);
    }

    /// Counts a task that gets no `end`.
    #[cfg(feature = "serde")]
    pub(crate) fn add_task(&mut self, name: &str) {
        self.tasks = self.tasks.saturating_add(1);
        self.names = self.names.union(type_names::Set::of(name));
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return f.write_str("nothing is lost");
        }
        let mut lead = "lost: ";
        if self.run {
            write!(f, "{}some of the run", core::mem::replace(&mut lead, ", "))?;
        }
        for (count, what, rest) in [
            (self.cooldowns, "cooldown", ""),
            (self.results, "result", " of `once`"),
            (self.places, "place", " in a patrol or a rota"),
            (self.events, "event", ""),
            (self.tasks, "task", " with no `end`"),
        ] {
            if count > 0 {
                let plural = if count == 1 { "" } else { "s" };
                write!(
                    f,
                    "{}{count} {what}{plural}{rest}",
                    core::mem::replace(&mut lead, ", ")
                )?;
            }
        }
        self.task_names()
            .try_for_each(|name| write!(f, " (`{name}`)"))
    }
}
