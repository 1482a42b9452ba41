//! What is wrong with a scene, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A scene that cannot be read or makes no sense.
///
/// It prints as `FILE:LINE:COLUMN: cause`, with the line below. For a scene built in code it names
/// the entry instead, as in `obstacle[2].size`.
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
    column: usize,
    text: String,
}

/// How many characters of the line are shown on either side of the fault.
const CONTEXT: usize = 80;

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
            column: before[start..].chars().count() + 1,
            text: text[start..].lines().next().unwrap_or_default().to_owned(),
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
        match (file, excerpt) {
            (Some(file), Some(at)) => write!(f, "{}:{}:{}: ", file.display(), at.line, at.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(at)) => write!(f, "line {}, column {}: ", at.line, at.column)?,
            (None, None) => write_entry(f, entry)?,
        }
        f.write_str(message)?;
        excerpt.as_ref().map_or(Ok(()), |excerpt| excerpt.fmt(f))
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

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skipped = self.column.saturating_sub(CONTEXT);
        let shown = self.text.chars().skip(skipped).take(2 * CONTEXT);
        let shown: String = shown
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        write!(f, "\n    {shown}\n    {:>1$}", "^", self.column - skipped)
    }
}

impl std::error::Error for SceneError {}
