//! Asks about a type that the macro knows only by name.
//!
//! An inherent method wins over a trait's, but only where its bounds hold.

use crate::key::{Key, MaybeObjects};
use crate::{KeyError, Ticket, Tree, Value};

pub struct Probe<T>(pub T);

impl<T: Tree> Probe<&mut T> {
    /// Hands a ticket on to a task that is a tree.
    #[must_use]
    pub fn hand_on(self, ticket: Ticket, success: bool) -> bool {
        self.0.complete(ticket, success)
    }
}

impl<K: Key<Objects = MaybeObjects>> Probe<K> {
    pub const HOLDS_OBJECTS: bool = true;
}

impl<K: Key> Probe<&K> {
    #[must_use]
    pub fn read_key(self) -> Option<Value> {
        Some((*self.0).into())
    }
}

impl<K: Key> Probe<&mut K> {
    pub fn write_key(self, value: Value) -> Result<(), KeyError> {
        K::from_value(value).map(|value| *self.0 = value)
    }
}

/// For a task that is no tree, and for a key whose wrong type is reported elsewhere.
pub trait Otherwise: Sized {
    const HOLDS_OBJECTS: bool = false;

    fn hand_on(self, _: Ticket, _: bool) -> bool {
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
