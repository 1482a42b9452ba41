//! Decides when a tree is ticked.

#[cfg(feature = "serde")]
mod save;

use crate::machine::set_frame;
use crate::rules::{ClockStep, LONGEST_STEP, clock_time};
use crate::{Quiet, StartValueError, Status, Task, Tree};

/// Ticks a tree at an interval, and can switch it off or reset it.
///
/// Call it on every frame, also while it is off: each call moves the clock that cooldowns and
/// events go by.
///
/// ```
/// use bt_core::{Runner, prelude::*};
///
/// behavior_tree! {
///     struct Turret {
///         #[key]
///         ammo: f32,
///     }
///
///     fn tick(&mut self, cx: &mut (), dt: f32) {
///         sequence { self.ammo > 0.0, self.ammo -= 1.0 }
///     }
/// }
///
/// let mut runner = Runner::new(Turret::new()).with_interval(0.5).with_values("ammo 3")?;
/// assert_eq!(runner.tick(&mut (), 0.25), None);
/// assert_eq!(runner.tick(&mut (), 0.25), Some(Status::Success));
/// assert_eq!(runner.tree().ammo, 2.0);
///
/// // Back from the pool.
/// runner.reset(&mut (), "ammo 9")?;
/// assert_eq!(runner.tree().ammo, 9.0);
/// # Ok::<(), bt_core::StartValueError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Runner<T> {
    shortcut: Shortcut,
    interval: f32,
    phase: f32,
    /// How far into the interval it is. Unlike `waited`, it keeps what a late frame overshoots.
    cycle: f32,
    /// The time since the tree's last tick, which its clock has counted already.
    waited: f32,
    restart: bool,
    enabled: bool,
    status: Option<Status>,
    tree: T,
}

impl<T: Tree> Runner<T> {
    /// A runner that is enabled, ticks on every call, and starts the tree again when it is done.
    pub fn new(tree: T) -> Self {
        Self {
            shortcut: Shortcut::Unknown,
            interval: 0.0,
            phase: 0.0,
            cycle: 0.0,
            waited: 0.0,
            restart: true,
            enabled: true,
            status: None,
            tree,
        }
    }

    /// Ticks the tree once every `seconds`, with all the time that has passed since its last tick.
    /// A timer that starts in such a tick is charged only with the last frame.
    #[must_use]
    pub fn with_interval(mut self, seconds: f32) -> Self {
        self.set_interval(seconds);
        self
    }

    /// Starts this fraction of the way into the first interval. Give each agent of a crowd its own,
    /// and their ticks fall on different frames. Only the part after the point counts.
    #[must_use]
    pub fn with_phase(mut self, fraction: f32) -> Self {
        self.phase = (fraction - libm::floorf(fraction)).max(0.0);
        self.rewind();
        self
    }

    /// Whether a tree that has finished starts again. If not, it rests until it is reset.
    #[must_use]
    pub fn with_restart(mut self, restart: bool) -> Self {
        self.restart = restart;
        self.shortcut = Shortcut::Unknown;
        self
    }

    /// Whether it ticks from the start, or waits in a pool until it is enabled or reset. This
    /// aborts nothing: to stop a tree that has been ticked, call [`disable`](Self::disable).
    #[must_use]
    pub fn with_enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self.shortcut = Shortcut::Unknown;
        self
    }

    /// Stores start values, as [`Tree::set_keys`] does.
    ///
    /// # Errors
    ///
    /// If an entry is malformed or does not fit its key.
    pub fn with_values(mut self, values: &str) -> Result<Self, StartValueError> {
        self.tree.set_keys(values)?;
        Ok(self)
    }

    /// Lets `dt` seconds pass, and ticks the tree if it is due. Returns the tree's answer if so.
    #[inline]
    pub fn tick<C: ?Sized>(&mut self, cx: &mut C, dt: f32) -> Option<Status>
    where
        T: Task<C>,
    {
        self.tick_with(dt, |tree, dt| tree.tick(cx, dt))
    }

    /// Like [`tick`](Self::tick), but calls `tick` to do it: to trace the tree, or to build a costly
    /// context only when it is due. The closure must tick the tree with the `dt` that it is given.
    #[inline(always)]
    pub fn tick_with(
        &mut self,
        dt: f32,
        tick: impl FnOnce(&mut T, f32) -> Status,
    ) -> Option<Status> {
        let mut dt = dt.max(0.0);
        if !matches!(self.shortcut, Shortcut::AlwaysDue) {
            unlikely();
            dt = self.time_if_due(dt)?;
        }
        self.status = Some(tick(&mut self.tree, dt));
        set_frame(&mut self.tree, None);
        self.status
    }

    /// Like [`tick_with`](Self::tick_with), but while the tree is [quiet](crate::Quiet) it only lets the
    /// time pass, without calling `tick`, and returns `None`. Whatever changes the tree wakes it.
    #[inline]
    pub fn tick_unless_quiet(
        &mut self,
        dt: f32,
        tick: impl FnOnce(&mut T, f32) -> Status,
    ) -> Option<Status> {
        self.__tick_unless_quiet(dt, None, tick)
    }

    /// bt-bevy ticks through this method, since it knows whether the mover is under way.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __tick_unless_quiet(
        &mut self,
        dt: f32,
        under_way: Option<crate::host::MoveToken>,
        tick: impl FnOnce(&mut T, f32) -> Status,
    ) -> Option<Status> {
        let mut has_slept = false;
        let status = self.tick_with(dt, |tree, dt| {
            has_slept = f64::from(dt) < tree.__quiet_for(under_way).min(LONGEST_STEP.into());
            if !has_slept {
                return tick(tree, dt);
            }
            tree.__sleep(dt.into());
            Status::Running
        });
        status.filter(|_| !has_slept)
    }

    /// What the tree answered last, unless it has been aborted or reset since.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The seconds between ticks. 0 is on every call.
    pub fn interval(&self) -> f32 {
        self.interval.max(0.0)
    }

    /// Changes the interval, say for an agent far from the player. The agent keeps its share of the
    /// current one, so a crowd stays spread. A negative or NaN interval is 0.
    pub fn set_interval(&mut self, seconds: f32) {
        let share = if self.interval > 0.0 {
            self.cycle / self.interval
        } else {
            self.phase
        };
        self.interval = seconds.max(0.0);
        self.cycle = (share * self.interval).max(0.0);
        self.shortcut = Shortcut::Unknown;
    }

    /// Returns whether the runner ticks at all.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Resumes ticking. The clock has run on meanwhile, but that time is no part of the next `dt`.
    pub fn enable(&mut self) {
        self.enabled = true;
    }

    /// Aborts whatever is running, and stops ticking.
    pub fn disable<C: ?Sized>(&mut self, cx: &mut C)
    where
        T: Task<C>,
    {
        self.tree.end(cx, true);
        self.status = self.status.filter(|status| *status != Status::Running);
        self.__switch_off();
        self.rewind();
    }

    /// Moves the clock of a tree that is off. bt-bevy calls it for a disabled entity.
    #[doc(hidden)]
    #[inline]
    pub fn __pass_while_off(&mut self, dt: f32) {
        self.tree.__move_clock(ClockStep::off(clock_time(dt)));
    }

    /// Disables the runner without an abort, since bt-bevy has no context to abort with until
    /// later.
    #[doc(hidden)]
    pub fn __switch_off(&mut self) {
        self.enabled = false;
        self.shortcut = Shortcut::Unknown;
    }

    /// Aborts whatever is running, and goes on, enabled, with a new tree that has these start
    /// values. Nothing of the old tree is left, and its tickets are refused.
    ///
    /// # Errors
    ///
    /// If an entry is malformed or does not fit its key. Nothing has changed then.
    pub fn reset<C: ?Sized>(&mut self, cx: &mut C, values: &str) -> Result<(), StartValueError>
    where
        T: Task<C> + Default,
    {
        let mut tree = T::default();
        tree.set_keys(values)?;
        self.reset_to(cx, tree);
        Ok(())
    }

    /// Like [`reset`](Self::reset), with a tree that you have built.
    pub fn reset_to<C: ?Sized>(&mut self, cx: &mut C, mut tree: T)
    where
        T: Task<C>,
    {
        self.disable(cx);
        // A ticket from before the reset must not get its number back.
        if let (Some(old), Some(new)) = (
            self.tree.__as_dyn_mut().tickets(),
            tree.__as_dyn_mut().tickets(),
        ) {
            *new = *old;
        }
        (self.tree, self.status, self.enabled) = (tree, None, true);
    }

    /// The tree.
    pub fn tree(&self) -> &T {
        &self.tree
    }

    /// The tree, to write its fields or send it events.
    pub fn tree_mut(&mut self) -> &mut T {
        &mut self.tree
    }

    /// What bt-bevy shows an inspector.
    #[doc(hidden)]
    pub fn __fields(&self) -> (&bool, &f32, &Option<Status>, &T) {
        (&self.enabled, &self.interval, &self.status, &self.tree)
    }

    /// Returns the fields for the inspector to change.
    #[doc(hidden)]
    pub fn __fields_mut(&mut self) -> (&mut bool, &mut f32, &mut Option<Status>, &mut T) {
        self.shortcut = Shortcut::Unknown;
        (
            &mut self.enabled,
            &mut self.interval,
            &mut self.status,
            &mut self.tree,
        )
    }

    /// A runner with these settings for another tree.
    #[doc(hidden)]
    #[must_use]
    pub fn __anew(&self, tree: T) -> Self {
        Self::new(tree)
            .with_interval(self.interval)
            .with_phase(self.phase)
            .with_restart(self.restart)
            .with_enabled(self.enabled)
    }

    /// Returns whether the runner is disabled, or its tree has finished for good.
    #[inline]
    fn is_off(&self) -> bool {
        let is_done = matches!(self.status, Some(Status::Success | Status::Failure));
        !self.enabled || is_done && !self.restart
    }

    /// The time since the last tick, if the next is due.
    #[inline]
    fn time_if_due(&mut self, dt: f32) -> Option<f32> {
        if self.is_off() {
            self.__pass_while_off(dt);
            return None;
        }
        if self.interval > 0.0 {
            self.cycle += dt;
            if self.cycle < self.interval {
                self.waited += dt;
                self.tree.__wait(clock_time(dt));
                return None;
            }
            self.cycle = (self.cycle % self.interval).max(0.0);
        } else if self.restart {
            self.shortcut = Shortcut::AlwaysDue;
        }
        let total = dt + core::mem::take(&mut self.waited);
        // The tick will add the total, of which only this frame is new to the clock.
        self.tree.__wait(clock_time(dt) - clock_time(total));
        set_frame(&mut self.tree, Some(dt));
        Some(total)
    }

    fn rewind(&mut self) {
        self.cycle = (self.phase * self.interval).max(0.0);
        self.waited = 0.0;
    }
}

/// A runner is quiet while it is off or between two ticks, and with no interval while its tree is.
impl<T: Tree> Quiet for Runner<T> {
    #[inline]
    fn quiet_for(&self) -> f64 {
        if self.is_off() {
            f64::INFINITY
        } else if self.interval > 0.0 {
            f64::from(self.interval) - f64::from(self.cycle)
        } else if self.waited > 0.0 {
            0.0
        } else {
            self.tree.quiet_for()
        }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "an interval is an `f32`")]
    fn sleep(&mut self, seconds: f64) {
        if self.is_off() {
            self.tree.__move_clock(ClockStep::off(seconds));
        } else if self.interval > 0.0 {
            self.cycle += seconds as f32;
            self.waited += seconds as f32;
            self.tree.__wait(seconds);
        } else {
            self.tree.sleep(seconds);
        }
    }

    #[inline]
    fn __wait(&mut self, seconds: f64) {
        self.tree.__wait(seconds);
    }

    #[inline]
    fn __set_frame(&mut self, frame: Option<f32>) {
        set_frame(&mut self.tree, frame);
    }

    #[inline]
    fn __rests_when_done(&self) -> bool {
        true
    }
}

/// Spares the many agents that tick on every frame all tests but one. It is safe to forget, and so
/// is neither saved nor compared.
#[derive(Clone, Copy, Debug)]
enum Shortcut {
    Unknown,
    AlwaysDue,
}

impl PartialEq for Shortcut {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Moves the caller's branch off the straight line, as `cold_path` does in newer Rust.
#[cold]
#[inline]
const fn unlikely() {}

impl<T: Tree + Default> Default for Runner<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}
