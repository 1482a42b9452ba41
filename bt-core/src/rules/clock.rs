//! The tree's clock.

/// A reading of the tree's clock. An `f64` sums `f32` frame times exactly for months.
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
    #[inline]
    pub(crate) fn moved(self, seconds: f32) -> Self {
        let step = seconds.clamp(-LONGEST_STEP, LONGEST_STEP);
        let moved = self.plus(step);
        // Rounding must not leave that tick short of a time that the clock has shown.
        if step < 0.0 && moved.plus(-step).is_before(self) {
            Self(moved.0.next_up())
        } else {
            moved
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

/// The time that a tick counts, which is never negative or NaN.
#[inline(always)]
#[must_use]
pub fn elapsed(dt: f32) -> f32 {
    if dt > 0.0 { dt } else { 0.0 }
}

/// The `dt` that a game's code sees during an abort.
pub const NO_TIME: f32 = 0.0;
