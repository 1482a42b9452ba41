//! Decides when a tree is ticked.

use crate::{StartValueError, Status, Task, Tree};

/// Ticks a tree at an interval, and can switch it off or reset it.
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Runner<T> {
    #[cfg(feature = "serde")]
    version: crate::save::Version,
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float::duration"))]
    interval: f32,
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float::duration"))]
    phase: f32,
    /// How far into the interval it is. Unlike `waited`, it keeps what a late frame overshoots.
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float::duration"))]
    cycle: f32,
    /// The time since the tree's last tick.
    #[cfg_attr(feature = "serde", serde(with = "crate::save::float::duration"))]
    waited: f32,
    restart: bool,
    enabled: bool,
    status: Option<Status>,
    #[cfg_attr(feature = "serde", serde(skip))]
    always_due: Shortcut,
    tree: T,
}

impl<T: Tree> Runner<T> {
    /// A runner that is enabled, ticks on every call, and starts the tree again when it is done.
    pub fn new(tree: T) -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: crate::save::Version,
            interval: 0.0,
            phase: 0.0,
            cycle: 0.0,
            waited: 0.0,
            restart: true,
            enabled: true,
            status: None,
            always_due: Shortcut::default(),
            tree,
        }
    }

    /// Ticks the tree once every `seconds`, with all the time that has passed since its last tick.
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
        self.always_due.forget();
        self
    }

    /// Whether it ticks from the start, or waits in a pool until it is enabled or reset. This
    /// aborts nothing: to stop a tree that has been ticked, call [`disable`](Self::disable).
    #[must_use]
    pub fn with_enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self.always_due.forget();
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
    /// context only when it is due.
    #[inline(always)]
    pub fn tick_with(
        &mut self,
        dt: f32,
        tick: impl FnOnce(&mut T, f32) -> Status,
    ) -> Option<Status> {
        let mut dt = dt.max(0.0);
        if !self.always_due.0 {
            unlikely();
            dt = self.time_if_due(dt)?;
        }
        self.status = Some(tick(&mut self.tree, dt));
        self.status
    }

    /// What the tree answered last, unless it has been aborted or reset since.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The seconds between ticks. 0 is on every call.
    pub fn interval(&self) -> f32 {
        self.interval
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
        self.always_due.forget();
    }

    /// Whether it ticks at all.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Resumes ticking. The time spent disabled does not count.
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

    /// For bt-bevy, which has no context to abort with until later.
    #[doc(hidden)]
    pub fn __switch_off(&mut self) {
        self.enabled = false;
        self.always_due.forget();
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
    pub fn reset_to<C: ?Sized>(&mut self, cx: &mut C, tree: T)
    where
        T: Task<C>,
    {
        self.disable(cx);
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

    /// The time since the last tick, if the next is due.
    #[inline]
    fn time_if_due(&mut self, dt: f32) -> Option<f32> {
        let done = !self.restart && matches!(self.status, Some(Status::Success | Status::Failure));
        if !self.enabled || done {
            return None;
        }
        if self.interval > 0.0 {
            self.cycle += dt;
            if self.cycle < self.interval {
                self.waited += dt;
                return None;
            }
            self.cycle = (self.cycle % self.interval).max(0.0);
        } else {
            self.always_due = Shortcut(self.restart);
        }
        Some(dt + core::mem::take(&mut self.waited))
    }

    fn rewind(&mut self) {
        self.cycle = (self.phase * self.interval).max(0.0);
        self.waited = 0.0;
    }
}

/// A fact that spares the many agents that tick on every frame all tests but one. It is safe to
/// forget, and so is neither saved nor compared.
#[derive(Clone, Copy, Debug, Default)]
struct Shortcut(bool);

impl Shortcut {
    fn forget(&mut self) {
        self.0 = false;
    }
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
