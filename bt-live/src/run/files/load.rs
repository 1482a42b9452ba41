//! Reads a tree's files as `include_tree!` would.

use std::path::PathBuf;

use bt_compiler::files::{Files, Search};
use bt_compiler::resolve::{Hole, Top};
use bt_core::__private::{Reloadable, Source};

use crate::run::error::LoadError;
use crate::run::version::{Rust, Version, check, intern};

/// The path and the text of each file that was read.
pub(super) type Texts = Vec<(PathBuf, String)>;

/// Where a tree's files are, and what Rust they can use.
pub(crate) struct Loader {
    /// The struct's, if there is one.
    pub name: Option<&'static str>,
    /// The paths mean what they do in [`Source::paths`].
    pub paths: Vec<PathBuf>,
    pub search: Search,
    /// The folder that messages name files from.
    pub base: PathBuf,
    /// What an editor has in place of some files.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    pub rust: Rust,
}

impl Loader {
    pub fn new<T: Reloadable>(source: &'static Source, rust: Rust) -> Self {
        Self {
            name: Some(T::NAME),
            paths: source.paths.iter().map(PathBuf::from).collect(),
            search: Search {
                root: source.root.into(),
                caller: None,
                assets: source.assets.map(PathBuf::from),
            },
            base: source.root.into(),
            unsaved: Vec::new(),
            rust,
        }
    }

    fn holes(&self) -> Vec<Hole> {
        let compiled = self.rust.source.map_or(&[][..], |source| source.holes);
        let holes = std::iter::zip(&self.paths, compiled).map(|(path, &(known_by, arguments))| {
            let arguments = arguments.iter();
            let arguments = arguments.map(|&(name, text)| (name.into(), text.into()));
            Hole {
                path: path.clone(),
                known_by: known_by.into(),
                arguments: arguments.collect(),
            }
        });
        holes.collect()
    }

    pub(super) fn load(&self) -> (Result<Version, LoadError>, Texts) {
        let mut files = Files::new(self.search.clone()).named_from(&self.base);
        for (path, bytes) in &self.unsaved {
            files = files.with_file(path, bytes.clone());
        }
        let holes = self.holes();
        let top = match self.rust.source {
            Some(source) if source.has_shell => Top::InShell(source.kinds.len() - 1, &holes),
            _ => Top::Exactly(&self.paths[0]),
        };
        let resolved = self.rust.resolve(top, &mut files);
        let name = (self.name).unwrap_or_else(|| intern(&files.tree_name(&self.paths[0])));
        let version = check(name, resolved, &self.rust, &mut files);
        let texts = files.sources().files().iter();
        let texts = texts.map(|file| (file.path.clone(), file.text.clone()));
        (version, texts.collect())
    }
}
