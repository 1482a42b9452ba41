//! A file's current lines, and its undo and redo history.

use super::branches;
use super::draft::Draft;
use super::drawing::{Drawing, Id, Item};
use super::edit::Edit;
use super::format::{self, Formatted, Locate};
use super::text::{self, Encoding, Line};
use crate::limits::MAX_FILE_BYTES;
use crate::palette::Palette;
use crate::tbt::lines::NODE_FIELDS;

/// An edit buffer holds a file that is being edited, with its undo history.
#[derive(Clone, Debug)]
pub struct EditBuffer {
    encoding: Encoding,
    lines: Vec<Line>,
    drawing: Drawing,
    done: Vec<Splice>,
    undone: Vec<Splice>,
}

/// A splice replaces a range of lines with others.
#[derive(Clone, Debug)]
struct Splice {
    at: std::ops::Range<usize>,
    lines: Vec<Line>,
}

impl EditBuffer {
    /// Opens a file's bytes, or returns `None` if the reader would refuse them as not text.
    #[must_use]
    pub fn open(bytes: &[u8]) -> Option<Self> {
        let (encoding, lines) = text::split(bytes)?;
        Some(Self {
            encoding,
            drawing: Drawing::of(&lines),
            lines,
            done: Vec::new(),
            undone: Vec::new(),
        })
    }

    /// Returns the bytes to save.
    #[must_use]
    pub fn bytes(&self) -> Vec<u8> {
        text::join(self.encoding, &self.lines)
    }

    /// Returns the file's nodes, links and notes.
    #[must_use]
    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    /// Which of a node's settings is at a byte of its line.
    #[must_use]
    pub fn setting_at(&self, line: usize, byte: usize) -> Option<usize> {
        let mut settings = self.lines.get(line)?.tokens().into_iter().skip(NODE_FIELDS);
        settings.position(|token| token.span.contains(&byte))
    }

    /// Makes an edit, as one undo step, and returns the items that it added.
    ///
    /// # Errors
    /// If the edit is not allowed. The error is a sentence that says why, and nothing has changed.
    pub fn apply(&mut self, edit: &Edit, palette: &Palette) -> Result<Vec<Item>, String> {
        if self.drawing.is_broken {
            return Err("This file cannot be read in full. Mend it in a text editor first.".into());
        }
        let mut draft = Draft::new(&self.lines, &self.drawing, palette);
        edit.make(&mut draft)?;
        let (mut lines, added) = draft.finish();
        let mut drawing = Drawing::of(&lines);
        let mut draft = Draft::new(&lines, &drawing, palette);
        if draft.break_ties(&self.drawing) {
            lines = draft.finish().0;
            drawing = Drawing::of(&lines);
        }
        if drawing.is_broken || text::join(self.encoding, &lines).len() > MAX_FILE_BYTES {
            return Err("That would take the file past a limit of the format.".into());
        }
        self.replace_lines(&lines);
        self.drawing = drawing;
        Ok(added)
    }

    /// Replaces the lines with those of another buffer, as one undo step.
    pub fn replace(&mut self, other: Self) {
        self.replace_lines(&other.lines);
        (self.encoding, self.drawing) = (other.encoding, other.drawing);
    }

    fn replace_lines(&mut self, lines: &[Line]) {
        let is_same = |(old, new): &(&Line, &Line)| old == new;
        let start = self.lines.iter().zip(lines).take_while(is_same).count();
        let (old, new) = (self.lines[start..].iter(), lines[start..].iter());
        let kept = old.rev().zip(new.rev()).take_while(is_same).count();
        let splice = Splice {
            at: start..self.lines.len() - kept,
            lines: lines[start..lines.len() - kept].to_vec(),
        };
        if !(splice.at.is_empty() && splice.lines.is_empty()) {
            self.done.push(splice.apply(&mut self.lines));
            self.undone.clear();
        }
    }

    /// Whether there is a step to undo, and one to redo.
    #[must_use]
    pub fn has_steps(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    /// Undoes the last step, if there is one.
    pub fn undo(&mut self) {
        self.undone
            .extend(self.done.pop().map(|splice| splice.apply(&mut self.lines)));
        self.drawing = Drawing::of(&self.lines);
    }

    /// Redoes the last step that was undone, if there is one.
    pub fn redo(&mut self) {
        self.done.extend(
            self.undone
                .pop()
                .map(|splice| splice.apply(&mut self.lines)),
        );
        self.drawing = Drawing::of(&self.lines);
    }

    /// Some items and the links between them, as the lines of a file, for [`Edit::Paste`].
    #[must_use]
    pub fn copy(&self, items: &[Item]) -> String {
        branches::copy(&self.lines, &self.drawing, items)
    }

    /// A file that holds a branch under a root of its own, for [`Edit::Extract`].
    #[must_use]
    pub fn branch_as_file(&self, top: Id, name: &str) -> String {
        branches::as_file(&self.lines, &self.drawing, top, name)
    }

    /// Formats the file as the engine would write it, unless it cannot be read in full.
    pub fn format(&self, palette: &Palette, locate: Locate<'_>) -> Option<Formatted> {
        (!self.drawing.is_broken).then(|| {
            format::format_file(self.encoding, &self.lines, &self.drawing, palette, locate)
        })
    }
}

impl Splice {
    /// Applies the splice, and returns the one that undoes it.
    fn apply(self, lines: &mut Vec<Line>) -> Self {
        let at = self.at.start..self.at.start + self.lines.len();
        let lines = lines.splice(self.at, self.lines).collect();
        Self { at, lines }
    }
}
