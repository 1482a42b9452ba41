//! The folders that a search begins in.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Where files are looked for.
#[derive(Clone, Debug)]
pub struct Search {
    /// The crate's root or, for the command, the highest folder to search.
    pub root: PathBuf,
    /// The folder of the calling Rust file.
    pub caller: Option<PathBuf>,
    /// The game's asset folder. A file in it wins over any other.
    pub assets: Option<PathBuf>,
}

impl Search {
    /// For a file that no Rust source names, given by its canonical path. The search ends at the
    /// root of its crate. Without one, any folder above may hold the assets.
    #[must_use]
    pub fn around(file: &Path, assets: Option<PathBuf>) -> Self {
        let crate_root = file.ancestors().find(|it| it.join("Cargo.toml").is_file());
        let root = crate_root.or(file.ancestors().last()).unwrap_or(file);
        Self {
            root: root.to_owned(),
            caller: None,
            assets,
        }
    }
}

/// An absolute path without `..`. Links are followed only where a `..` depends on them, so that a
/// linked file keeps the folder and the name that the game knows it by.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut tidy = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            if tidy.is_symlink() {
                tidy = fs::canonicalize(&tidy).unwrap_or(tidy);
            }
            tidy.pop();
        } else {
            tidy.push(component);
        }
    }
    tidy
}
