//! Converts between the path in a `subtree` node and a file on disk.

use std::path::{Path, PathBuf};

use bt_compiler::files::{Files, Search};
use bt_compiler::source::{FileSpan, Origin, Token};

use super::folder::relative;
use crate::disk::canonical;

/// Returns the file that a path names or, if there is none, where to create it.
pub fn locate(written: &str, includer: &Path, assets: Option<&Path>) -> PathBuf {
    let mut files = Files::new(Search::around(includer, assets.map(Path::to_owned)));
    let found = files
        .open_exactly(includer, Origin::Token(Token(0)), &mut Vec::new())
        .and_then(|(file, _)| {
            let origin = Origin::File(FileSpan {
                file,
                start: 0,
                end: 0,
            });
            files.open(&[written], origin, &mut Vec::new())
        });
    if let Some((file, _)) = found {
        return files.sources()[file].path.clone();
    }
    let path = PathBuf::from(written.trim().replace('\\', "/"));
    let here = includer.parent().unwrap_or(includer);
    let top = path.iter().next().filter(|_| path.iter().count() > 1);
    let shared = here
        .ancestors()
        .find(|ancestor| top.is_some_and(|top| here.starts_with(ancestor.join(top))));
    assets
        .map(canonical)
        .as_deref()
        .or(shared)
        .unwrap_or(here)
        .join(path)
}

/// Returns a file's path as a `subtree` node should write it. The engine's paths start at the asset
/// folder.
pub fn spell(file: &Path, folder: &Path, assets: Option<&Path>) -> Option<String> {
    assets
        .and_then(|assets| relative(file, &canonical(assets)))
        .or_else(|| relative(file, folder))
}
