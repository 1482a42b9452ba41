//! Clocks and timers.

use crate::host::Random;

/// A reading of the tree's clock. An `f64` sums `f32` frame times exactly for months.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment(pub(crate) f64);

/// About 136 years. After a longer step the clock could no longer count a frame.
const LONGEST_STEP: f32 = 4_294_967_296.0;

impl Moment {
    /// The clock after a tick of `dt` seconds.
    #[inline(always)]
    #[must_use]
    pub fn after_tick(self, dt: f32) -> Self {
        self.plus(if dt < LONGEST_STEP { dt } else { LONGEST_STEP })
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

/// How long a `wait` with an `up_to` lasts.
#[inline]
pub fn wait_time<C: Random + ?Sized>(seconds: f32, up_to: f32, cx: &mut C) -> f32 {
    if up_to > seconds {
        seconds + (up_to - seconds) * cx.random()
    } else {
        seconds
    }
}

/// How long a `service` with a `deviation` rests.
#[inline]
pub fn service_time<C: Random + ?Sized>(every: f32, deviation: f32, cx: &mut C) -> f32 {
    if deviation == 0.0 {
        every
    } else {
        every + deviation * (2.0 * cx.random() - 1.0)
    }
}

/// Adds a tick to a `timeout`, and tells whether its time is up.
#[inline(always)]
pub fn times_out(seconds: f32, elapsed: &mut f32, dt: f32) -> bool {
    *elapsed += dt;
    *elapsed > seconds
}

/// Takes a tick off a `service`'s timer, and tells whether it is due.
#[inline(always)]
pub fn runs_down(left: &mut f32, dt: f32) -> bool {
    *left -= dt;
    *left <= 0.0
}
