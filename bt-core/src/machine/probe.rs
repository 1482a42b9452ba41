//! Asks about a type that the macro knows only by name.
//!
//! An inherent method wins over a trait's, but only where its bounds hold.

use core::fmt::Debug;

use super::dyn_tree::{DynTree, Message, Sealed};
use super::state::{Compiled, State};
use crate::key::{Key, MaybeObjects};
use crate::{KeyError, Quiet, Tree, Value};

pub struct Probe<T>(pub T);

/// Hands any message on to a task that must be a tree.
pub fn hand_all_on(tree: &mut impl Tree, message: Message<'_>) -> bool {
    tree.__as_dyn_mut().deliver(message)
}

impl<T: Tree> Probe<&mut T> {
    /// Hands a ticket on to a task that is a tree.
    #[must_use]
    pub fn hand_on(self, message: Message<'_>) -> bool {
        matches!(message, Message::Ticket(..)) && hand_all_on(self.0, message)
    }
}

impl<'a, T: Sealed> Probe<&'a T> {
    #[must_use]
    pub fn nested_tree(self) -> Option<&'a dyn DynTree> {
        Some(self.0.__as_dyn())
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

impl<T: Compiled> Probe<core::marker::PhantomData<T>> {
    #[must_use]
    pub fn knows_part(self, name: &str) -> bool {
        T::NAME == name
            || T::State::NODES.iter().any(|it| it.is_named(name))
            || T::nested_types_know(name)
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

impl<K: Key> Probe<&mut K> {
    pub fn write_key(self, value: Value) -> Result<(), KeyError> {
        K::from_value(value).map(|value| *self.0 = value)
    }
}

/// For every other type. A key's wrong type is reported elsewhere.
pub trait Otherwise: Sized {
    const HOLDS_OBJECTS: bool = false;

    fn hand_on(self, _: Message<'_>) -> bool {
        false
    }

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

    fn knows_part(self, _: &str) -> bool {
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
