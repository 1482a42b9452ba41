//! Collects one file's diagnostics, and stops a garbage file from raising millions.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Lint};
use crate::source::{FileId, FileSpan, Origin, SourceFile};

/// The most errors, and the most warnings of each lint, that are shown for one file.
const MAX_SHOWN: usize = 50;

/// A range of bytes in the file's text.
pub type Span = Range<usize>;

pub struct Report<'a> {
    file: FileId,
    source: &'a SourceFile,
    diagnostics: Vec<Diagnostic>,
    tallies: Vec<Tally>,
}

/// A tally counts the diagnostics of one lint, so that allowing a noisy lint hides nothing else.
struct Tally {
    lint: Option<Lint>,
    count: usize,
    first_hidden: Option<Origin>,
}

impl<'a> Report<'a> {
    pub fn new(file: FileId, source: &'a SourceFile) -> Self {
        Self {
            file,
            source,
            diagnostics: Vec::new(),
            tallies: Vec::new(),
        }
    }

    pub fn origin(&self, span: Span) -> Origin {
        Origin::File(FileSpan {
            file: self.file,
            start: span.start,
            end: span.end,
        })
    }

    pub fn line(&self, span: &Span) -> usize {
        self.source.line(span.start)
    }

    pub fn has_errors(&self) -> bool {
        self.tallies.iter().any(|tally| tally.lint.is_none())
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        let origin = self.origin(span);
        if self.admits(None, origin) {
            let error = Diagnostic::error(origin, message);
            self.diagnostics.push(error.help(help));
        }
    }

    pub fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>, help: &str) {
        let origin = self.origin(span);
        if self.admits(Some(lint), origin) {
            let warning = Diagnostic::warning(lint, origin, message);
            self.diagnostics.push(warning.help(help));
        }
    }

    fn admits(&mut self, lint: Option<Lint>, origin: Origin) -> bool {
        let Some(tally) = self.tallies.iter_mut().find(|tally| tally.lint == lint) else {
            self.tallies.push(Tally {
                lint,
                count: 1,
                first_hidden: None,
            });
            return true;
        };
        tally.count += 1;
        if tally.count > MAX_SHOWN {
            tally.first_hidden.get_or_insert(origin);
        }
        tally.first_hidden.is_none()
    }

    /// The diagnostics in the order of the file, then a count of those left out.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.origin);
        for tally in self.tallies {
            let Some(origin) = tally.first_hidden else {
                continue;
            };
            let count = tally.count;
            self.diagnostics.push(match tally.lint {
                None => Diagnostic::error(
                    origin,
                    format!("only {MAX_SHOWN} of this file's {count} errors are shown"),
                ),
                Some(lint) => Diagnostic::warning(
                    lint,
                    origin,
                    format!("only {MAX_SHOWN} of this file's {count} such warnings are shown"),
                ),
            });
        }
        self.diagnostics
    }
}

/// A mistake that ends the reading of a file or of a line.
pub struct Fault {
    pub span: Span,
    pub message: &'static str,
    pub help: &'static str,
}
