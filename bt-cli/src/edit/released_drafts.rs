//! Takes over the drafts of version 1, which are in the project.
//!
//! The folder that was edited has `.bt-drafts/edited/NAME` for each file with unsaved edits, and
//! `.bt-drafts/base/NAME` for that file as it was when they began.

use std::fs;
use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::drafts::{Content, Drafts};
use super::folder::Folder;
use crate::{disk, output};

const FOLDER: &str = ".bt-drafts";

/// Moves every such draft of a file in the folder to the user's drafts.
pub fn take_over(folder: &Folder, drafts: &Drafts) {
    let walk = WalkDir::new(folder.path())
        .into_iter()
        .filter_entry(disk::is_searched);
    let beneath = walk.flatten().filter(|entry| entry.file_type().is_dir());
    let above = folder.path().ancestors().skip(1).map(Path::to_owned);
    for owner in beneath.map(DirEntry::into_path).chain(above) {
        let [edited, base] = ["edited", "base"].map(|part| owner.join(FOLDER).join(part));
        if !is_real(&edited) {
            continue;
        }
        let entries = WalkDir::new(&edited).into_iter().flatten();
        let files: Vec<_> = entries
            .filter(|entry| entry.file_type().is_file())
            .collect();
        for old in files.iter().map(DirEntry::path) {
            let name = old.strip_prefix(&edited).unwrap_or(old);
            let base = Some(base.join(name)).filter(|base| is_real(base));
            if let Ok(file) = folder.locate(owner.join(name))
                && let Err(cause) = move_draft(&file, old, base.as_deref(), &owner, drafts)
            {
                output::error(&format!(
                    "cannot take over the unsaved edits in `{}`: {cause}",
                    old.display()
                ));
            }
        }
    }
}

/// Whether a path exists and has no link in it, which could lead out of the project.
fn is_real(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path)
}

fn move_draft(
    file: &Path,
    edited: &Path,
    base: Option<&Path>,
    owner: &Path,
    drafts: &Drafts,
) -> io::Result<()> {
    let content = Content::new(file, base.map(fs::read).transpose()?, fs::read(edited)?);
    // An earlier start may have failed to remove the old one.
    if drafts
        .list()
        .iter()
        .flatten()
        .all(|(_, kept)| *kept != content)
    {
        drafts.create()?.write(&content)?;
    }
    for old in [edited].into_iter().chain(base) {
        fs::remove_file(old)?;
        let mut folders = old
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != owner);
        _ = folders.try_for_each(fs::remove_dir);
    }
    Ok(())
}
