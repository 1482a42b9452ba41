//! Which trees' files are followed.

use std::sync::{Arc, Mutex, Weak};

use bt_core::__private::{Bindings, Source, State};
use bt_core::NodeInfo;

use super::load::Loader;
use super::thread;
use super::watched::Watched;
use crate::run::error::LoadError;
use crate::sync::lock;

/// Every tree whose files are followed.
static FOLLOWED: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

/// The compiled trees among them. They are followed for good, since an agent may be spawned later.
static COMPILED: Mutex<Vec<(&Source, Arc<Watched>)>> = Mutex::new(Vec::new());

impl Watched {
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
            let loader = Loader::new::<T, C>(source);
            let watched = Self::new(loader, texts.collect(), T::State::NODES);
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
}

/// The reload error of the tree whose `nodes` these are, if it is followed and has one.
#[must_use]
pub fn error_of(nodes: &'static [NodeInfo]) -> Option<LoadError> {
    let followed = lock(&FOLLOWED);
    followed.iter().find_map(|it| it.upgrade()?.error_of(nodes))
}

/// The same for the warnings of its latest version.
#[cfg(feature = "view")]
pub fn warnings_of(nodes: &'static [NodeInfo]) -> String {
    let followed = lock(&FOLLOWED);
    let warnings = followed
        .iter()
        .find_map(|it| it.upgrade()?.warnings_of(nodes));
    warnings.unwrap_or_default()
}

fn find_in(compiled: &[(&Source, Arc<Watched>)], source: &Source) -> Option<Arc<Watched>> {
    let found = compiled.iter().find(|(it, _)| std::ptr::eq(*it, source));
    found.map(|(_, watched)| Arc::clone(watched))
}
