//! The mistakes in one tree.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::source::Origin;

/// The most errors, and the most warnings of each lint, that are shown for one tree.
const MAX_SHOWN: usize = 100;

#[derive(Default)]
pub struct Report {
    /// Where each file that is being expanded was named, outermost first.
    pub chain: Vec<Origin>,
    diagnostics: Vec<Diagnostic>,
    /// These mistakes have been reported. A subtree is walked once for each use, but its mistakes
    /// are reported once.
    reported: HashSet<(Origin, String)>,
}

impl Report {
    pub fn add(&mut self, mut diagnostic: Diagnostic) {
        if self
            .reported
            .insert((diagnostic.origin, diagnostic.message.clone()))
        {
            diagnostic.chain.splice(..0, self.chain.iter().copied());
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, origin: Origin, message: impl Into<String>, help: impl Into<String>) {
        self.add(Diagnostic::error(origin, message).help(help));
    }

    /// Returns a result's value, or records its error.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Keeps the first diagnostics of each sort, and counts the rest in one more.
    pub fn abridged(self) -> Vec<Diagnostic> {
        let mut counts = HashMap::<_, usize>::new();
        let (mut shown, mut summaries) = (Vec::new(), Vec::new());
        for diagnostic in self.diagnostics {
            let count = counts.entry(diagnostic.lint).or_default();
            if *count < MAX_SHOWN {
                shown.push(diagnostic);
            } else if *count == MAX_SHOWN {
                summaries.push(diagnostic);
            }
            *count += 1;
        }
        shown.extend(summaries.into_iter().map(|first_hidden| {
            let count = counts[&first_hidden.lint];
            let sort = first_hidden.lint.map_or("errors", |_| "such warnings");
            Diagnostic {
                message: format!("only {MAX_SHOWN} of this tree's {count} {sort} are shown"),
                help: None,
                ..first_hidden
            }
        }));
        shown
    }
}
