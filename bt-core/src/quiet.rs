//! Trees and tasks that can be left alone for a while.

use crate::Tree;
use crate::machine::set_frame;
use crate::rules::ClockStep;

/// Something that is *quiet* at times: a tick would run none of the game's code, change nothing but
/// time, and answer Running. A `Crowd` and [`Runner::tick_unless_quiet`](crate::Runner::tick_unless_quiet)
/// leave such ticks out.
///
/// Every tree implements it, and so does a `Runner`. Implement it for a [`Task`](crate::Task) of yours, and a tree that rests on
/// that task can be quiet too.
///
/// ```
/// use bt_core::{Quiet, prelude::*};
///
/// struct Bake {
///     left: f64,
/// }
///
/// impl Task<()> for Bake {
///     fn tick(&mut self, _: &mut (), dt: f32) -> Status {
///         self.left -= f64::from(dt);
///         if self.left > 0.0 { Status::Running } else { Status::Success }
///     }
/// }
///
/// impl Quiet for Bake {
///     fn quiet_for(&self) -> f64 {
///         self.left
///     }
///
///     fn sleep(&mut self, seconds: f64) {
///         self.left -= seconds;
///     }
/// }
///
/// behavior_tree! {
///     struct Baker;
///     fn tick(&mut self, cx: &mut (), dt: f32) { timeout(60) { task(Bake { left: 30.0 }) } }
/// }
///
/// let mut baker = Baker::new();
/// baker.tick(&mut (), 1.0);
/// assert_eq!(baker.quiet_for(), 29.0);
/// baker.sleep(28.0);
/// assert_eq!(baker.tick(&mut (), 1.0), Status::Success);
/// ```
pub trait Quiet {
    /// Ticks may be left out for as long as their `dt`s add up to less than this. It is 0 if the next
    /// tick is needed, and may be infinite.
    fn quiet_for(&self) -> f64;

    /// Makes up for ticks that were left out, whose `dt`s add up to this.
    fn sleep(&mut self, seconds: f64);

    /// Moves only the clock, of an agent whose tick has been put off.
    #[doc(hidden)]
    #[inline(always)]
    fn __wait(&mut self, _seconds: f64) {}

    /// Gives the frame's length before the tick that was put off, and `None` after it.
    #[doc(hidden)]
    #[inline(always)]
    fn __set_frame(&mut self, _frame: Option<f32>) {}

    /// Returns whether the tree can be quiet right after a tick that did not answer Running.
    #[doc(hidden)]
    #[inline(always)]
    fn __rests_when_done(&self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tree> Quiet for T {
    #[inline(always)]
    fn quiet_for(&self) -> f64 {
        self.__quiet_for(None)
    }

    #[inline(always)]
    fn sleep(&mut self, seconds: f64) {
        self.__sleep(seconds);
    }

    #[inline(always)]
    fn __wait(&mut self, seconds: f64) {
        self.__move_clock(ClockStep::waiting(seconds));
    }

    #[inline(always)]
    fn __set_frame(&mut self, frame: Option<f32>) {
        set_frame(self, frame);
    }
}
