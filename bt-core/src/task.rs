//! Leaves with state of their own.

use crate::Status;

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
    message = "`{Self}` is not a task that can run with this context",
    label = "needs an `impl Task<..> for {Self}`",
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

    /// Called once, when the task has finished or is aborted.
    #[inline(always)]
    fn end(&mut self, cx: &mut C, aborted: bool) {
        let _ = (cx, aborted);
    }
}

macro_rules! impl_task_for_pointer {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized, T: Task<C> + ?Sized> Task<C> for $pointer {
            #[inline]
            fn start(&mut self, cx: &mut C) {
                T::start(self, cx);
            }

            #[inline]
            fn tick(&mut self, cx: &mut C, dt: f32) -> Status {
                T::tick(self, cx, dt)
            }

            #[inline]
            fn end(&mut self, cx: &mut C, aborted: bool) {
                T::end(self, cx, aborted);
            }
        }
    };
}

impl_task_for_pointer!(&mut T);
#[cfg(feature = "alloc")]
impl_task_for_pointer!(alloc::boxed::Box<T>);

/// A task's first tick.
#[inline(always)]
#[doc(hidden)]
pub fn begin<C: ?Sized, T: Task<C> + ?Sized>(task: &mut T, cx: &mut C, dt: f32) -> Status {
    task.start(cx);
    end_if_finished(task.tick(cx, dt), task, cx)
}

/// Passes on a task's answer.
#[inline(always)]
#[doc(hidden)]
pub fn end_if_finished<C: ?Sized, T: Task<C> + ?Sized>(
    answer: Status,
    task: &mut T,
    cx: &mut C,
) -> Status {
    if !matches!(answer, Status::Running) {
        task.end(cx, false);
    }
    answer
}
