//! A file's current lines, and its undo and redo history.

use super::branches;
use super::draft::Draft;
use super::drawing::{Drawing, Id, Item};
use super::edit::Edit;
use super::format::{self, Formatted, Locate};
use super::text::{self, Line};
use crate::limits::MAX_FILE_BYTES;
use crate::palette::Palette;
use crate::tbt::decode::Encoding;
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
    encoding: Encoding,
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

    /// Returns the text of each line.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| &*line.text)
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
        self.apply_all(std::slice::from_ref(edit), palette)
    }

    /// Like [`apply`](Self::apply), for several edits that are one step.
    ///
    /// # Errors
    /// If any is not allowed. Then none is made.
    pub fn apply_all(&mut self, edits: &[Edit], palette: &Palette) -> Result<Vec<Item>, String> {
        if self.drawing.is_broken {
            return Err("This file cannot be read in full. Mend it in a text editor first.".into());
        }
        let (mut made, mut added) = (None, Vec::new());
        for batch in edits.chunk_by(|a, b| a.is_independent() && b.is_independent()) {
            let (lines, before) = match &made {
                Some((lines, drawing)) => (lines, drawing),
                None => (&self.lines, &self.drawing),
            };
            let mut draft = Draft::new(lines, before, palette);
            batch.iter().try_for_each(|edit| edit.make(&mut draft))?;
            let (mut lines, items) = draft.finish();
            let mut drawing = Drawing::of(&lines);
            let mut draft = Draft::new(&lines, &drawing, palette);
            if draft.break_ties(before) {
                lines = draft.finish().0;
                drawing = Drawing::of(&lines);
            }
            if drawing.is_broken || text::join(self.encoding, &lines).len() > MAX_FILE_BYTES {
                return Err("That would take the file past a limit of the format.".into());
            }
            added.extend(items);
            made = Some((lines, drawing));
        }
        if let Some((lines, drawing)) = made {
            self.replace_lines(self.encoding, &lines);
            self.drawing = drawing;
        }
        Ok(added)
    }

    /// Replaces the lines with those of another buffer, as one undo step. Steps that were waiting to
    /// be redone are kept, earlier in the history.
    pub fn replace(&mut self, other: Self) {
        if (self.encoding, &self.lines) == (other.encoding, &other.lines) {
            return;
        }
        let (encoding, shown) = (self.encoding, self.lines.clone());
        while let Some(splice) = self.undone.pop() {
            let back = self.splice(splice);
            self.done.push(back);
        }
        self.replace_lines(encoding, &shown);
        self.replace_lines(other.encoding, &other.lines);
        self.drawing = other.drawing;
    }

    fn replace_lines(&mut self, encoding: Encoding, lines: &[Line]) {
        let is_same = |(old, new): &(&Line, &Line)| old == new;
        let start = self.lines.iter().zip(lines).take_while(is_same).count();
        let (old, new) = (self.lines[start..].iter(), lines[start..].iter());
        let kept = old.rev().zip(new.rev()).take_while(is_same).count();
        let splice = Splice {
            encoding,
            at: start..self.lines.len() - kept,
            lines: lines[start..lines.len() - kept].to_vec(),
        };
        if !(splice.at.is_empty() && splice.lines.is_empty() && encoding == self.encoding) {
            let back = self.splice(splice);
            self.done.push(back);
            self.undone.clear();
        }
    }

    /// Applies a splice, and returns the one that undoes it.
    fn splice(&mut self, splice: Splice) -> Splice {
        Splice {
            encoding: std::mem::replace(&mut self.encoding, splice.encoding),
            at: splice.at.start..splice.at.start + splice.lines.len(),
            lines: self.lines.splice(splice.at, splice.lines).collect(),
        }
    }

    /// Whether there is a step to undo, and one to redo.
    #[must_use]
    pub fn has_steps(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    /// Undoes the last step, if there is one.
    pub fn undo(&mut self) {
        let back = self.done.pop().map(|splice| self.splice(splice));
        self.undone.extend(back);
        self.drawing = Drawing::of(&self.lines);
    }

    /// Redoes the last step that was undone, if there is one.
    pub fn redo(&mut self) {
        let back = self.undone.pop().map(|splice| self.splice(splice));
        self.done.extend(back);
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
