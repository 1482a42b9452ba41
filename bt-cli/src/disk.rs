//! Finds trees in folders, and writes them safely.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Failure;

/// Returns the files in `paths` and the trees in its folders, each once.
pub fn trees(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = trees_in(path)?;
            // A CI job that points at the wrong folder must not pass.
            if found.is_empty() {
                let reason = format!("there are no .tbt files in `{}`", path.display());
                return Err(Failure::Usage(reason));
            }
            files.extend(found);
        } else if path.exists() {
            files.push(path.clone());
        } else {
            let reason = format!("there is no file or folder `{}`", path.display());
            return Err(Failure::Usage(reason));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(canonical(file)));
    Ok(files)
}

pub fn is_tree(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("tbt"))
}

pub fn trees_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_searched) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_tree(entry.path()) => {
                files.push(entry.into_path());
            }
            // A circular or broken link is ignored, unless it is named like a tree.
            Err(error)
                if error
                    .path()
                    .is_none_or(|path| is_tree(path) || !path.is_symlink()) =>
            {
                return Err(Failure::Usage(error.to_string()));
            }
            _ => {}
        }
    }
    Ok(files)
}

/// Leaves out hidden entries and caches such as cargo's `target`, unless they were asked for.
pub fn is_searched(entry: &DirEntry) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() == 0 || !(is_hidden || is_cache)
}

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Replaces a file in one step, so that it is never seen or left half written. A link stays a link.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(canonical(path))?;
    let old = fs::metadata(&path)
        .map(|metadata| metadata.permissions())
        .ok();
    if old.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    // A temporary file would be private, so this one gets the usual permissions.
    let create = |name: &Path| fs::File::create_new(name);
    let mut new = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    new.as_file_mut().write_all(bytes)?;
    old.map_or(Ok(()), |permissions| {
        new.as_file().set_permissions(permissions)
    })?;
    new.as_file().sync_all()?;
    new.persist(&path)
        .map(drop)
        .map_err(|failure| failure.error)
}
