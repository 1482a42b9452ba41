//! Converts between the path in a `subtree` node and a file on disk.

use std::path::{Path, PathBuf};

use bt_compiler::files::{Files, Search};

use crate::disk::{canonical, relative};

/// Returns the file that a path names or, if there is none, where to create it.
pub fn locate(written: &str, includer: &Path, assets: Option<&Path>) -> PathBuf {
    let files = Files::new(Search::around(includer, assets.map(Path::to_owned)));
    if let Some(found) = files.find(&[written], includer) {
        return found.file;
    }
    let path = PathBuf::from(written.trim().replace('\\', "/"));
    let here = includer.parent().unwrap_or(includer);
    let top = path.iter().next().filter(|_| path.iter().count() > 1);
    let shared = here
        .ancestors()
        .find(|ancestor| top.is_some_and(|top| here.starts_with(ancestor.join(top))));
    assets
        .map(canonical)
        .filter(|assets| here.starts_with(assets))
        .as_deref()
        .or(shared)
        .unwrap_or(here)
        .join(path)
}

/// Returns a file's path as a `subtree` node should write it: from the asset folder, as the engine's
/// are, or else from the nearest folder that holds the includer too.
pub fn spell(file: &Path, includer: &Path, assets: Option<&Path>) -> Option<String> {
    let assets = assets.map(canonical);
    let mut folders = assets
        .as_deref()
        .into_iter()
        .chain(includer.ancestors().skip(1));
    folders.find_map(|folder| relative(file, folder))
}
