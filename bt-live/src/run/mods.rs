//! Reads and checks a mod.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, Weak};
use std::{fmt, io};

use bt_compiler::files::Files;
use bt_compiler::resolve::Top;
use bt_compiler::source::Origin;
use bt_core::__private::{Bindings, Source, TakesMods};

use super::reloading::{Reloadable, Reloading};
use super::versions::Versions;
use crate::run::error::LoadError;
use crate::run::interpret::Program;
use crate::run::version::{Rust, check, digest, intern, kept_bytes};
use crate::sync::lock;

/// How much the names and node tables of all mods together may take. They are never freed.
const MAX_KEPT_BYTES: usize = 64 << 20;

/// The mods that someone holds, oldest first, and the tree that each is for.
static LOADED: Mutex<Vec<(Option<&Source>, Weak<Versions>)>> = Mutex::new(Vec::new());

/// A tree made from text while the game runs, for agents with the fields and the kinds of `T`.
///
/// `T` must have `#[tree(mods)]`. A mod can use its `#[node]` kinds, the methods that it offers, its
/// keys, and the host traits of its context, and nothing else of the game. The
/// repository's `docs/mods.md` has the details.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::Mod;
///
/// behavior_tree! {
///     #[tree(mods)]
///     struct Fighter { #[key] rage: f32 }
///
///     fn tick(&mut self, damage: &mut u32, dt: f32) { strike(1) }
///
///     #[node("strike")]
///     fn strike(force: u32) { *damage += force }
/// }
///
/// let text = "node 1 root 0 0 \n node 2 strike 0 110 $rage \n link 1 2";
/// let berserker = Mod::<Fighter>::load("Berserker.tbt", |_path| Ok(text.into()))?;
///
/// let (mut fighter, mut damage) = (berserker.spawn(Fighter::new()), 0);
/// fighter.rage = 7.0;
/// fighter.tick(&mut damage, 0.1);
/// assert_eq!(damage, 7);
/// # Ok::<(), bt_live::LoadError>(())
/// ```
pub struct Mod<T> {
    versions: Arc<Versions>,
    tree: PhantomData<fn() -> T>,
}

impl<T: TakesMods + Reloadable> Mod<T> {
    /// Reads the file at `path` and its subtrees through `read`, and checks them.
    ///
    /// `read` is given relative paths with `/` and no `..`. A subtree is asked for in the folder of
    /// the file that runs it and then, while the answer is [`io::ErrorKind::NotFound`], in each one
    /// above. Saves know the mod by `path`.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or has a mistake, the mod uses what the game does not offer, or it
    /// is past a limit.
    pub fn load<C: ?Sized>(
        path: &str,
        read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LoadError>
    where
        T: Bindings<C>,
    {
        let program = compile(path, read, Rust::of::<T, C>())?;
        let versions = Arc::new(Versions::of_mod(program.name));
        versions.update(Ok(Some(program)))?;
        let mut loaded = lock(&LOADED);
        loaded.retain(|(_, versions)| versions.strong_count() > 0);
        loaded.push((T::source(), Arc::downgrade(&versions)));
        Ok(Self {
            versions,
            tree: PhantomData,
        })
    }

    /// Reads the mod's files again. If they have changed, each of its agents goes over to the new
    /// version on its next tick, as it would after [a save of its own files](Reloading).
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load). The agents then go on with the last good version.
    pub fn reload<C: ?Sized>(
        &self,
        read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<(), LoadError>
    where
        T: Bindings<C>,
    {
        let program = compile(self.path(), read, Rust::of::<T, C>());
        let is_new = |program: &Program| program.digest != self.latest().digest;
        self.versions
            .update(program.map(|program| Some(program).filter(is_new)))
    }

    /// An agent that runs this mod, with the fields of `tree`. Abort a tree that is running first.
    pub fn spawn(&self, tree: T) -> Reloading<T> {
        Reloading::following(tree, Arc::clone(&self.versions))
    }

    /// Makes an agent run this mod from its next tick on, in place of its compiled tree or another
    /// mod. It keeps as much of its run as it would over a [`reload`](Self::reload).
    pub fn apply_to(&self, agent: &mut Reloading<T>) {
        agent.change_versions(&self.versions);
    }
}

impl<T> Mod<T> {
    /// The path that it was loaded by.
    #[must_use]
    pub fn path(&self) -> &'static str {
        self.latest().name
    }

    /// What the lints found, as the compiler would print it. It is empty if they found nothing.
    #[must_use]
    pub fn warnings(&self) -> &str {
        intern(&self.latest().warnings)
    }

    fn latest(&self) -> Arc<Program> {
        self.versions
            .latest()
            .expect("a mod has had a version since it was loaded")
    }
}

/// The mods of this path that are loaded for a tree, oldest first.
#[cfg(feature = "serde")]
pub(super) fn loaded(tree: Option<&Source>, path: &str) -> Vec<Arc<Versions>> {
    let address = |source: Option<&Source>| source.map(std::ptr::from_ref);
    let all = lock(&LOADED);
    let for_the_tree = all
        .iter()
        .filter(|(source, _)| address(*source) == address(tree));
    let held = for_the_tree.filter_map(|(_, versions)| versions.upgrade());
    held.filter(|versions| versions.mod_path == Some(path))
        .collect()
}

fn compile(
    path: &str,
    mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    rust: Rust,
) -> Result<Program, LoadError> {
    let (rust, mut files) = (
        Rust {
            is_shipped: true,
            ..rust
        },
        Files::through(&mut read),
    );
    let resolved = rust.resolve(Top::File(path, Origin::OUTSIDE), &mut files);
    if !admits(path, digest(&files)) {
        let most = MAX_KEPT_BYTES >> 20;
        return Err(LoadError(format!(
            "error: there is no room for `{}`: the mods loaded so far keep more than {most} MiB for good",
            bt_compiler::diagnostic::excerpt(path)
        )));
    }
    check(intern(path), resolved, &rust, &mut files).map(Program::new)
}

/// A mod that has been here before needs no more room.
fn admits(path: &str, digest: u64) -> bool {
    static KNOWN: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    let mut hasher = DefaultHasher::new();
    (path, digest).hash(&mut hasher);
    let mut known = lock(&KNOWN);
    if kept_bytes() + known.len() * size_of::<[u64; 2]>() <= MAX_KEPT_BYTES {
        known.insert(hasher.finish());
    }
    known.contains(&hasher.finish())
}

impl<T> Clone for Mod<T> {
    fn clone(&self) -> Self {
        Self {
            versions: Arc::clone(&self.versions),
            tree: PhantomData,
        }
    }
}

impl<T> fmt::Debug for Mod<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mod").field(&self.path()).finish()
    }
}
