//! The latest good version of a tree's files, which all of its agents share.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bt_core::NodeInfo;

use super::load::{Loader, Texts};
use crate::run::error::LoadError;
use crate::run::interpret::Program;
use crate::sync::lock;

pub(crate) struct Watched {
    loader: Loader,
    /// How many versions have been loaded. This is all that a tick reads while nothing changes.
    generation: AtomicUsize,
    latest: Mutex<Latest>,
}

#[derive(Default)]
struct Latest {
    version: Option<Arc<Program>>,
    /// What that version, or else the compiled one, was read from.
    texts: Texts,
    error: Option<LoadError>,
    /// The files that were last read, by the names that the tree knows them by.
    paths: BTreeSet<PathBuf>,
    /// The node table of every version so far.
    tables: Vec<&'static [NodeInfo]>,
}

impl Latest {
    fn has_had(&self, nodes: &[NodeInfo]) -> bool {
        self.tables.iter().any(|it| std::ptr::eq(*it, nodes))
    }
}

impl Watched {
    pub(super) fn new(loader: Loader, texts: Texts, compiled: &'static [NodeInfo]) -> Arc<Self> {
        let latest = Mutex::new(Latest {
            paths: loader.paths.iter().cloned().collect(),
            texts,
            tables: vec![compiled],
            ..Latest::default()
        });
        Arc::new(Self {
            loader,
            generation: AtomicUsize::new(0),
            latest,
        })
    }

    /// Loads a first version, whatever was compiled.
    pub fn load(loader: Loader, compiled: &'static [NodeInfo]) -> Result<Arc<Self>, LoadError> {
        let watched = Self::new(loader, Texts::new(), compiled);
        watched.read().map(|_| watched)
    }

    #[inline]
    pub fn newer_than(&self, generation: usize) -> Option<(usize, Arc<Program>)> {
        if self.generation.load(Ordering::Relaxed) == generation {
            return None;
        }
        // The count changes only under the lock.
        let latest = lock(&self.latest);
        let generation = self.generation.load(Ordering::Relaxed);
        Some((generation, latest.version.clone()?))
    }

    pub fn error(&self) -> Option<LoadError> {
        lock(&self.latest).error.clone()
    }

    /// The error, if one of its versions has these nodes.
    pub(super) fn error_of(&self, nodes: &[NodeInfo]) -> Option<LoadError> {
        let latest = lock(&self.latest);
        latest.error.clone().filter(|_| latest.has_had(nodes))
    }

    #[cfg(feature = "view")]
    pub(super) fn warnings_of(&self, nodes: &[NodeInfo]) -> Option<String> {
        let latest = lock(&self.latest);
        let version = latest.version.as_ref().filter(|_| latest.has_had(nodes));
        version.map(|it| it.warnings.clone())
    }

    pub(super) fn paths(&self) -> BTreeSet<PathBuf> {
        lock(&self.latest).paths.clone()
    }

    /// Logs the latest version's warnings.
    pub fn warn(&self) {
        let version = lock(&self.latest).version.clone();
        if let Some(version) = version.filter(|it| !it.warnings.is_empty()) {
            log::warn!(target: "bt", "{}", version.warnings);
        }
    }

    /// Reads the files again, and logs what is new.
    pub(super) fn reload(&self) {
        let (path, known) = (self.loader.paths[0].display(), self.error());
        match self.read() {
            Ok(true) => {
                log::info!(target: "bt", "reloaded {path}");
                self.warn();
            }
            Err(new) if known.as_ref() != Some(&new) => {
                log::error!(target: "bt", "cannot reload {path}\n{new}");
            }
            _ => {}
        }
    }

    /// Whether there is a new version. It holds no lock meanwhile, so no tick waits for the disk.
    fn read(&self) -> Result<bool, LoadError> {
        let (version, texts) = self.loader.load();
        let read = texts.iter().map(|(path, _)| path.clone());
        let paths = read.chain(self.loader.paths.iter().cloned()).collect();
        let version = version.map(Program::new);

        let mut latest = lock(&self.latest);
        (latest.paths, latest.error) = (paths, version.as_ref().err().cloned());
        let version = version?;
        if texts.iter().all(|text| latest.texts.contains(text)) {
            return Ok(false);
        }
        latest.tables.push(version.nodes);
        (latest.version, latest.texts) = (Some(Arc::new(version)), texts);
        self.generation.fetch_add(1, Ordering::Relaxed);
        Ok(true)
    }
}
