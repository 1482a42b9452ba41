//! The `.tbt` format: bytes become text, text becomes lines, and lines are linked into a tree.

#[cfg(feature = "tools")]
pub mod buffer;
mod declaration;
mod decode;
mod keyword;
mod lex;
mod lines;
mod link;
mod name;
mod report;
pub mod setting;
mod write;

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources};
use crate::syntax::{Declaration, Head, Node};
pub(crate) use decode::with_line_feeds;
pub(crate) use lex::Lexer;
use report::Report;
pub(crate) use write::quoted;
pub use write::{Unwritable, write};

/// The tree in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// This is the name in the file's `tree` line.
    pub name: Option<String>,
    /// These are the `param`, `key` and `local` lines, in their order.
    pub declarations: Vec<Declaration>,
    /// The root's one child. After an error it is what could be made out, with [`Head::Invalid`]
    /// for the rest. It never exceeds the [limits](crate::limits), so it is safe to recurse over.
    pub top: Node,
}

/// Reads a file's bytes, and records its text in `sources` even if it is broken.
///
/// The only kind that the reader knows is `root`: kinds, their children and their settings are
/// checked later.
///
/// ```
/// use bt_compiler::{source::Sources, syntax::Head, tbt};
///
/// let bytes = b"node 1 root 0 0\nnode 2 wait 0 110 0.5\nlink 1 2";
/// let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
/// let (_, document) = tbt::read(bytes, "Nap.tbt".into(), "Nap.tbt", &mut sources, &mut diagnostics);
/// assert_eq!(document.top.head, Head::Key("wait".into()));
/// assert!(diagnostics.is_empty());
/// ```
pub fn read(
    bytes: &[u8],
    path: PathBuf,
    name: &str,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> (FileId, Document) {
    let (text, fault) = decode::decode(bytes);
    let file = sources.add(path, name.to_owned(), text);
    let mut report = Report::new(file, &sources[file]);
    let lines = match fault {
        Some(fault) => {
            report.error(fault.span, fault.message, fault.help);
            None
        }
        None => lines::parse(&sources[file].text, &mut report),
    };
    let top = lines
        .as_ref()
        .and_then(|lines| link::link(lines, &mut report));
    let lines = lines.unwrap_or_default();
    let document = Document {
        name: lines.name,
        declarations: lines.declarations,
        top: top.unwrap_or_else(|| Node::bare(Head::Invalid, report.origin(0..0))),
    };
    diagnostics.extend(report.finish());
    (file, document)
}
