//! The wrapper that games use. `live` and `fixed` are what it is with and without `reload`.

#[cfg_attr(feature = "reload", path = "live.rs")]
#[cfg_attr(not(feature = "reload"), path = "fixed.rs")]
mod inner;

use std::fmt;
use std::ops::{Deref, DerefMut};

use bt_core::{Status, Task, Tree};

use crate::run::error::LoadError;
use inner::{Inner, Wrappable};

/// A tree that [`Reloading`] can wrap: any from `include_tree!` or `behavior_tree!`.
///
/// Ask everything else of the wrapper, as in `where Reloading<T>: Task<C>`. Such bounds hold with
/// the `reload` feature and without it.
#[diagnostic::on_unimplemented(note = "`Reloading` wraps a tree from `include_tree!`")]
pub trait Reloadable: Tree + Wrappable {}

impl<T: Wrappable> Reloadable for T {}

/// An included tree that goes over to the new version of its file whenever that is saved.
///
/// It ticks the compiled code until the file or one of its subtrees changes. On its next tick it
/// then aborts what is running and starts the new version, interpreted, with the same blackboard.
/// A version that cannot run leaves the last good one running, and shows in [`error`](Self::error).
///
/// Without the `reload` feature it is the compiled tree and nothing else.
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
pub struct Reloading<T: Reloadable>(Inner<T>);

impl<T: Reloadable> Reloading<T> {
    /// Wraps a tree. Its files are watched from the first tick of any agent of its type. Of a
    /// tree from `behavior_tree!`, those are the files of its `subtree` nodes.
    #[inline]
    pub fn new(tree: T) -> Self {
        Self(Inner::wrap(tree))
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
    /// also goes to the `log` crate, once for all agents.
    #[inline]
    pub fn error(&self) -> Option<LoadError> {
        self.0.error()
    }
}

impl<T: Reloadable> Deref for Reloading<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.compiled
    }
}

impl<T: Reloadable> DerefMut for Reloading<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.compiled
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
    Inner<T>: Clone,
{
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Reloadable + fmt::Debug> fmt::Debug for Reloading<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// The save is that of the tree inside. One made after a reload holds the fields, and loads as a
/// save of an edited tree does.
#[cfg(feature = "serde")]
impl<T: Reloadable + serde::Serialize> serde::Serialize for Reloading<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Reloadable + serde::Deserialize<'de>> serde::Deserialize<'de> for Reloading<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
