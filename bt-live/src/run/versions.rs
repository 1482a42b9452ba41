//! The latest good version of a mod or of a tree's files, which all of its agents share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bt_core::__private::announce_version;

use super::error::LoadError;
use super::interpret::Program;
use crate::sync::lock;

#[derive(Default)]
pub(crate) struct Versions {
    /// The path of the mod, unless these are versions of the files that a tree was compiled from.
    pub mod_path: Option<&'static str>,
    /// How many versions have been published. This is all that a tick reads while nothing changes.
    generation: AtomicUsize,
    latest: Mutex<Latest>,
}

#[derive(Default)]
struct Latest {
    program: Option<Arc<Program>>,
    error: Option<LoadError>,
}

impl Versions {
    pub fn of_mod(path: &'static str) -> Self {
        Self {
            mod_path: Some(path),
            ..Self::default()
        }
    }

    /// Takes the outcome of reading the files: a new version, none, or an error, which it hands back.
    /// Every agent goes over to a new version on its next tick.
    pub fn update(&self, outcome: Result<Option<Program>, LoadError>) -> Result<(), LoadError> {
        let mut latest = lock(&self.latest);
        latest.error = outcome.as_ref().err().cloned();
        if let Some(program) = outcome? {
            latest.program = Some(Arc::new(program));
            self.generation.fetch_add(1, Ordering::Relaxed);
            announce_version();
        }
        Ok(())
    }

    pub fn latest(&self) -> Option<Arc<Program>> {
        lock(&self.latest).program.clone()
    }

    #[inline]
    pub fn is_newer_than(&self, generation: usize) -> bool {
        self.generation.load(Ordering::Relaxed) != generation
    }

    /// The latest version and its generation, which changes only under the same lock.
    pub fn numbered_latest(&self) -> Option<(usize, Arc<Program>)> {
        let latest = lock(&self.latest);
        Some((
            self.generation.load(Ordering::Relaxed),
            latest.program.clone()?,
        ))
    }

    /// Why the files could not run when they were last read.
    pub fn error(&self) -> Option<LoadError> {
        lock(&self.latest).error.clone()
    }
}
