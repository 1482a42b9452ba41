//! A tree as the task of another.

#![cfg_attr(
    not(feature = "trace"),
    expect(
        clippy::needless_pass_by_value,
        reason = "tracing consumes the listener"
    )
)]

#[cfg(feature = "trace")]
use crate::Trace;
use crate::trace_event::Listener;
use crate::{Status, Task};

/// No game has one.
pub enum NoContext {}

/// Without the feature there is never a listener.
#[cfg(not(feature = "trace"))]
pub trait Trace<C: ?Sized> {}

#[cfg(not(feature = "trace"))]
impl<T, C: ?Sized> Trace<C> for T {}

#[inline(always)]
pub fn tick_nested<T: Task<C> + Trace<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    dt: f32,
    listener: Option<Listener<'_>>,
) -> Status {
    or_abort(tree, cx, |tree, cx| match listener {
        #[cfg(feature = "trace")]
        Some(listener) => tree.tick_traced_deep(cx, dt, listener),
        _ => tree.tick(cx, dt),
    })
}

#[inline(always)]
pub fn abort_nested<T: Task<C> + Trace<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    listener: Option<Listener<'_>>,
) {
    or_abort(tree, cx, |tree, cx| match listener {
        #[cfg(feature = "trace")]
        Some(listener) => tree.abort_traced_deep(cx, listener),
        _ => tree.end(cx, true),
    });
}

/// Aborts a tree if something panics, since the tree around it could not end its tasks later.
#[inline(always)]
fn or_abort<T: Task<C>, C: ?Sized, R>(
    tree: &mut T,
    cx: &mut C,
    act: impl FnOnce(&mut T, &mut C) -> R,
) -> R {
    struct Aborts<'a, T: Task<C>, C: ?Sized>(&'a mut T, &'a mut C);

    impl<T: Task<C>, C: ?Sized> Drop for Aborts<'_, T, C> {
        fn drop(&mut self) {
            self.0.end(self.1, true);
        }
    }

    let guard = Aborts(tree, cx);
    let result = act(guard.0, guard.1);
    core::mem::forget(guard);
    result
}

/// The two methods of `Task` that a tree overrides.
#[doc(hidden)]
#[macro_export]
macro_rules! __nest {
    ($context:ty) => {
        #[inline]
        fn __tick_nested(
            &mut self,
            __cx: &mut $context,
            __dt: $crate::__private::f32,
            __listener: $crate::__private::Option<$crate::__private::Listener<'_>>,
        ) -> $crate::Status {
            $crate::__private::tick_nested(self, __cx, __dt, __listener)
        }

        #[inline]
        fn __abort_nested(
            &mut self,
            __cx: &mut $context,
            __listener: $crate::__private::Option<$crate::__private::Listener<'_>>,
        ) {
            $crate::__private::abort_nested(self, __cx, __listener);
        }
    };
}
