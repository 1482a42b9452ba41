//! Finds the places where the engine would read a tree's files differently.

use std::path::{Component, Path, PathBuf};

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::files::{self, Files};
use bt_compiler::model::{Operation, Tree};
use bt_compiler::source::{FileId, FileSpan, Origin};
use bt_compiler::tbt::buffer::{EditBuffer, Formatted};

use crate::disk::canonical;
use crate::project::Project;

/// How many files deep the engine runs subtrees.
const MAX_FILE_DEPTH: usize = 16;

pub fn check(
    tree: &Tree,
    files: &mut Files<'_>,
    project: &Project,
    unsaved: &[(PathBuf, Vec<u8>)],
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for file in files.sources().ids() {
        let path = &files.sources()[file].path;
        let given = unsaved
            .iter()
            .find(|(edited, _)| canonical(edited) == canonical(path));
        let bytes = given.map_or_else(
            || files::read(path).unwrap_or_default(),
            |(_, bytes)| bytes.clone(),
        );
        for difference in format(&bytes, file, files, project)
            .into_iter()
            .flat_map(|formatted| formatted.differences)
        {
            let line = files.sources()[file].line_start(difference.line + 1);
            let (start, end) = (line + difference.span.start, line + difference.span.end);
            let warning = Diagnostic::warning(
                Lint::Engine,
                Origin::File(FileSpan { file, start, end }),
                difference.message,
            );
            found.push(if difference.is_fixable {
                warning.help("`bt fmt` rewrites it")
            } else {
                warning
            });
        }
    }
    for (id, node) in tree.nodes().iter().enumerate() {
        if matches!(node.operation, Operation::Subtree { .. })
            && tree.chain(id).len() + 1 == MAX_FILE_DEPTH
        {
            let message = format!(
                "the engine runs at most {MAX_FILE_DEPTH} files within each other, so this node fails there"
            );
            found.push(Diagnostic {
                chain: tree.chain(id),
                ..Diagnostic::warning(Lint::Engine, node.origin, message)
            });
        }
    }
    found
}

/// Formats a file that has been read, as the engine would write it.
pub fn format(
    bytes: &[u8],
    file: FileId,
    files: &mut Files<'_>,
    project: &Project,
) -> Option<Formatted> {
    let includer = files.sources()[file].path.clone();
    EditBuffer::open(bytes)?.format(&project.palette(), &mut |spellings| {
        let origin = Origin::File(FileSpan {
            file,
            start: 0,
            end: 0,
        });
        let (found, _) = files.open(spellings, origin, &mut Vec::new())?;
        let written = spellings.last()?.replace('\\', "/");
        engine_path(
            &files.sources()[found].path,
            written.trim().as_ref(),
            &includer,
            project,
        )
    })
}

/// Returns the path by which the engine finds a subtree. If no asset folder is named, it is taken
/// to be the folder in which the path was found. A bare file name that lies beside its includer is
/// then named from the working directory.
fn engine_path(found: &Path, written: &Path, includer: &Path, project: &Project) -> Option<String> {
    let names = written
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    let (depth, here) = (names.count(), canonical(Path::new(".")));
    let base = match &project.assets {
        Some(assets) => canonical(assets),
        None if depth != written.components().count() => return None,
        None if depth == 1
            && found.parent() == includer.parent()
            && canonical(found).starts_with(&here) =>
        {
            here
        }
        None => canonical(found.ancestors().nth(depth)?),
    };
    let found = canonical(found.parent()?).join(found.file_name()?);
    let parts = found
        .strip_prefix(base)
        .ok()?
        .iter()
        .map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}
