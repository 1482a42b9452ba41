//! Asks about a type that the macro knows only by name, as [`Probe`](crate::machine::Probe) does
//! about a value.

use crate::Value;
use crate::key::Key;

pub struct TypeProbe<T: ?Sized>(core::marker::PhantomData<T>);

impl<K: Key> TypeProbe<K> {
    pub const IS_KEY: bool = true;

    #[must_use]
    pub fn converted(value: Value) -> Option<K> {
        K::from_value(value).ok()
    }

    #[must_use]
    pub fn accepts(value: Value) -> bool {
        K::from_value(value).is_ok()
    }
}

/// This trait is the fallback for a field that is not a key.
pub trait TypeOtherwise {
    const IS_KEY: bool = false;

    #[must_use]
    fn converted<T>(_: Value) -> Option<T> {
        None
    }

    #[must_use]
    fn accepts(_: Value) -> bool {
        false
    }
}

impl<T: ?Sized> TypeOtherwise for TypeProbe<T> {}
