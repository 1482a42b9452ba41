//! The folder that is being edited. The page can open and write no file outside it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use bt_compiler::diagnostic::excerpt;
use bt_compiler::files::absolute;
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

    pub fn read_existing(&self, name: &str) -> Result<Vec<u8>, String> {
        self.read(name)?
            .ok_or_else(|| format!("There is no file `{name}`."))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.check_folder_of(name)?;
        disk::write(&self.locate(name)?, bytes)
            .map_err(|error| format!("Cannot write `{name}`: {error}."))
    }

    pub fn check_writable(&self, name: &str) -> Result<(), String> {
        let opened = disk::open_to_write(&self.locate(name)?);
        opened
            .map(drop)
            .map_err(|error| format!("Cannot write `{name}`: {error}."))
    }

    /// Refuses a file whose folder is gone. Making that again would split a folder that has moved.
    pub fn check_folder_of(&self, name: &str) -> Result<(), String> {
        match self.locate(name)?.parent() {
            Some(folder) if !folder.is_dir() => Err(format!(
                "The folder `{}` has been moved or deleted.",
                absolute(folder).display()
            )),
            _ => Ok(()),
        }
    }

    /// Makes the folders for a name that the user has given, but never the one that is being edited.
    pub fn make_folder_of(&self, name: &str) -> Result<(), String> {
        if !self.0.is_dir() {
            return self.check_folder_of(name);
        }
        let made = self
            .locate(name)?
            .parent()
            .map_or(Ok(()), fs::create_dir_all);
        made.map_err(|error| format!("Cannot make the folder of `{name}`: {error}."))
    }

    pub fn rename(&self, old: &str, new: &str) -> Result<(), String> {
        if old == new {
            return Ok(());
        }
        self.make_folder_of(new)?;
        fs::rename(self.locate(old)?, self.locate(new)?)
            .map_err(|error| format!("Cannot move `{old}` to `{new}`: {error}."))
    }

    /// Lists the trees, each with the time of its last change.
    pub fn list(&self) -> Vec<(String, Option<SystemTime>)> {
        let walk = WalkDir::new(&self.0).into_iter();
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

/// Returns a name that the user has typed, with `.tbt` at its end.
pub fn with_ending(name: &str) -> String {
    let name = name.trim();
    let ending = if disk::is_tree(Path::new(name)) {
        ""
    } else {
        ".tbt"
    };
    format!("{name}{ending}")
}
