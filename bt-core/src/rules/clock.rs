//! The agent's clock. Each of its trees that needs it has a copy, and all copies move together.

/// A reading of a tree's clock. An `f64` sums `f32` frame times exactly for months.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment(pub(crate) f64);

/// About 136 years. After a longer step the clock could no longer count a frame.
pub(crate) const LONGEST_STEP: f32 = 4_294_967_296.0;

impl Moment {
    /// The clock after a tick of `dt` seconds.
    #[inline(always)]
    #[must_use]
    pub fn after_tick(self, dt: f32) -> Self {
        self.plus(if dt < LONGEST_STEP { dt } else { LONGEST_STEP })
    }

    /// The clock after a step forward, or after a step back that the next tick will make up.
    #[inline(always)]
    pub(crate) fn moved(self, seconds: f64) -> Self {
        let moved = self.0 + seconds;
        if seconds >= 0.0 {
            Self(moved)
        } else if moved - seconds < self.0 {
            // Rounding must not leave that tick short of a time that the clock has shown.
            Self(moved.next_up().max(0.0))
        } else {
            Self(moved.max(0.0))
        }
    }

    #[inline(always)]
    #[must_use]
    #[expect(
        clippy::cast_lossless,
        reason = "`from` would be a call in a debug build"
    )]
    pub fn plus(self, seconds: f32) -> Self {
        Self(self.0 + seconds as f64)
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0 += seconds;
    }

    #[inline(always)]
    #[must_use]
    pub fn is_before(self, deadline: Self) -> bool {
        self.0 < deadline.0
    }

    #[inline]
    #[must_use]
    pub fn since(self, earlier: Self) -> f64 {
        self.0 - earlier.0
    }
}

/// A move of the clock that is not made by the tree's own tick.
#[derive(Clone, Copy, Debug)]
pub struct ClockStep {
    pub(crate) seconds: f64,
    pub(crate) during: During,
}

/// What the agent is doing while its clock moves, which decides what happens to a new event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum During {
    /// The agent ticks, and a new event begins to age.
    Tick,
    /// The agent waits for its next tick, and a new event stays new.
    Wait,
    /// The agent is switched off or at rest, which counts toward a new event's age.
    Off,
}

impl ClockStep {
    /// The step that a tree's tick gives to the trees in its slots.
    #[inline(always)]
    #[must_use]
    pub fn tick(dt: f32) -> Self {
        Self {
            seconds: clock_time(dt),
            during: During::Tick,
        }
    }

    #[inline(always)]
    #[must_use]
    pub fn waiting(seconds: f64) -> Self {
        Self {
            seconds,
            during: During::Wait,
        }
    }

    #[inline(always)]
    pub(crate) fn off(seconds: f64) -> Self {
        Self {
            seconds,
            during: During::Off,
        }
    }
}

/// How far a tick of `dt` seconds moves the clock.
#[inline(always)]
pub(crate) fn clock_time(dt: f32) -> f64 {
    Moment::default().after_tick(dt).0
}

/// The time that a tick counts, which is never negative or NaN.
#[inline(always)]
#[must_use]
pub fn elapsed(dt: f32) -> f32 {
    if dt > 0.0 { dt } else { 0.0 }
}

/// The `dt` that a game's code sees during an abort.
pub const NO_TIME: f32 = 0.0;
