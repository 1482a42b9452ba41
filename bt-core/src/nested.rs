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
use crate::machine::{Sealed, set_frame};
use crate::rules::{ClockStep, UNPACED, clock_time};
use crate::trace_event::Listener;
use crate::{Status, Task};

/// No game has one.
pub enum NoContext {}

/// Without the feature there is never a listener.
#[cfg(not(feature = "trace"))]
pub trait Trace<C: ?Sized> {}

#[cfg(not(feature = "trace"))]
impl<T, C: ?Sized> Trace<C> for T {}

/// What an outer tree says about time, besides `dt`.
#[derive(Clone, Copy)]
pub struct Nesting {
    frame: f32,
    /// Whether the outer tree has moved the inner one's clock for this tick already.
    is_clock_moved: bool,
}

impl Nesting {
    /// This value is for a tree that is not nested in another.
    pub const NONE: Self = Self::new(UNPACED, false);

    #[inline(always)]
    #[must_use]
    pub const fn new(frame: f32, is_clock_moved: bool) -> Self {
        Self {
            frame,
            is_clock_moved,
        }
    }
}

#[inline(always)]
pub fn tick_nested<T: Sealed + Task<C> + Trace<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    dt: f32,
    nesting: Nesting,
    listener: Option<Listener<'_>>,
) -> Status {
    if nesting.is_clock_moved {
        tree.__move_clock(ClockStep::waiting(-clock_time(dt)));
    }
    set_frame(tree, Some(nesting.frame));
    let status = or_abort(tree, cx, |tree, cx| match listener {
        #[cfg(feature = "trace")]
        Some(listener) => tree.tick_traced(cx, dt, listener),
        _ => tree.tick(cx, dt),
    });
    set_frame(tree, None);
    status
}

#[inline(always)]
pub fn tick_in_lane<T: Sealed + Task<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    dt: f32,
    frame: f32,
) -> Status {
    set_frame(tree, Some(frame));
    let status = tree.tick(cx, dt);
    set_frame(tree, None);
    status
}

#[inline(always)]
pub fn abort_nested<T: Task<C> + Trace<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    listener: Option<Listener<'_>>,
) {
    or_abort(tree, cx, |tree, cx| match listener {
        #[cfg(feature = "trace")]
        Some(listener) => tree.abort_traced(cx, listener),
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
    struct AbortOnDrop<'a, T: Task<C>, C: ?Sized> {
        tree: &'a mut T,
        cx: &'a mut C,
    }

    impl<T: Task<C>, C: ?Sized> Drop for AbortOnDrop<'_, T, C> {
        fn drop(&mut self) {
            self.tree.end(self.cx, true);
        }
    }

    let guard = AbortOnDrop { tree, cx };
    let result = act(guard.tree, guard.cx);
    core::mem::forget(guard);
    result
}

/// The methods of `Task` that a tree overrides.
#[doc(hidden)]
#[macro_export]
macro_rules! __nest {
    ($context:ty) => {
        #[inline]
        fn __tick_nested(
            &mut self,
            __cx: &mut $context,
            __dt: $crate::__private::f32,
            __nesting: $crate::__private::Nesting,
            __listener: $crate::__private::Option<$crate::__private::Listener<'_>>,
        ) -> $crate::Status {
            $crate::__private::tick_nested(self, __cx, __dt, __nesting, __listener)
        }

        #[inline]
        fn __tick_in_lane(
            &mut self,
            __cx: &mut $context,
            __dt: $crate::__private::f32,
            __frame: $crate::__private::f32,
        ) -> $crate::Status {
            $crate::__private::tick_in_lane(self, __cx, __dt, __frame)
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
