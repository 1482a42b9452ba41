//! Without the `reload` feature, every method is the compiled tree's.

pub use bt_core::__private::Compiled as Wrappable;
use bt_core::{KeyError, Status, Task, Ticket, Value};

use super::Reloading;
use crate::LoadError;

#[derive(Clone)]
pub struct Inner<T> {
    pub(super) compiled: T,
}

impl<T> Inner<T> {
    #[inline]
    pub(super) fn wrap(compiled: T) -> Self {
        Self { compiled }
    }

    #[inline]
    #[expect(clippy::unused_self, reason = "with the feature it is used")]
    pub(super) fn error(&self) -> Option<LoadError> {
        None
    }
}

/// This makes it a `Tree`.
impl<T: Wrappable> Wrappable for Reloading<T> {
    type State = T::State;

    const NAME: &'static str = T::NAME;
    const KEYS: &'static [&'static str] = T::KEYS;

    #[inline]
    fn state(&self) -> &T::State {
        T::state(self)
    }

    #[inline]
    fn state_mut(&mut self) -> &mut T::State {
        T::state_mut(self)
    }

    fn get(&self, key: &str) -> Option<Value> {
        T::get(self, key)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), KeyError> {
        T::set(self, key, value)
    }

    fn complete(&mut self, ticket: Ticket, success: bool) -> bool {
        T::complete(self, ticket, success)
    }
}

impl<T: Wrappable + Task<C>, C: ?Sized> Task<C> for Reloading<T> {
    #[inline]
    fn tick(&mut self, cx: &mut C, dt: f32) -> Status {
        T::tick(self, cx, dt)
    }

    #[inline]
    fn end(&mut self, cx: &mut C, aborted: bool) {
        T::end(self, cx, aborted);
    }
}

#[cfg(feature = "trace")]
impl<T: Wrappable + bt_core::Trace<C>, C: ?Sized> bt_core::Trace<C> for Reloading<T> {
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(&'static bt_core::NodeInfo, bt_core::TraceEvent),
    ) -> Status {
        T::tick_traced(self, cx, dt, listener)
    }

    fn abort_traced(
        &mut self,
        cx: &mut C,
        listener: impl FnMut(&'static bt_core::NodeInfo, bt_core::TraceEvent),
    ) {
        T::abort_traced(self, cx, listener);
    }
}
