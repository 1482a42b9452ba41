//! What is wrong with a scene, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A scene that cannot be read or makes no sense.
///
/// It prints the cause, `FILE:LINE:COLUMN` and the line, as a tree's errors do. For a scene built in
/// code it names the entry instead, as in `obstacle[2].size`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    entry: Vec<PathSegment>,
    file: Option<PathBuf>,
    excerpt: Option<Excerpt>,
}

/// A segment is one key or index of the path from the top of a scene to a value in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathSegment {
    Key(&'static str),
    Index(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    text: String,
    /// The fault is this many bytes into the line.
    offset: usize,
}

impl SceneError {
    /// The cause, without the place.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line, counted from 1, if the scene came from text.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            ..Details::default()
        }))
    }

    pub(super) fn entry(&self) -> &[PathSegment] {
        &self.0.entry
    }

    pub(super) fn under(mut self, segment: PathSegment) -> Self {
        self.0.entry.insert(0, segment);
        self
    }

    pub(super) fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }

    pub(super) fn at_offset(mut self, text: &str, offset: usize) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        self.0.excerpt = Some(Excerpt {
            line: before.matches('\n').count() + 1,
            text: text[start..].split_inclusive('\n').take(1).collect(),
            offset: before.len() - start,
        });
        self
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            entry,
            file,
            excerpt,
        } = &*self.0;
        let name = file.as_deref().unwrap_or("scene".as_ref()).display();
        let Some(Excerpt { line, text, offset }) = excerpt else {
            match file {
                Some(_) => write!(f, "{name}: ")?,
                None => write_entry(f, entry)?,
            }
            return f.write_str(message);
        };
        // The renderer replaces the other control characters itself, and this keeps the length.
        let text = text.replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
        let snippet = Snippet::source(text).path(name.to_string());
        let mark = AnnotationKind::Primary.span(*offset..*offset);
        let title = Level::ERROR.no_name().primary_title(message);
        let report = title.element(snippet.line_start(*line).annotation(mark));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

fn write_entry(f: &mut fmt::Formatter<'_>, entry: &[PathSegment]) -> fmt::Result {
    for (depth, segment) in entry.iter().enumerate() {
        match segment {
            PathSegment::Key(key) if depth == 0 => f.write_str(key)?,
            PathSegment::Key(key) => write!(f, ".{key}")?,
            PathSegment::Index(index) => write!(f, "[{index}]")?,
        }
    }
    f.write_str(if entry.is_empty() { "" } else { ": " })
}

impl std::error::Error for SceneError {}
