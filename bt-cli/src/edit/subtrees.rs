//! Converts between the path in a `subtree` node and a file on disk.

use std::path::{Path, PathBuf};

use bt_compiler::files::{Files, Search, canonical};

use crate::disk::relative;
use crate::project::Project;

/// A file, as the place that paths are written in.
pub struct Includer {
    path: PathBuf,
    assets: Option<PathBuf>,
    is_for_engine: bool,
    /// Paths are looked for in these folders above the file, the nearest first.
    folders: Vec<PathBuf>,
    files: Files<'static>,
}

impl Includer {
    pub fn new(path: &Path, project: &Project) -> Self {
        let assets = project.assets.as_deref().map(canonical);
        let search = Search::around(path, assets.clone());
        let folders = path.ancestors().skip(1);
        let folders = folders.take_while(|folder| folder.starts_with(&search.root));
        Self {
            path: path.to_owned(),
            assets,
            is_for_engine: project.is_for_engine,
            folders: folders.map(Path::to_owned).collect(),
            files: Files::new(search),
        }
    }

    /// Returns the real path of the file that a written one names.
    pub fn find(&self, written: &str) -> Option<PathBuf> {
        let found = self.files.find(&[written], &self.path)?;
        Some(canonical(&found.file))
    }

    /// Returns where to create the file for a path that names none.
    pub fn place_for(&self, written: &str) -> PathBuf {
        let path = Path::new(written.trim());
        let here = self.path.parent().unwrap_or(&self.path);
        let top = path.iter().next().filter(|_| path.iter().count() > 1);
        let mut folders = self.folders.iter();
        let shared =
            folders.find(|folder| top.is_some_and(|top| here.starts_with(folder.join(top))));
        let assets = self
            .assets
            .as_ref()
            .filter(|assets| self.is_for_engine && here.starts_with(assets));
        assets.or(shared).map_or(here, |folder| folder).join(path)
    }

    /// Returns a file's path from the nearest folder that holds the includer too, which is all that a
    /// mod can reach. It is from the asset folder for the engine, or if the includer is outside that.
    pub fn spell(&self, file: &Path) -> Option<String> {
        let assets = self.assets.iter();
        let assets = assets.filter(|assets| self.is_for_engine || !self.path.starts_with(assets));
        assets
            .chain(&self.folders)
            .find_map(|folder| relative(file, folder))
    }

    /// Returns the ways to write a file's path: first from the folder that another path starts in,
    /// and then the usual one.
    pub fn spellings_like(&self, file: &Path, (written, named): (&str, &Path)) -> Vec<String> {
        let mut folders = self.assets.iter().chain(&self.folders);
        let start = folders.find(|folder| folder.join(written.trim()) == named);
        let alike = start.and_then(|folder| relative(file, folder));
        alike.into_iter().chain(self.spell(file)).collect()
    }

    /// Returns the files that a path will name once a file has been made at `new`, and `old` is gone.
    pub fn meanings(&self, written: &str, old: Option<&Path>, new: &Path) -> Vec<PathBuf> {
        let within = |folder: &PathBuf| {
            let path = canonical(&folder.join(written.trim()));
            (path == new || path.is_file() && Some(&*path) != old).then_some(path)
        };
        let mut files: Vec<_> = match self.assets.as_ref().and_then(within) {
            Some(file) => vec![file],
            None => self.folders.iter().filter_map(within).collect(),
        };
        files.dedup();
        files
    }
}
