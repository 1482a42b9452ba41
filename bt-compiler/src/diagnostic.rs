//! Errors and warnings, and how they read.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Renderer, Snippet, Title};

use crate::source::{FileSpan, Origin, Sources, Token};

const MAX_MESSAGE_CHARS: usize = 1000;
const MAX_EXCERPT_CHARS: usize = 80;
/// How far into its line a mistake can be for the line to be shown.
const MAX_LEAD_BYTES: usize = 1000;
/// How much of a line is shown from the mistake on.
const MAX_TAIL_CHARS: usize = 100;
/// A message spends at most this many lines on a chain of files.
const MAX_CHAIN: usize = 12;

macro_rules! lints {
    ($(#[$doc:meta] $variant:ident = $name:literal,)*) => {
        /// A mistake that still leaves a tree that runs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Lint {
            $(#[$doc] $variant,)*
        }

        impl Lint {
            /// Every lint.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The name that `#[tree(allow(..))]` takes.
            #[must_use]
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

lints! {
    /// A file's node that is not under the root.
    DetachedNode = "detached_node",
    /// A child that is never ticked.
    UnreachableNode = "unreachable_node",
    /// Two siblings at the same x.
    SameX = "same_x",
    /// More settings in a file than the kind has.
    ExtraSettings = "extra_settings",
    /// A slow child before the last one of a reactive sequence.
    StarvedSiblings = "starved_siblings",
    /// A timeout shorter than the wait beneath it.
    ShortTimeout = "short_timeout",
    /// A key that is read under a name one letter away from one that is written.
    SimilarKey = "similar_key",
    /// A line of a file that is not part of the format.
    StrayText = "stray_text",
    /// A local subtree that nothing runs.
    UnusedSubtree = "unused_subtree",
    /// A setting has a valid value that is unlikely to be meant.
    OddSetting = "odd_setting",
    /// The engine reads something differently, or lacks it.
    Engine = "engine",
    /// A manifest that no longer says what the Rust source does.
    StaleManifest = "stale_manifest",
    /// A `call` of a method that no manifest lists.
    UnlistedMethod = "unlisted_method",
    /// Two nodes with memory that a save could not tell apart after a patch.
    TwinNodes = "twin_nodes",
    /// A test or a use of a key cannot succeed, given the nodes before it.
    AlwaysFails = "always_fails",
    /// Two branches undo each other's condition, and so abort each other on every tick.
    Oscillation = "oscillation",
    /// Two moves run at once.
    CompetingMoves = "competing_moves",
    /// The condition of a `when` reads a field that its `watch` leaves out.
    UnwatchedField = "unwatched_field",
    /// A `$name` in a file that nothing declares or writes.
    UnknownKey = "unknown_key",
    /// A key is written, and neither a node nor the game can read it.
    UnreadKey = "unread_key",
    /// No `goto` that runs leads to a state.
    UnreachableState = "unreachable_state",
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A warning belongs to this lint. An error has none.
    pub lint: Option<Lint>,
    /// The message says what is wrong.
    pub message: String,
    /// The help says how to fix the mistake.
    pub help: Option<String>,
    /// The mistake was written here.
    pub origin: Origin,
    /// These includes and `subtree` nodes led to the mistake's file, outermost first.
    pub chain: Vec<Origin>,
    /// If the message names a second node, that was written here.
    pub other: Option<Box<Origin>>,
}

impl Diagnostic {
    /// An error.
    pub fn error(origin: Origin, message: impl Into<String>) -> Self {
        Self {
            lint: None,
            message: shorten(&message.into(), MAX_MESSAGE_CHARS),
            help: None,
            origin,
            chain: Vec::new(),
            other: None,
        }
    }

    /// A warning.
    pub fn warning(lint: Lint, origin: Origin, message: impl Into<String>) -> Self {
        Self {
            lint: Some(lint),
            ..Self::error(origin, message)
        }
    }

    /// Adds a hint on how to fix the mistake.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(shorten(&help.into(), MAX_MESSAGE_CHARS));
        self
    }

    /// Returns whether the diagnostic stops the build.
    #[must_use]
    pub fn is_error(&self) -> bool {
        self.lint.is_none()
    }

    /// Returns the place in Rust source that is closest to the mistake.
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
        let mut title = level.primary_title(&self.message);
        if let Some(lint) = self.lint {
            title = title.id(lint.name());
        }
        renderer.render(&[self.group(sources, title)])
    }

    /// The text without a leading `error:`, for rustc to print under its own.
    #[must_use]
    pub fn render_bare(&self, sources: &Sources) -> String {
        let title = Level::ERROR.no_name().primary_title(&self.message);
        Renderer::plain().render(&[self.group(sources, title)])
    }

    fn group<'a>(&'a self, sources: &'a Sources, title: Title<'a>) -> Group<'a> {
        let place = match self.origin {
            Origin::File(span) => Some(place(sources, span)),
            Origin::Token(_) => None,
        };
        let note = |words: &str, origin: &Origin| match origin {
            Origin::File(span) => {
                let file = &sources[span.file];
                let (line, column) = (file.line(span.start), file.column(span.start));
                Some(format!("{words} {}:{line}:{column}", printable(&file.name)))
            }
            Origin::Token(_) => None,
        };
        let other = (self.other.as_ref()).and_then(|other| note("see also", other));
        let mut chain: Vec<_> = (self.chain.iter().rev())
            .filter_map(|origin| note("run from", origin))
            .collect();
        if chain.len() > MAX_CHAIN {
            let middle = MAX_CHAIN / 2..chain.len() - MAX_CHAIN / 2 + 1;
            let summary = format!("run through {} more files", middle.len());
            chain.splice(middle, [summary]);
        }
        Group::with_title(title)
            .elements(place)
            .elements(
                chain
                    .into_iter()
                    .chain(other)
                    .map(|note| Level::NOTE.message(note)),
            )
            .elements(self.help.iter().map(|help| Level::HELP.message(help)))
    }
}

/// Hands the renderer only the text it shows, so that errors in a long file or line stay cheap.
fn place(sources: &Sources, span: FileSpan) -> Element<'_> {
    let file = &sources[span.file];
    let name = printable(&file.name);
    let line = file.line(span.start);
    let start = file.line_start(line);
    if span.start == span.end || span.start - start > MAX_LEAD_BYTES {
        let origin = annotate_snippets::Origin::path(name).line(line);
        return origin.char_column(file.column(span.start)).into();
    }
    let rest = file.text[span.start..].chars().take_while(|&c| c != '\n');
    let shown: usize = rest.take(MAX_TAIL_CHARS).map(char::len_utf8).sum();
    let end = span.start + shown;
    let mut text = file.text[start..end].to_owned();
    if file.text[end..].starts_with(|c| c != '\n') {
        text.push('…');
    }
    // The renderer replaces the other control characters itself. This replacement has the same
    // length.
    let text = text.replace(|c| matches!(c, '\u{80}'..='\u{9F}'), "¿");
    let marked = span.start - start..span.end.min(end) - start;
    let snippet = Snippet::source(text).path(name).line_start(line);
    snippet
        .annotation(AnnotationKind::Primary.span(marked))
        .into()
}

/// Text from a file, made fit to quote in a message: short, and on one line.
#[must_use]
pub fn excerpt(text: &str) -> String {
    shorten(text, MAX_EXCERPT_CHARS)
}

/// Leaves out the middle of a text that is longer than `most` characters.
fn shorten(text: &str, most: usize) -> String {
    let mut starts = text.char_indices().map(|(at, _)| at);
    match (starts.nth(most / 2), starts.nth_back(most / 2 - 1)) {
        (Some(head), Some(tail)) => printable(&format!("{}…{}", &text[..head], &text[tail..])),
        _ => printable(text),
    }
}

/// Escapes what would break the line, steer a terminal or reorder the text around it.
fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            printable.extend(c.escape_default());
        } else {
            printable.push(c);
        }
    }
    printable
}
