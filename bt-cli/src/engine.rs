//! Finds the places where the engine would read a tree's files differently.

use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::files::{self, Files, Found, Search, canonical};
use bt_compiler::model::{Operation, Tree};
use bt_compiler::source::{FileId, FileSpan, Origin};
use bt_compiler::tbt::buffer::{EditBuffer, Formatted, Located};

use crate::disk::relative;
use crate::project::Project;

/// How many files deep the engine runs subtrees.
const MAX_FILE_DEPTH: usize = 16;

pub fn check(
    tree: &Tree,
    files: &Files<'_>,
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
                warning.help("`bt fmt --engine` rewrites it")
            } else {
                warning
            });
        }
    }
    for (id, node) in tree.nodes().iter().enumerate() {
        for setting in node.written.iter().filter(|setting| setting.is_named) {
            let message = format!("the engine ignores `{}`", setting.name);
            found.push(Diagnostic {
                chain: tree.chain(id),
                ..Diagnostic::warning(Lint::Engine, setting.origin, message)
            });
        }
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
    files: &Files<'_>,
    project: &Project,
) -> Option<Formatted> {
    let includer = &files.sources()[file].path;
    EditBuffer::open(bytes)?.format(&project.palette(), &mut |spellings| {
        let found = files.find(spellings, includer)?;
        // A mod's reader may begin at any folder, so a path keeps its start unless the engine needs
        // another.
        Some(match &project.assets {
            Some(assets) if project.is_for_engine => from_assets(found, includer, assets, files),
            _ => Located {
                path: found.spelling,
                is_lost_to_engine: false,
            },
        })
    })
}

/// Starts a path at the asset folder, unless it would then mean another file to anyone.
fn from_assets(found: Found, includer: &Path, assets: &Path, files: &Files<'_>) -> Located {
    let place = |file: &Path| Some(canonical(file.parent()?).join(file.file_name()?));
    let file = place(&found.file);
    // The macro does not read the project file, so it may not know the asset folder.
    let unaided = Files::new(Search::around(&canonical(includer), None));
    let means_it = |files: &Files<'_>, path: &str| {
        (files.find(&[path], includer)).is_some_and(|other| place(&other.file) == file)
    };
    let path = (file.as_ref()).and_then(|file| relative(file, &canonical(assets)));
    let is_unsafe = path.as_ref().is_some_and(|path| {
        let misleads_macro = means_it(&unaided, &found.spelling) && !means_it(&unaided, path);
        misleads_macro || !means_it(files, path)
    });
    Located {
        path: path.filter(|_| !is_unsafe).unwrap_or(found.spelling),
        is_lost_to_engine: is_unsafe,
    }
}
