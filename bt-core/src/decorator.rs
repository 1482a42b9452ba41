//! Decorators of the game's own.

use crate::Status;

/// A decorator with state, run by `decorate(value) { child }`. `C` is what it needs of the game.
///
/// Like a [`Task`](crate::Task), it is built when the node starts and dropped after its one
/// [`end`](Self::end). Its child has always ended by then.
///
/// ```
/// use bt_core::{Decorator, prelude::*};
///
/// struct Npc {
///     stamina: f32,
/// }
///
/// /// Drains stamina while its child runs, and fails when there is none left.
/// struct Tiring;
///
/// impl Decorator<Npc> for Tiring {
///     fn before(&mut self, npc: &mut Npc, dt: f32) -> Option<Status> {
///         npc.stamina -= dt;
///         (npc.stamina < 0.0).then_some(Status::Failure)
///     }
/// }
///
/// behavior_tree! {
///     struct Sprinter;
///
///     fn tick(&mut self, npc: &mut Npc, dt: f32) {
///         decorate(Tiring) { wait(10.0) }
///     }
/// }
///
/// let (mut sprinter, mut npc) = (Sprinter::new(), Npc { stamina: 1.5 });
/// assert_eq!(sprinter.tick(&mut npc, 1.0), Status::Running);
/// assert_eq!(sprinter.tick(&mut npc, 1.0), Status::Failure);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a decorator that can run with the context `{C}`",
    label = "needs an `impl bt_core::Decorator<{C}> for {Self}`",
    note = "to hand a decorator something other than the context, add `with = ...`"
)]
pub trait Decorator<C: ?Sized> {
    /// Called once, just before the first tick.
    #[inline]
    fn start(&mut self, cx: &mut C) {
        let _ = cx;
    }

    /// Called on each tick, before the child. `Some` answers in the child's place: the child is
    /// not ticked, and is aborted if it was running.
    #[inline]
    fn before(&mut self, cx: &mut C, dt: f32) -> Option<Status> {
        let _ = (cx, dt);
        None
    }

    /// Turns the child's answer into the node's. Finishing while the child runs aborts it; running
    /// on after the child has finished starts it again on the next tick.
    #[inline]
    fn after(&mut self, cx: &mut C, child: Status) -> Status {
        let _ = cx;
        child
    }

    /// Called when a `pause_while` above it begins to hold. The node is not ticked until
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

    /// Called once, when the node has finished or is aborted.
    #[inline]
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
}
