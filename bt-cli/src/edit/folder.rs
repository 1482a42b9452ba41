//! The folder that is being edited. The page can open and write no file outside it.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, iter};

use bt_compiler::diagnostic::excerpt;
use walkdir::WalkDir;

use crate::disk::{self, relative};

pub struct Folder(PathBuf);

impl Folder {
    /// Wraps the folder's path, which must be canonical.
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a file is, or would be, with every link followed.
    pub fn locate(&self, name: impl AsRef<Path>) -> Result<PathBuf, String> {
        let path = self.0.join(name.as_ref());
        let resolved = || {
            let known = path
                .ancestors()
                .find(|ancestor| ancestor.symlink_metadata().is_ok())?;
            let rest = path.strip_prefix(known).ok()?.components();
            let is_plain = rest
                .clone()
                .all(|part| matches!(part, Component::Normal(_)));
            let known = known.canonicalize().ok().filter(|_| is_plain)?;
            Some(known.components().chain(rest).collect::<PathBuf>())
        };
        let is_allowed = |file: &PathBuf| {
            file.starts_with(&self.0) && disk::is_tree(file) && (file.is_file() || !file.exists())
        };
        resolved().filter(is_allowed).ok_or_else(|| {
            let name = name.as_ref().to_string_lossy();
            format!(
                "`{}` is not a .tbt file in the folder that is being edited.",
                excerpt(&name)
            )
        })
    }

    /// Returns the page's name for a file, which is the same through any link.
    pub fn name(&self, path: impl AsRef<Path>) -> Result<String, String> {
        Ok(relative(&self.locate(path)?, &self.0).unwrap_or_default())
    }

    /// Reads a file, or returns `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match bt_compiler::files::read(&self.locate(name)?) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("Cannot read `{name}`: {error}.")),
        }
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let path = self.locate(name)?;
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = made.and_then(|()| disk::write(&path, bytes));
        written.map_err(|error| format!("Cannot write `{name}`: {error}."))
    }

    /// Removes a file, and the folders that this leaves empty.
    pub fn remove(&self, name: &str) {
        if let Ok(path) = self.locate(name)
            && fs::remove_file(&path).is_ok()
        {
            let mut folders = iter::successors(path.parent(), |folder| folder.parent())
                .take_while(|folder| *folder != self.0);
            _ = folders.try_for_each(fs::remove_dir);
        }
    }

    /// Lists the trees in a subfolder, each with the time of its last change.
    pub fn list(&self, folder: &str) -> Vec<(String, Option<SystemTime>)> {
        let walk = WalkDir::new(self.0.join(folder))
            .sort_by_file_name()
            .into_iter();
        let entries = walk.filter_entry(disk::is_searched).flatten();
        let trees = entries.filter(|found| disk::is_tree(found.path()));
        let entry =
            |path: &Path| Some((self.name(path).ok()?, path.metadata().ok()?.modified().ok()));
        let mut trees: Vec<_> = trees.filter_map(|tree| entry(tree.path())).collect();
        trees.sort();
        trees.dedup();
        trees
    }
}
