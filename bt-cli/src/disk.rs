//! Finds trees in folders, and writes them safely.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bt_compiler::files::{absolute, canonical};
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

/// Returns a path relative to a folder, with `/` on every system.
pub fn relative(path: &Path, folder: &Path) -> Option<String> {
    let parts = path.strip_prefix(folder).ok()?.iter();
    Some(
        parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/"),
    )
}

/// Opens a file for writing, if it exists. A read-only one is refused, even for the superuser.
pub fn open_to_write(path: &Path) -> io::Result<Option<(File, Metadata)>> {
    let Ok(metadata) = fs::metadata(path) else {
        return Ok(None);
    };
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    Ok(Some((File::options().write(true).open(path)?, metadata)))
}

/// Replaces a file's content, and keeps its links, owner, group and permissions.
///
/// A full copy is written first. It takes the file's place in one step, unless it could not pass for
/// the file. That is then overwritten, and the copy is kept if this fails.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = canonical(path);
    // A rename alone would replace a file that the user may not write.
    let old = open_to_write(&path)?;
    // A temporary file would be private, so this one gets the usual permissions.
    let create = |name: &Path| File::create_new(name);
    let mut copy = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    if let Some((_, old)) = &old {
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.as_file_mut().write_all(bytes)?;
    copy.as_file().sync_all()?;
    let Some((mut file, _)) = old.filter(|(_, old)| !stand_in(copy.as_file(), old)) else {
        return Ok(copy.persist(&path).map(drop)?);
    };
    let written = file
        .write_all(bytes)
        .and_then(|()| file.set_len(bytes.len() as u64));
    written.and_then(|()| file.sync_all()).or_else(|cause| {
        let kept = absolute(&copy.keep()?.1);
        let text = format!("{cause}; its new content is in `{}`", kept.display());
        Err(io::Error::other(text))
    })
}

/// Gives a new file the owner and the group of an old one, and returns whether it can take its place.
#[cfg(unix)]
fn stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

/// Other systems do not tell a file's links or owner.
#[cfg(not(unix))]
fn stand_in(_: &File, _: &Metadata) -> bool {
    false
}
