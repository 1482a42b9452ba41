//! Errors and warnings, and how they read.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::{FileSpan, Origin, Sources, Token};

/// A mistake that still leaves a tree that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lint {
    /// A file's node that is not under the root.
    DetachedNode,
    /// A child that is never ticked.
    UnreachableNode,
    /// Two siblings at the same x.
    SameX,
    /// More settings in a file than the kind has.
    ExtraSettings,
    /// A slow child before the last one of a reactive sequence.
    StarvedSiblings,
    /// A timeout shorter than the wait beneath it.
    ShortTimeout,
    /// A key that is read under a name one letter away from one that is written.
    SimilarKey,
    /// A line of a file that is not part of the format.
    StrayText,
    /// A local subtree that nothing runs.
    UnusedSubtree,
}

impl Lint {
    /// Every lint.
    pub const ALL: [Self; 9] = [
        Self::DetachedNode,
        Self::UnreachableNode,
        Self::SameX,
        Self::ExtraSettings,
        Self::StarvedSiblings,
        Self::ShortTimeout,
        Self::SimilarKey,
        Self::StrayText,
        Self::UnusedSubtree,
    ];

    /// The name that `#[tree(allow(..))]` takes.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::DetachedNode => "detached_node",
            Self::UnreachableNode => "unreachable_node",
            Self::SameX => "same_x",
            Self::ExtraSettings => "extra_settings",
            Self::StarvedSiblings => "starved_siblings",
            Self::ShortTimeout => "short_timeout",
            Self::SimilarKey => "similar_key",
            Self::StrayText => "stray_text",
            Self::UnusedSubtree => "unused_subtree",
        }
    }
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The lint that makes it a warning. An error has none.
    pub lint: Option<Lint>,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// Where it is.
    pub origin: Origin,
    /// The includes and `subtree` nodes that led to its file, outermost first.
    pub chain: Vec<Origin>,
}

impl Diagnostic {
    /// An error.
    pub fn error(origin: Origin, message: impl Into<String>) -> Self {
        Self {
            lint: None,
            message: message.into(),
            help: None,
            origin,
            chain: Vec::new(),
        }
    }

    /// A warning.
    pub fn warning(lint: Lint, origin: Origin, message: impl Into<String>) -> Self {
        Self {
            lint: Some(lint),
            ..Self::error(origin, message)
        }
    }

    /// Adds a hint on how to mend it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Whether it stops the build.
    #[must_use]
    pub fn is_error(&self) -> bool {
        self.lint.is_none()
    }

    /// The place in Rust source that is closest to it.
    #[must_use]
    pub fn token(&self) -> Option<Token> {
        let mut inside_out = std::iter::once(&self.origin).chain(self.chain.iter().rev());
        inside_out.find_map(|origin| match origin {
            Origin::Token(token) => Some(*token),
            Origin::File(_) => None,
        })
    }

    /// The text for a terminal, as rustc would print it.
    #[must_use]
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let level = if self.is_error() {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[self.group(sources, level)])
    }

    /// The text without a leading `error:`, for rustc to print under its own.
    #[must_use]
    pub fn render_bare(&self, sources: &Sources) -> String {
        Renderer::plain().render(&[self.group(sources, Level::ERROR.no_name())])
    }

    fn group<'a>(&'a self, sources: &'a Sources, level: Level<'a>) -> Group<'a> {
        let snippet = match self.origin {
            Origin::File(span) => Some(snippet(sources, span)),
            Origin::Token(_) => None,
        };
        let chain = self.chain.iter().rev().filter_map(|origin| match origin {
            Origin::File(span) => {
                let file = &sources[span.file];
                let (line, column) = (file.line(span.start), file.column(span.start));
                Some(Level::NOTE.message(format!("run from {}:{line}:{column}", file.name)))
            }
            Origin::Token(_) => None,
        });
        Group::with_title(level.primary_title(&self.message))
            .elements(snippet)
            .elements(chain)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)))
    }
}

/// Hands the renderer only the line it shows, so that many errors in a long file stay cheap.
fn snippet(sources: &Sources, span: FileSpan) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let file = &sources[span.file];
    let line = file.line(span.start);
    let start = file.line_start(line);
    let text = file.text[start..].split('\n').next().unwrap_or_default();
    let marked = span.start - start..(span.end - start).min(text.len());
    Snippet::source(text)
        .path(&file.name)
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(marked))
}

/// Text from a file, made fit to quote in a message: short, and on one line.
#[must_use]
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let mut chars = text.chars();
    let mut excerpt = String::new();
    for c in chars.by_ref().take(MAX_CHARS) {
        if is_invisible(c) {
            excerpt.extend(c.escape_default());
        } else {
            excerpt.push(c);
        }
    }
    excerpt.extend(chars.next().map(|_| '…'));
    excerpt
}

/// Whether a character would steer a terminal or reorder the text around it.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
