//! Where things were written.

use std::path::PathBuf;

/// A token stands for a place in the macro's input, which only the macro can look up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Token(pub usize);

/// A file in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(usize);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileSpan {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

/// Where a node, a setting or a mistake was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// In Rust source.
    Token(Token),
    /// In a `.tbt` file.
    File(FileSpan),
}

impl Origin {
    /// This origin stands in for Rust source where there is none: in the command, or in a running
    /// game.
    pub const OUTSIDE: Self = Self::Token(Token(0));
}

/// A file that was read.
#[derive(Debug)]
pub struct SourceFile {
    /// This is the file's path on disk.
    pub path: PathBuf,
    /// Messages call the file by this name.
    pub name: String,
    /// This is the file's decoded text, with `\n` for every line end.
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    /// The line, counted from 1, that holds a byte.
    #[must_use]
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The first byte of a line counted from 1.
    #[must_use]
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts[line - 1]
    }

    /// The column, in characters and counted from 1, of a byte.
    #[must_use]
    pub fn column(&self, offset: usize) -> usize {
        let start = self.line_start(self.line(offset));
        self.text[start..offset].chars().count() + 1
    }
}

/// Every file read for one tree.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Records a file whose line ends are already `\n`.
    pub fn add(&mut self, path: PathBuf, name: String, text: String) -> FileId {
        let line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        self.files.push(SourceFile {
            path,
            name,
            text,
            line_starts,
        });
        FileId(self.files.len() - 1)
    }

    /// The ids of the files that have been read by now.
    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len()).map(FileId)
    }

    /// The files, in the order they were read.
    #[must_use]
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }
}

impl std::ops::Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.0]
    }
}
