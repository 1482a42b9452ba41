//! An agent that may run a mod.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bt_core::__private::{Bindings, Sealed, TakesMods, forward_tree};
use bt_core::{Status, Task, Trace};

use crate::run::agent::Agent;

/// An agent with the fields of `T` that runs a [`Mod`](crate::Mod), or else `T`'s own compiled tree,
/// so that one type serves all of a game's agents.
///
/// It is a [`Tree`](bt_core::Tree) and a [`Task`], and it dereferences to the struct for its
/// fields. With the `serde` feature it is saved in mid-run if `T` is, and its mod must have been
/// loaded, and still be held, when the save is.
pub struct Modded<T: TakesMods>(pub(super) Agent<T>);

impl<T: TakesMods> Modded<T> {
    /// An agent with no mod. [`Mod::spawn`](crate::Mod::spawn) makes one with.
    pub fn new(tree: T) -> Self {
        Self(Agent::new(tree))
    }

    /// The [path](crate::Mod::path) of the mod that it runs, if any.
    pub fn mod_path(&self) -> Option<&'static str> {
        Some(self.0.program()?.name)
    }

    /// Runs it for one tick of `dt` seconds.
    #[inline]
    pub fn tick<C: ?Sized>(&mut self, cx: &mut C, dt: f32) -> Status
    where
        Self: Task<C>,
    {
        Task::tick(self, cx, dt)
    }

    /// Ends whatever is running, as aborted. The next tick starts at the top.
    pub fn abort<C: ?Sized>(&mut self, cx: &mut C)
    where
        Self: Task<C>,
    {
        Task::end(self, cx, true);
    }
}

impl<T: TakesMods> Sealed for Modded<T> {
    forward_tree!(|this| this.0);
}

crate::wrapper::tick_through!(Modded<T>, [T,], [T: TakesMods + Bindings<C> + Task<C> + Trace<C>]);

impl<T: TakesMods> Deref for Modded<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.compiled
    }
}

impl<T: TakesMods> DerefMut for Modded<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.compiled
    }
}

impl<T: TakesMods + Default> Default for Modded<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: TakesMods> Clone for Modded<T>
where
    Agent<T>: Clone,
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: TakesMods + fmt::Debug> fmt::Debug for Modded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple("Modded");
        tuple.field(&self.mod_path()).field(&**self).finish()
    }
}
