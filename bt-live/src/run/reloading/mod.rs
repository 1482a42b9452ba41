//! The one wrapper for trees whose nodes may come from a file at run time.

#[cfg(feature = "mods")]
mod carry;
#[cfg(feature = "mods")]
mod dyn_tree;
#[cfg(feature = "mods")]
mod instance;
// `live` is what it is where files can run, and `fixed` what it is in any other build.
#[cfg_attr(feature = "mods", path = "live.rs")]
#[cfg_attr(not(feature = "mods"), path = "fixed.rs")]
mod inner;
#[cfg(feature = "mods")]
mod lost;
#[cfg(all(feature = "mods", feature = "serde"))]
mod released;
#[cfg(feature = "mods")]
mod rows;
#[cfg(feature = "serde")]
mod save;
#[cfg(all(feature = "mods", feature = "serde"))]
mod saved_run;
#[cfg(feature = "mods")]
mod starts;
#[cfg(all(feature = "mods", feature = "serde"))]
mod values;

use std::fmt;
use std::ops::{Deref, DerefMut};

use bt_core::__private::{KnowsParts, PartSearch, knows_part};
use bt_core::{Status, Task, Tree};

use crate::run::error::LoadError;
use inner::{Live, Wrappable};

/// A tree that [`Reloading`] can wrap: any from `include_tree!` or `behavior_tree!`.
///
/// Ask everything else of the wrapper, as in `where Reloading<T>: Task<C>`. Such bounds hold with
/// this crate's features and without them.
#[diagnostic::on_unimplemented(
    note = "`Reloading` wraps a tree from `include_tree!` or `behavior_tree!`"
)]
pub trait Reloadable: Tree + Wrappable {}

impl<T: Wrappable> Reloadable for T {}

/// A tree whose nodes may come from a file at run time: a new version of its own files, or a mod.
///
/// With the `reload` feature, it ticks the compiled code until the file or one of its subtrees
/// changes. On its next tick it then goes over to the new version, interpreted, with the same
/// blackboard and as much of its run as a save would keep. A version that cannot run leaves the last good one running, and shows
/// in [`error`](Self::error).
///
/// With the `mods` feature, `Mod::spawn` gives one that runs a mod, so one type serves all of a
/// game's agents. Without either feature it is the compiled tree and nothing else.
///
/// It is a [`Tree`] and a [`Task`], so it goes wherever a tree does, and it
/// dereferences to the struct for its fields. The repository's `docs/reloading.md` has the details.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::Reloading;
///
/// include_tree!("doc/Counter.tbt");
///
/// let mut counter = Reloading::new(Counter::new());
/// counter.tick(&mut (), 0.1);
/// assert_eq!(counter.count, Value::Number(1.0));
///
/// if let Some(error) = counter.error() {
///     eprintln!("{error}");
/// }
/// ```
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(where T: Clone, Live<T>: Clone + Send + Sync), reflect(Clone))]
pub struct Reloading<T: Reloadable> {
    /// The blackboard, whichever version runs.
    tree: T,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    live: Live<T>,
}

impl<T: Reloadable> Reloading<T> {
    /// Wraps a tree. Its files are watched from the first tick of any agent of its type. Of a
    /// tree from `behavior_tree!`, those are the files of its `subtree` nodes.
    #[inline]
    pub fn new(tree: T) -> Self {
        Self {
            tree,
            live: Live::default(),
        }
        .up_to_date()
    }

    /// Runs the latest version for one tick of `dt` seconds.
    #[inline]
    pub fn tick<C: ?Sized>(&mut self, cx: &mut C, dt: f32) -> Status
    where
        Self: Task<C>,
    {
        Task::tick(self, cx, dt)
    }

    /// Ends whatever is running, as aborted. The next tick starts at the top.
    #[inline]
    pub fn abort<C: ?Sized>(&mut self, cx: &mut C)
    where
        Self: Task<C>,
    {
        Task::end(self, cx, true);
    }

    /// Why the files as they are now cannot run, while the last good version does. Each new error
    /// in the tree's own files also goes to the `log` crate, once for all agents.
    #[inline]
    pub fn error(&self) -> Option<LoadError> {
        self.live.error()
    }

    /// The path of the mod that it runs, if any.
    #[inline]
    pub fn mod_path(&self) -> Option<&'static str> {
        self.live.mod_path()
    }
}

#[cfg(feature = "mods")]
impl<T: Reloadable> Reloading<T> {
    /// Goes over to the latest of these versions on its next tick, unless it follows them already.
    pub(crate) fn change_versions(&mut self, versions: &std::sync::Arc<super::versions::Versions>) {
        use std::sync::Arc;

        let followed = self.live.versions.as_ref();
        if !followed.is_some_and(|followed| Arc::ptr_eq(followed, versions)) {
            (self.live.versions, self.live.generation) = (Some(Arc::clone(versions)), 0);
        }
    }
}

impl<T: Reloadable> Deref for Reloading<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.tree
    }
}

impl<T: Reloadable> DerefMut for Reloading<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.tree
    }
}

impl<T: Reloadable + Default> Default for Reloading<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Reloadable> Clone for Reloading<T>
where
    T: Clone,
    Live<T>: Clone,
{
    #[inline]
    fn clone(&self) -> Self {
        Self {
            tree: self.tree.clone(),
            live: self.live.clone(),
        }
    }
}

impl<T: Reloadable + fmt::Debug> fmt::Debug for Reloading<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// Two agents are equal if they run the same version, have come as far in it, and have equal fields.
impl<T: Reloadable + PartialEq> PartialEq for Reloading<T>
where
    Live<T>: PartialEq,
{
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree && self.live == other.live
    }
}

impl<T: Reloadable> KnowsParts for Reloading<T> {
    fn knows_part(search: PartSearch<'_>) -> bool {
        knows_part::<T>(search)
    }
}
