//! Decides when a tree is ticked.

use crate::rules::LONGEST_STEP;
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
    #[cfg_attr(feature = "serde", serde(rename = "version"))]
    clock: Clock,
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
    tree: T,
}

impl<T: Tree> Runner<T> {
    /// A runner that is enabled, ticks on every call, and starts the tree again when it is done.
    pub fn new(tree: T) -> Self {
        Self {
            clock: Clock::Ticks,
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
        self.clock.forget_shortcut();
        self
    }

    /// Whether it ticks from the start, or waits in a pool until it is enabled or reset. This
    /// aborts nothing: to stop a tree that has been ticked, call [`disable`](Self::disable).
    #[must_use]
    pub fn with_enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self.clock.forget_shortcut();
        self
    }

    /// Whether the tree's clock is the game's, as in the Tallow engine: an event then ages from when
    /// it was sent, not from the next tick, and cooldowns, throttles and events run on while the
    /// runner is disabled or at rest. Go on calling [`tick`](Self::tick) then, to tell it the time.
    #[must_use]
    pub fn with_game_clock(mut self, game_clock: bool) -> Self {
        // The game's clock has counted `waited` already, and the other has yet to.
        if game_clock && !self.__has_game_clock() {
            self.clock = Clock::Game;
            self.tree.__as_dyn_mut().move_clock(self.waited);
        } else if !game_clock && self.__has_game_clock() {
            (self.clock, self.waited) = (Clock::Ticks, 0.0);
        }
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

    /// Stores the start values that it can, as [`Tree::set_keys_lenient`] does.
    #[must_use]
    pub fn with_values_lenient(
        mut self,
        values: &str,
        mut skipped: impl FnMut(StartValueError),
    ) -> Self {
        self.tree.set_keys_lenient(values, &mut skipped);
        self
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
        if !matches!(self.clock, Clock::TicksAlwaysDue) {
            unlikely();
            dt = self.time_if_due(dt)?;
        }
        self.status = Some(tick(&mut self.tree, dt));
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
        self.__tick_unless_quiet::<true>(dt, false, tick)
    }

    /// For bt-bevy, which knows whether the mover is under way, and where sleep is a choice.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __tick_unless_quiet<const SLEEPS: bool>(
        &mut self,
        dt: f32,
        is_moving: bool,
        tick: impl FnOnce(&mut T, f32) -> Status,
    ) -> Option<Status> {
        if !SLEEPS {
            return self.tick_with(dt, tick);
        }
        let mut has_slept = false;
        let status = self.tick_with(dt, |tree, dt| {
            has_slept = f64::from(dt) < tree.__quiet_for(is_moving).min(LONGEST_STEP.into());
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
        self.clock.forget_shortcut();
    }

    /// Whether it ticks at all.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Resumes ticking. The time spent disabled is no part of the next `dt`.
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

    /// For bt-bevy, which otherwise leaves a disabled entity alone.
    #[doc(hidden)]
    #[inline]
    pub fn __has_game_clock(&self) -> bool {
        matches!(self.clock, Clock::Game)
    }

    /// Moves the tree's clock if it is the game's, and nothing else.
    #[doc(hidden)]
    #[inline]
    pub fn __move_game_clock(&mut self, seconds: f32) {
        if self.__has_game_clock() {
            self.tree.__as_dyn_mut().move_clock(seconds);
        }
    }

    /// For bt-bevy, which has no context to abort with until later.
    #[doc(hidden)]
    pub fn __switch_off(&mut self) {
        self.enabled = false;
        self.clock.forget_shortcut();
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

    /// Like [`reset`](Self::reset), but hands each entry that it cannot store to `skipped`.
    pub fn reset_lenient<C: ?Sized>(
        &mut self,
        cx: &mut C,
        values: &str,
        mut skipped: impl FnMut(StartValueError),
    ) where
        T: Task<C> + Default,
    {
        let mut tree = T::default();
        tree.set_keys_lenient(values, &mut skipped);
        self.reset_to(cx, tree);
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

    /// What bt-bevy shows an inspector.
    #[doc(hidden)]
    pub fn __fields(&self) -> (&bool, &f32, &Option<Status>, &T) {
        (&self.enabled, &self.interval, &self.status, &self.tree)
    }

    /// The same, for the inspector to change.
    #[doc(hidden)]
    pub fn __fields_mut(&mut self) -> (&mut bool, &mut f32, &mut Option<Status>, &mut T) {
        self.clock.forget_shortcut();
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
        let runner = Self::new(tree)
            .with_interval(self.interval)
            .with_phase(self.phase);
        let runner = runner.with_restart(self.restart).with_enabled(self.enabled);
        runner.with_game_clock(self.__has_game_clock())
    }

    /// The time since the last tick, if the next is due.
    #[inline]
    fn time_if_due(&mut self, dt: f32) -> Option<f32> {
        let done = !self.restart && matches!(self.status, Some(Status::Success | Status::Failure));
        if !self.enabled || done {
            self.__move_game_clock(dt);
            return None;
        }
        if self.interval > 0.0 {
            self.cycle += dt;
            if self.cycle < self.interval {
                self.waited += dt;
                self.__move_game_clock(dt);
                return None;
            }
            self.cycle = (self.cycle % self.interval).max(0.0);
        } else if self.restart && !self.__has_game_clock() {
            self.clock = Clock::TicksAlwaysDue;
        }
        // The tick will add that time again.
        self.__move_game_clock(-self.waited);
        Some(dt + core::mem::take(&mut self.waited))
    }

    fn rewind(&mut self) {
        self.cycle = (self.phase * self.interval).max(0.0);
        self.waited = 0.0;
    }
}

/// Which time the tree's clock keeps. It shares a byte with a shortcut, since one more would make
/// every runner four bytes larger.
#[derive(Clone, Copy, Debug)]
enum Clock {
    /// The sum of the `dt` that the tree is ticked with.
    Ticks,
    /// The same, and every call is known to be due, which spares the many agents that tick on every
    /// frame all tests but one. That is safe to forget, and so is neither saved nor compared.
    TicksAlwaysDue,
    /// All the time that the runner is given, up to the latest call.
    Game,
}

impl Clock {
    fn forget_shortcut(&mut self) {
        if let Self::TicksAlwaysDue = self {
            *self = Self::Ticks;
        }
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        matches!(self, Self::Game) == matches!(other, Self::Game)
    }
}

/// The format's version says which clock a runner keeps. A new field would be misread in formats
/// without field names, and a release that does not know it would drop it without a word.
#[cfg(feature = "serde")]
mod version {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Clock;

    const TICKS: u32 = 1;
    const GAME: u32 = 3;

    impl Serialize for Clock {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_u32(if *self == Self::Game { GAME } else { TICKS })
        }
    }

    impl<'de> Deserialize<'de> for Clock {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            match u32::deserialize(deserializer)? {
                TICKS => Ok(Self::Ticks),
                GAME => Ok(Self::Game),
                other => Err(D::Error::custom(format_args!(
                    "the runner's save has format version {other}, but this build of bt-core \
                     reads versions {TICKS} and {GAME}"
                ))),
            }
        }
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
