//! A tree's files, which are read again whenever one is saved.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bt_core::NodeInfo;

use super::load::{Loader, Texts};
use crate::run::error::LoadError;
use crate::run::interpret::Program;
use crate::run::versions::Versions;
use crate::sync::lock;

pub(crate) struct Watched {
    loader: Loader,
    pub versions: Arc<Versions>,
    history: Mutex<History>,
}

struct History {
    /// What the latest version, or else the compiled one, was read from.
    texts: Texts,
    /// The files that were last read, by the names that the tree knows them by.
    paths: BTreeSet<PathBuf>,
    /// The node table of every version so far.
    tables: Vec<&'static [NodeInfo]>,
}

impl Watched {
    pub(super) fn new(loader: Loader, texts: Texts, compiled: &'static [NodeInfo]) -> Arc<Self> {
        let history = History {
            paths: loader.paths.iter().cloned().collect(),
            texts,
            tables: vec![compiled],
        };
        Arc::new(Self {
            loader,
            versions: Arc::default(),
            history: Mutex::new(history),
        })
    }

    /// Loads a first version, whatever was compiled.
    pub fn load(loader: Loader, compiled: &'static [NodeInfo]) -> Result<Arc<Self>, LoadError> {
        let watched = Self::new(loader, Texts::new(), compiled);
        watched.read().map(|_| watched)
    }

    /// Returns the tree's versions, if one of them has had these nodes.
    pub(super) fn versions_with(&self, nodes: &[NodeInfo]) -> Option<Arc<Versions>> {
        let tables = &lock(&self.history).tables;
        tables
            .iter()
            .any(|table| std::ptr::eq(*table, nodes))
            .then(|| Arc::clone(&self.versions))
    }

    pub(super) fn paths(&self) -> BTreeSet<PathBuf> {
        lock(&self.history).paths.clone()
    }

    /// Logs the latest version's warnings.
    pub fn warn(&self) {
        if let Some(version) = self
            .versions
            .latest()
            .filter(|version| !version.warnings.is_empty())
        {
            log::warn!(target: "bt", "{}", version.warnings);
        }
    }

    /// Reads the files again, and logs what is new.
    pub(super) fn reload(&self) {
        let (path, known) = (self.loader.paths[0].display(), self.versions.error());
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

    /// Whether there is a new version. It holds no lock while it reads, so no tick waits for the disk.
    fn read(&self) -> Result<bool, LoadError> {
        let (version, texts) = self.loader.load();
        let program = version.map(Program::new);
        let read = texts.iter().map(|(path, _)| path.clone());
        let mut history = lock(&self.history);
        history.paths = read.chain(self.loader.paths.iter().cloned()).collect();
        let is_new = !texts.iter().all(|text| history.texts.contains(text));
        let version = match program {
            Ok(program) if is_new => {
                history.tables.push(program.nodes);
                history.texts = texts;
                Ok(Some(program))
            }
            unchanged => unchanged.map(|_| None),
        };
        self.versions.update(version).map(|()| is_new)
    }
}
