//! Leaves with state of their own.

use crate::Status;
use crate::nested::Nesting;
use crate::trace_event::Listener;

/// A leaf that keeps state over several ticks. `C` is what it needs of the game.
///
/// `task(value)` builds the value when the node starts and drops it after [`end`](Self::end). Every
/// start has exactly one end, unless the whole tree is dropped. A tree is a task too.
///
/// ```
/// use bt_core::prelude::*;
///
/// struct Npc {
///     animation: &'static str,
/// }
///
/// struct Reload {
///     left: f32,
/// }
///
/// impl Task<Npc> for Reload {
///     fn start(&mut self, npc: &mut Npc) {
///         npc.animation = "reload";
///     }
///
///     fn tick(&mut self, _: &mut Npc, dt: f32) -> Status {
///         self.left -= dt;
///         if self.left > 0.0 { Status::Running } else { Status::Success }
///     }
///
///     fn end(&mut self, npc: &mut Npc, _aborted: bool) {
///         npc.animation = "idle";
///     }
/// }
///
/// behavior_tree! {
///     struct Gunner;
///
///     fn tick(&mut self, npc: &mut Npc, dt: f32) {
///         task(Reload { left: 1.5 })
///     }
/// }
///
/// let (mut gunner, mut npc) = (Gunner::new(), Npc { animation: "idle" });
/// gunner.tick(&mut npc, 1.0);
/// assert_eq!(npc.animation, "reload");
/// gunner.abort(&mut npc);
/// assert_eq!(npc.animation, "idle");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a task that can run with the context `{C}`",
    label = "needs an `impl Task<{C}> for {Self}`",
    note = "to hand a task something other than the context, add `with = ...`"
)]
pub trait Task<C: ?Sized> {
    /// Called once, just before the first tick.
    #[inline(always)]
    fn start(&mut self, cx: &mut C) {
        let _ = cx;
    }

    /// Does one tick's work. `dt` is in seconds, and never negative or NaN.
    fn tick(&mut self, cx: &mut C, dt: f32) -> Status;

    /// Called when a `pause_while` above it begins to hold. The task is not ticked until
    /// [`resume`](Self::resume). If it is aborted meanwhile, it gets only its `end`.
    #[inline]
    fn pause(&mut self, cx: &mut C) {
        let _ = cx;
    }

    /// Called when that pause is over, before the next tick.
    #[inline]
    fn resume(&mut self, cx: &mut C) {
        let _ = cx;
    }

    /// Called once, when the task has finished or is aborted.
    #[inline(always)]
    fn end(&mut self, cx: &mut C, aborted: bool) {
        let _ = (cx, aborted);
    }

    #[doc(hidden)]
    #[inline]
    fn __set_paused(&mut self, cx: &mut C, pauses: bool) {
        if pauses {
            self.pause(cx);
        } else {
            self.resume(cx);
        }
    }

    /// A tick outside the lane, where the outer tree's `abort` would not find the task after a panic.
    /// A tree overrides this and the next two, to end its own tasks then, to keep the outer tree's
    /// time, and to be traced.
    #[doc(hidden)]
    #[inline(always)]
    fn __tick_nested(
        &mut self,
        cx: &mut C,
        dt: f32,
        _: Nesting,
        _: Option<Listener<'_>>,
    ) -> Status {
        self.tick(cx, dt)
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __tick_in_lane(&mut self, cx: &mut C, dt: f32, _frame: f32) -> Status {
        self.tick(cx, dt)
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __abort_nested(&mut self, cx: &mut C, _: Option<Listener<'_>>) {
        self.end(cx, true);
    }

    /// A later tick. Were it a function like `begin`, a type that is no task would get one error
    /// for each of them and another for the abort.
    #[doc(hidden)]
    #[inline(always)]
    fn __again(&mut self, cx: &mut C, dt: f32, frame: f32) -> Status
    where
        Self: Sized,
    {
        let status = self.__tick_in_lane(cx, dt, frame);
        match status {
            Status::Running => {}
            Status::Success | Status::Failure => self.end(cx, false),
        }
        status
    }
}

/// The items of an `impl Task` for a type that dereferences to another task.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_task {
    ($inner:ident, $context:ty) => {
        #[inline]
        fn start(&mut self, cx: &mut $context) {
            $inner::start(self, cx);
        }

        #[inline]
        fn tick(&mut self, cx: &mut $context, dt: f32) -> $crate::Status {
            $inner::tick(self, cx, dt)
        }

        #[inline]
        fn pause(&mut self, cx: &mut $context) {
            $inner::pause(self, cx);
        }

        #[inline]
        fn resume(&mut self, cx: &mut $context) {
            $inner::resume(self, cx);
        }

        #[inline]
        fn end(&mut self, cx: &mut $context, aborted: bool) {
            $inner::end(self, cx, aborted);
        }

        #[inline]
        fn __tick_nested(
            &mut self,
            cx: &mut $context,
            dt: f32,
            nesting: $crate::__private::Nesting,
            listener: Option<$crate::__private::Listener<'_>>,
        ) -> $crate::Status {
            $inner::__tick_nested(self, cx, dt, nesting, listener)
        }

        #[inline]
        fn __tick_in_lane(&mut self, cx: &mut $context, dt: f32, frame: f32) -> $crate::Status {
            $inner::__tick_in_lane(self, cx, dt, frame)
        }

        #[inline]
        fn __abort_nested(
            &mut self,
            cx: &mut $context,
            listener: Option<$crate::__private::Listener<'_>>,
        ) {
            $inner::__abort_nested(self, cx, listener);
        }
    };
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Task<C> + ?Sized> Task<C> for &mut T {
    __forward_task!(T, C);
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Task<C> + ?Sized> Task<C> for alloc::boxed::Box<T> {
    __forward_task!(T, C);
}

/// What the first tick of a task came to.
///
/// Unoptimized, a small enum is written by the byte and copied by the word, which stalls the
/// processor. This one is made too large for that.
#[doc(hidden)]
#[cfg_attr(debug_assertions, repr(align(32)))]
pub enum Outcome<T> {
    Success,
    Failure,
    /// The task keeps running, and has yet to move into its lane.
    Started(T),
}

/// A task's first tick. It starts outside its lane, which may hold a rival that is still alive.
#[inline(always)]
#[doc(hidden)]
pub fn begin<T: Task<C>, C: ?Sized>(mut task: T, cx: &mut C, dt: f32, frame: f32) -> Outcome<T> {
    task.start(cx);
    let outcome = match task.__tick_nested(cx, dt, Nesting::new(frame, false), None) {
        Status::Running => return Outcome::Started(task),
        Status::Success => Outcome::Success,
        Status::Failure => Outcome::Failure,
    };
    task.end(cx, false);
    outcome
}
