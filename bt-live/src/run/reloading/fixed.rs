//! Without the `reload` feature, every method is the compiled tree's.

pub use bt_core::__private::Compiled as Wrappable;
use bt_core::__private::{Listener, Sealed, forward_tree};
use bt_core::{Status, Task};

use super::Reloading;
use crate::run::error::LoadError;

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
impl<T: Wrappable> Sealed for Reloading<T> {
    forward_tree!(|this| this.0.compiled);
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

    #[inline]
    fn __tick_nested(&mut self, cx: &mut C, dt: f32, listener: Option<Listener<'_>>) -> Status {
        T::__tick_nested(self, cx, dt, listener)
    }

    #[inline]
    fn __abort_nested(&mut self, cx: &mut C, listener: Option<Listener<'_>>) {
        T::__abort_nested(self, cx, listener);
    }
}

#[cfg(feature = "trace")]
impl<T: Wrappable + bt_core::Trace<C>, C: ?Sized> bt_core::Trace<C> for Reloading<T> {
    fn tick_traced_deep(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
    ) -> Status {
        T::tick_traced_deep(self, cx, dt, listener)
    }

    fn abort_traced_deep(
        &mut self,
        cx: &mut C,
        listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
    ) {
        T::abort_traced_deep(self, cx, listener);
    }
}
