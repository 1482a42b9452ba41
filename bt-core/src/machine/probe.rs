//! Asks about a type that the macro knows only by name.
//!
//! An inherent method wins over a trait's, but only where its bounds hold.

use core::fmt::Debug;

use super::dyn_tree::{DynTree, KnowsParts, Message, PartSearch, Sealed, ShowTree};

use crate::host::Body;
use crate::key::{FromKey, Key, MaybeObjects};
use crate::ticket::Tickets;
use crate::{KeyError, ObjectId, Quiet, Value};

pub struct Probe<T>(pub T);

impl<T: Sealed> Probe<&mut T> {
    #[inline(always)]
    #[must_use]
    pub fn is_tree(self) -> bool {
        true
    }

    /// Hands a message on to a task that is a tree.
    #[inline(always)]
    #[must_use]
    pub fn send(self, message: Message<'_>) -> bool {
        message.send_to(self.0)
    }

    #[inline]
    pub fn seed_tickets(self, outer: &mut [Tickets]) {
        if let ([outer], Some(own)) = (outer, self.0.__as_dyn_mut().tickets()) {
            *own = outer.fork();
        }
    }
}

impl<T: Sealed> Probe<T> {
    pub const IS_TREE: bool = true;
}

impl<C: Body + ?Sized> Probe<&C> {
    #[inline]
    #[must_use]
    pub fn agent_id(self) -> Option<ObjectId> {
        Some(self.0.id())
    }
}

/// A list of trees, of which a slot names one by its index.
impl<'a, L, T: Sealed + 'a> Probe<&'a mut L>
where
    &'a mut L: IntoIterator<Item = &'a mut T>,
    &'a L: IntoIterator<Item = &'a T>,
{
    #[inline(always)]
    #[must_use]
    pub fn send_to_each(self, message: Message<'_>) -> bool {
        let trees = self.0.into_iter();
        trees.fold(false, |is_taken, tree| message.send_to(tree) | is_taken)
    }

    #[inline(always)]
    #[must_use]
    pub fn is_list_of_trees(self) -> bool {
        true
    }
}

impl<'a, L, T: Sealed + 'a> Probe<&'a L>
where
    &'a L: IntoIterator<Item = &'a T>,
{
    pub fn show_each_tree(self, visit: ShowTree<'_, 'a>) {
        self.0.into_iter().for_each(|tree| visit(tree.__as_dyn()));
    }
}

impl<'a, T: Sealed> Probe<&'a T> {
    #[inline(always)]
    #[must_use]
    pub fn is_shielded(self) -> bool {
        self.0.__is_shielded()
    }

    #[must_use]
    pub fn nested_tree(self) -> Option<&'a dyn DynTree> {
        Some(self.0.__as_dyn())
    }

    pub fn show_tree(self, visit: ShowTree<'_, 'a>) {
        visit(self.0.__as_dyn());
    }
}

impl<'a, T: Debug> Probe<&'a T> {
    #[must_use]
    pub fn shown_value(self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

impl<T: Quiet> Probe<&T> {
    #[inline(always)]
    #[must_use]
    pub fn quiet_time(self) -> f64 {
        self.0.quiet_for().max(0.0)
    }
}

impl<T: Quiet> Probe<&mut T> {
    #[inline(always)]
    pub fn let_sleep(self, seconds: f64) {
        self.0.sleep(seconds);
    }
}

impl<T: KnowsParts> Probe<core::marker::PhantomData<T>> {
    #[must_use]
    pub fn knows_part(self, search: PartSearch<'_>) -> bool {
        T::knows_part(search)
    }
}

impl<K: Key<Objects = MaybeObjects>> Probe<K> {
    pub const HOLDS_OBJECTS: bool = true;
}

impl<K: Key> Probe<&K> {
    #[must_use]
    pub fn read_key(self) -> Option<Value> {
        Some(self.0.value())
    }
}

/// No key is an `f64`, but a kind's argument that was read from one can be.
impl Probe<&f64> {
    #[must_use]
    pub fn read_key(self) -> Option<Value> {
        Some(self.0.to_key())
    }
}

impl<K: Key> Probe<&mut K> {
    pub fn write_key(self, value: Value) -> Result<(), KeyError> {
        K::from_value(value).map(|value| *self.0 = value)
    }
}

/// This trait is the fallback for every other type. A key's wrong type is reported elsewhere.
#[expect(clippy::wrong_self_convention, reason = "a probe is used once")]
pub trait Otherwise: Sized {
    const HOLDS_OBJECTS: bool = false;
    const IS_TREE: bool = false;

    #[inline(always)]
    fn is_tree(self) -> bool {
        false
    }

    #[inline(always)]
    fn is_shielded(self) -> bool {
        false
    }

    #[inline(always)]
    fn is_list_of_trees(self) -> bool {
        false
    }

    #[inline(always)]
    fn send(self, _: Message<'_>) -> bool {
        false
    }

    #[inline(always)]
    fn send_to_each(self, _: Message<'_>) -> bool {
        false
    }

    #[inline(always)]
    fn seed_tickets(self, _: &mut [Tickets]) {}

    #[inline(always)]
    fn agent_id(self) -> Option<ObjectId> {
        None
    }

    fn has_layout(self, _: Option<u32>) -> bool {
        true
    }

    fn show_tree(self, _: ShowTree<'_, '_>) {}

    fn show_each_tree(self, _: ShowTree<'_, '_>) {}

    fn nested_tree<'a>(self) -> Option<&'a dyn DynTree> {
        None
    }

    fn shown_value<'a>(self) -> Option<&'a dyn Debug> {
        None
    }

    #[inline(always)]
    fn quiet_time(self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn let_sleep(self, _: f64) {}

    fn knows_part(self, _: PartSearch<'_>) -> bool {
        false
    }

    fn read_key(self) -> Option<Value> {
        None
    }

    fn write_key(self, _: Value) -> Result<(), KeyError> {
        Err(KeyError::Unknown)
    }
}

impl<T> Otherwise for Probe<T> {}

/// Compiles only for a type that `#[key]` may have.
pub fn must_be_key<K: Key>() {}
