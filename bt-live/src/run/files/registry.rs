//! Which trees' files are followed.

use std::sync::{Arc, Mutex, Weak};

use bt_compiler::files::absolute;
use bt_core::__private::{Bindings, Source, State};
use bt_core::NodeInfo;

use super::load::Loader;
use super::thread;
use super::watched::Watched;
use crate::run::error::LoadError;
use crate::run::version::Rust;
use crate::run::versions::Versions;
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
            // A game that was built on another system spells its paths as that one does.
            let texts = texts.map(|&(path, text)| (absolute(path.as_ref()), text.into()));
            let loader = Loader::new::<T>(source, Rust::of::<T, C>());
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

/// What a compiled tree's files say now, for a saved run to go on in. No context is at hand, so it
/// may need a host trait that the game lacks.
#[cfg(feature = "serde")]
pub(crate) fn current_version<T: bt_core::__private::Reloadable>(
    source: &'static Source,
) -> Option<Arc<crate::run::interpret::Program>> {
    use bt_core::__private::{EveryHost, Hosts};

    use crate::run::interpret::Program;

    static READ: Mutex<Vec<(&Source, Weak<Program>)>> = Mutex::new(Vec::new());

    Watched::find(source)
        .and_then(|watched| watched.versions.latest())
        .or_else(|| {
            let mut read = lock(&READ);
            read.retain(|(_, program)| program.strong_count() > 0);
            let known = read.iter().find(|(known, _)| std::ptr::eq(*known, source));
            known
                .and_then(|(_, program)| program.upgrade())
                .or_else(|| {
                    let rust =
                        Rust::with_hosts::<T>(Hosts::<dyn EveryHost>::all().names().collect());
                    let program =
                        Arc::new(Program::new(Loader::new::<T>(source, rust).load().0.ok()?));
                    read.push((source, Arc::downgrade(&program)));
                    Some(program)
                })
        })
}

/// The reload error of the tree whose `nodes` these are, if it is followed and has one.
#[must_use]
pub fn error_of(nodes: &'static [NodeInfo]) -> Option<LoadError> {
    versions_with(nodes)
        .iter()
        .find_map(|versions| versions.error())
}

/// Returns the warnings of the latest version of the tree that has these nodes.
#[cfg(feature = "view")]
pub fn warnings_of(nodes: &'static [NodeInfo]) -> String {
    let latest = versions_with(nodes)
        .iter()
        .find_map(|versions| versions.latest());
    latest
        .map(|version| version.warnings.clone())
        .unwrap_or_default()
}

fn versions_with(nodes: &[NodeInfo]) -> Vec<Arc<Versions>> {
    let followed = lock(&FOLLOWED);
    followed
        .iter()
        .filter_map(|watched| watched.upgrade()?.versions_with(nodes))
        .collect()
}

fn find_in(compiled: &[(&Source, Arc<Watched>)], source: &Source) -> Option<Arc<Watched>> {
    let found = compiled
        .iter()
        .find(|(known, _)| std::ptr::eq(*known, source));
    found.map(|(_, watched)| Arc::clone(watched))
}
