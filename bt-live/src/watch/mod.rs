//! The latest good version of a tree's files, which all of its agents share.

mod thread;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bt_core::__private::{Bindings, Source, State};
use bt_core::NodeInfo;

use crate::LoadError;
use crate::version::{Loader, Outcome, Texts, Version};

/// Every tree whose files are followed.
static FOLLOWED: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

/// The compiled trees among them. They are followed for good, since an agent may be spawned later.
static COMPILED: Mutex<Vec<(&Source, Arc<Watched>)>> = Mutex::new(Vec::new());

pub(crate) struct Watched {
    loader: Loader,
    /// How many versions have been loaded. This is all that a tick reads while nothing changes.
    generation: AtomicUsize,
    latest: Mutex<Latest>,
}

#[derive(Default)]
struct Latest {
    version: Option<Arc<Version>>,
    /// What that version, or else the compiled one, was read from.
    texts: Arc<Texts>,
    error: Option<LoadError>,
    /// The files whose saving calls for another look.
    paths: Vec<PathBuf>,
    /// The node table of every version so far.
    tables: Vec<&'static [NodeInfo]>,
}

impl Watched {
    fn new(loader: Loader, texts: Texts, compiled: &'static [NodeInfo]) -> Arc<Self> {
        let latest = Latest {
            paths: names_of(&loader.path).collect(),
            texts: Arc::new(texts),
            tables: vec![compiled],
            ..Latest::default()
        };
        Arc::new(Self {
            loader,
            generation: AtomicUsize::new(0),
            latest: Mutex::new(latest),
        })
    }

    /// Loads a first version, whatever was compiled.
    pub fn load(loader: Loader, compiled: &'static [NodeInfo]) -> Result<Arc<Self>, LoadError> {
        let watched = Self::new(loader, Texts::new(), compiled);
        watched.read();
        watched.error().map_or(Ok(watched), Err)
    }

    /// The files of a compiled tree, if an agent of it has ticked.
    pub fn find(source: &Source) -> Option<Arc<Self>> {
        find_in(&lock(&COMPILED), source)
    }

    /// The files of a compiled tree. Which host traits they may use shows only with a context.
    #[cold]
    pub fn find_or_follow<T: Bindings<C>, C: ?Sized>(source: &'static Source) -> Arc<Self> {
        let mut compiled = lock(&COMPILED);
        find_in(&compiled, source).unwrap_or_else(|| {
            let texts = source.files.iter();
            let texts = texts.map(|&(path, text)| (path.into(), text.into()));
            let watched = Self::new(
                Loader::new::<T, C>(source),
                texts.collect(),
                T::State::NODES,
            );
            watched.follow();
            compiled.push((source, Arc::clone(&watched)));
            watched
        })
    }

    /// Reloads from now on, for as long as an agent holds it.
    pub fn follow(self: &Arc<Self>) {
        let mut followed = lock(&FOLLOWED);
        followed.retain(|watched| watched.strong_count() > 0);
        followed.push(Arc::downgrade(self));
        thread::announce(Arc::downgrade(self));
    }

    #[inline]
    pub fn newer_than(&self, generation: usize) -> Option<(usize, Arc<Version>)> {
        if self.generation.load(Ordering::Relaxed) == generation {
            return None;
        }
        // The count changes only under the lock.
        let latest = lock(&self.latest);
        Some((
            self.generation.load(Ordering::Relaxed),
            latest.version.clone()?,
        ))
    }

    pub fn error(&self) -> Option<LoadError> {
        lock(&self.latest).error.clone()
    }

    fn paths(&self) -> Vec<PathBuf> {
        lock(&self.latest).paths.clone()
    }

    /// Reads the files again, and logs what is new.
    fn reload(&self) {
        let (generation, error) = (self.generation.load(Ordering::Relaxed), self.error());
        self.read();
        let path = self.loader.path.display();
        match self.error() {
            Some(new) if error.as_ref() != Some(&new) => {
                log::error!(target: "bt", "cannot reload {path}\n{new}");
            }
            _ if self.generation.load(Ordering::Relaxed) != generation => {
                log::info!(target: "bt", "reloaded {path}");
            }
            _ => {}
        }
    }

    /// No lock is held while the files are read, so that no tick waits for the disk.
    fn read(&self) {
        let running = Arc::clone(&lock(&self.latest).texts);
        let (outcome, texts) = self.loader.load(&running);
        let read = texts.iter().map(|(path, _)| path);
        let paths = read.chain([&self.loader.path]).flat_map(|it| names_of(it));
        let paths = paths.collect();

        let mut latest = lock(&self.latest);
        (latest.paths, latest.error) = (paths, None);
        match outcome {
            Outcome::Unchanged => {}
            Outcome::Refused(error) => latest.error = Some(error),
            Outcome::Changed(version) => {
                latest.tables.push(version.nodes);
                (latest.version, latest.texts) = (Some(version.into()), Arc::new(texts));
                self.generation.fetch_add(1, Ordering::Relaxed);
            }
        }
    }
}

/// The reload error of the tree whose `nodes` these are, if it is followed and has one.
#[must_use]
pub fn error_of(nodes: &'static [NodeInfo]) -> Option<LoadError> {
    followed().into_iter().find_map(|watched| {
        let latest = lock(&watched.latest);
        let is_its = latest.tables.iter().any(|it| std::ptr::eq(*it, nodes));
        latest.error.clone().filter(|_| is_its)
    })
}

/// Where a file's name is and, if that is a link, where its content is. Either may be replaced.
/// Each folder has one spelling, since a second watch on it would take the place of the first.
fn names_of(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = file.parent().and_then(|it| it.canonicalize().ok());
    let name = folder.zip(file.file_name()).map(|(it, name)| it.join(name));
    name.into_iter().chain(file.canonicalize())
}

fn find_in(compiled: &[(&Source, Arc<Watched>)], source: &Source) -> Option<Arc<Watched>> {
    let found = compiled.iter().find(|(it, _)| std::ptr::eq(*it, source));
    found.map(|(_, watched)| Arc::clone(watched))
}

fn followed() -> Vec<Arc<Watched>> {
    lock(&FOLLOWED).iter().filter_map(Weak::upgrade).collect()
}

/// Every change under these locks is whole by itself, so a panic elsewhere spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
