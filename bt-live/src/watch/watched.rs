//! The latest good version of a tree's files, which all of its agents share.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bt_core::NodeInfo;

use crate::LoadError;
use crate::interpret::Program;
use crate::version::{Loader, Outcome, Texts};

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
    texts: Arc<Texts>,
    error: Option<LoadError>,
    /// The files that were last read, by the names that the tree knows them by.
    paths: BTreeSet<PathBuf>,
    /// The node table of every version so far.
    tables: Vec<&'static [NodeInfo]>,
}

impl Watched {
    pub(super) fn new(loader: Loader, texts: Texts, compiled: &'static [NodeInfo]) -> Arc<Self> {
        let latest = Mutex::new(Latest {
            paths: [loader.path.clone()].into(),
            texts: Arc::new(texts),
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
        let is_its = latest.tables.iter().any(|it| std::ptr::eq(*it, nodes));
        latest.error.clone().filter(|_| is_its)
    }

    pub(super) fn paths(&self) -> BTreeSet<PathBuf> {
        lock(&self.latest).paths.clone()
    }

    /// Reads the files again, and logs what is new.
    pub(super) fn reload(&self) {
        let (path, known) = (self.loader.path.display(), self.error());
        match self.read() {
            Ok(true) => log::info!(target: "bt", "reloaded {path}"),
            Err(new) if known.as_ref() != Some(&new) => {
                log::error!(target: "bt", "cannot reload {path}\n{new}");
            }
            _ => {}
        }
    }

    /// Whether there is a new version. It holds no lock meanwhile, so no tick waits for the disk.
    fn read(&self) -> Result<bool, LoadError> {
        let running = Arc::clone(&lock(&self.latest).texts);
        let (outcome, texts) = self.loader.load(&running);
        let read = texts.iter().map(|(path, _)| path.clone());
        let paths = read.chain([self.loader.path.clone()]).collect();

        let mut latest = lock(&self.latest);
        (latest.paths, latest.error) = (paths, None);
        match outcome {
            Outcome::Unchanged => Ok(false),
            Outcome::Refused(error) => Err(latest.error.insert(error).clone()),
            Outcome::Changed(version) => {
                latest.tables.push(version.nodes);
                latest.version = Some(Arc::new(Program::new(*version)));
                latest.texts = Arc::new(texts);
                self.generation.fetch_add(1, Ordering::Relaxed);
                Ok(true)
            }
        }
    }
}

/// Every change under these locks is whole by itself, so a panic elsewhere spoils nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
