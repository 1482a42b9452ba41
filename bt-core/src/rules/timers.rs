//! The nodes that count their own time.
//!
//! They count in `f32`, as the engine does, and so end on the same frame as there. That count drifts
//! once it is large beside a frame, so a timer that may last longer than a few seconds also adds up
//! its rounding errors, and corrects itself when they reach half a frame. That takes room: `LONG` is
//! 1 for such a timer, and 0 for any other.

use core::fmt;

use super::clock::Moment;
use crate::host::Random;
use crate::machine::{NodeState, Packed, Reading, StateSort, observer};

/// Up to this many seconds, a count drifts by less than half a frame at 600 frames a second.
/// The planner knows it too.
const SHORT: f32 = 8.0;

/// The most seconds of drift that go uncorrected, however long a frame is.
const MOST_DRIFT: f32 = 1.0 / 32.0;

#[derive(Clone, Copy)]
struct Seconds<const LONG: usize> {
    counted: f32,
    /// What `counted` lacks of the exact time. It means nothing while the count is short.
    drift: [f32; LONG],
}

impl<const LONG: usize> PartialEq for Seconds<LONG> {
    fn eq(&self, other: &Self) -> bool {
        (self.counted, self.drift()) == (other.counted, other.drift())
    }
}

impl<const LONG: usize> fmt::Debug for Seconds<LONG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.exact().fmt(f)
    }
}

impl<const LONG: usize> Default for Seconds<LONG> {
    #[inline(always)]
    fn default() -> Self {
        Self::new(0.0)
    }
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "`drift` keeps what is cut off"
)]
impl<const LONG: usize> Seconds<LONG> {
    #[inline(always)]
    fn new(counted: f32) -> Self {
        Self {
            counted,
            drift: [0.0; LONG],
        }
    }

    /// A short count has none, so that it is the same whichever type holds it.
    #[inline(always)]
    fn drift(&self) -> f32 {
        if LONG > 0 && self.counted > SHORT {
            self.drift[0]
        } else {
            0.0
        }
    }

    #[inline]
    fn exact(&self) -> f64 {
        f64::from(self.counted) + f64::from(self.drift())
    }

    /// Counts a tick's time, which is negative for a countdown.
    #[inline(always)]
    fn count(&mut self, seconds: f32) {
        let before = self.counted;
        self.counted += seconds;
        if LONG > 0 {
            self.add_drift((before - self.counted) + seconds, seconds);
        }
    }

    /// Counts the time of any number of ticks. For one, it gives the same result as `count`.
    #[inline(always)]
    fn count_slept(&mut self, seconds: f64) {
        let sum = f64::from(self.counted) + seconds;
        self.counted = sum as f32;
        if LONG > 0 {
            self.add_drift((sum - f64::from(self.counted)) as f32, seconds as f32);
        }
    }

    #[inline(always)]
    fn add_drift(&mut self, error: f32, frame: f32) {
        let drift = self.drift[0] + error;
        self.drift[0] = if self.counted > SHORT { drift } else { 0.0 };
        if !is_small(self.drift[0], frame) {
            self.correct();
        }
    }

    #[cold]
    fn correct(&mut self) {
        let exact = f64::from(self.counted) + f64::from(self.drift[0]);
        // An endless timer's drift is not a number.
        self.drift = [0.0; LONG];
        if exact.is_finite() {
            self.counted = exact as f32;
            self.drift = [(exact - f64::from(self.counted)) as f32; LONG];
        }
    }

    fn pack(&self) -> Packed {
        [self.counted, self.drift()].map(|seconds| seconds.to_bits().into())
    }

    fn unpack(&mut self, packed: Packed) {
        let [counted, drift] = packed.map(|bits| f32::from_bits(bits as u32));
        *self = Self::new(counted);
        if drift != 0.0 {
            self.add_remainder(drift);
        }
    }

    fn add_remainder(&mut self, seconds: f32) {
        self.drift = [seconds; LONG];
        if LONG == 0 {
            self.counted += seconds;
        } else if !(-MOST_DRIFT..=MOST_DRIFT).contains(&seconds) {
            self.correct();
        }
    }
}

/// Whether a drift may go uncorrected. Comparing the bits, without their sign, is the quicker way.
#[inline(always)]
fn is_small(drift: f32, frame: f32) -> bool {
    let half = frame.abs() / 2.0;
    let most = if half < MOST_DRIFT { half } else { MOST_DRIFT };
    drift.to_bits() << 1 <= most.to_bits() << 1
}

#[cfg(feature = "serde")]
impl<'de, const LONG: usize> serde::Deserialize<'de> for Seconds<LONG> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::save::Bits::deserialize(deserializer).map(|bits| Self::new(bits.0))
    }
}

/// The time that a `wait` has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Wait<const LONG: usize = 0>(Seconds<LONG>);

pub type LongWait = Wait<1>;

/// A `wait`'s first tick. One that this does not end runs on.
#[inline(always)]
#[must_use]
pub fn wait<const LONG: usize>(seconds: f32, dt: f32) -> Option<Wait<LONG>> {
    let mut wait = Wait(Seconds::new(seconds));
    if wait.is_over(dt) { None } else { Some(wait) }
}

/// How long a `wait` with an `up_to` lasts.
#[inline]
pub fn between<C: Random + ?Sized>(seconds: f32, up_to: f32, cx: &mut C) -> f32 {
    if up_to > seconds {
        match observer() {
            Some(observer) => observer.seconds(seconds, up_to),
            None => seconds + (up_to - seconds) * cx.random(),
        }
    } else {
        seconds
    }
}

impl<const LONG: usize> Wait<LONG> {
    #[inline(always)]
    pub fn is_over(&mut self, dt: f32) -> bool {
        self.0.count(-dt);
        self.0.counted <= 0.0
    }

    /// Counts a tick after which the wait is neither over nor in need of a correction. Any other it
    /// leaves to [`is_over`](Self::is_over).
    #[inline(always)]
    pub fn goes_on(&mut self, dt: f32) -> bool {
        let mut next = self.0;
        next.counted -= dt;
        if LONG > 0 {
            next.drift[0] += (self.0.counted - next.counted) - dt;
        }
        let is_positive = next.counted.to_bits().cast_signed() > 0;
        let goes_on = is_positive && (LONG == 0 || is_small(next.drift[0], dt));
        if goes_on {
            self.0 = next;
        }
        goes_on
    }

    #[inline(always)]
    #[must_use]
    pub fn quiet_for(&self) -> f64 {
        self.0.counted.into()
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0.count_slept(-seconds);
    }
}

impl<const LONG: usize> NodeState for Wait<LONG> {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Left(self.0.exact()))
    }

    fn pack(&self) -> Packed {
        self.0.pack()
    }

    fn unpack(&mut self, packed: Packed) {
        self.0.unpack(packed);
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.add_remainder(seconds);
        true
    }
}

/// The time that a `timeout` has used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Timeout<const LONG: usize = 0>(Seconds<LONG>);

pub type LongTimeout = Timeout<1>;

impl<const LONG: usize> Timeout<LONG> {
    #[inline(always)]
    pub fn expires(&mut self, seconds: f32, dt: f32) -> bool {
        self.0.count(dt);
        self.0.counted > seconds
    }

    #[inline(always)]
    #[must_use]
    pub fn quiet_for(&self, seconds: f32) -> f64 {
        f64::from(seconds) - self.0.exact().max(self.0.counted.into())
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0.count_slept(seconds);
    }
}

impl<const LONG: usize> NodeState for Timeout<LONG> {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Used(self.0.exact()))
    }

    fn pack(&self) -> Packed {
        self.0.pack()
    }

    fn unpack(&mut self, packed: Packed) {
        self.0.unpack(packed);
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.add_remainder(seconds);
        true
    }

    fn flaw(&self) -> Option<&'static str> {
        let is_possible = (0.0..).contains(&self.0.exact());
        (!is_possible).then_some("has used a time that is negative or not a number")
    }
}

/// The time until a `service` is due.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Service<const LONG: usize = 0>(Wait<LONG>);

pub type LongService = Service<1>;

/// A service that starts is due, and has no overshoot to carry.
impl<const LONG: usize> Default for Service<LONG> {
    #[inline(always)]
    fn default() -> Self {
        Self(Wait(Seconds::new(f32::NEG_INFINITY)))
    }
}

/// How long a `service` with a `deviation` rests.
#[inline]
pub fn around<C: Random + ?Sized>(every: f32, deviation: f32, cx: &mut C) -> f32 {
    if deviation == 0.0 {
        every
    } else if let Some(observer) = observer() {
        observer.seconds(every - deviation.abs(), every + deviation.abs())
    } else {
        every + deviation * (2.0 * cx.random() - 1.0)
    }
}

impl<const LONG: usize> Service<LONG> {
    #[inline(always)]
    pub fn is_due(&mut self, dt: f32) -> bool {
        self.0.is_over(dt)
    }

    /// Begins the next period, less the overshoot unless that is a whole period.
    #[inline(always)]
    pub fn rest(&mut self, seconds: f32) {
        let carried = self.0.0.counted + seconds;
        self.0 = Wait(Seconds::new(if carried > 0.0 { carried } else { seconds }));
    }

    #[inline(always)]
    #[must_use]
    pub fn quiet_for(&self) -> f64 {
        self.0.quiet_for()
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0.sleep(seconds);
    }
}

impl<const LONG: usize> NodeState for Service<LONG> {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::DueIn(self.0.0.exact()))
    }

    fn pack(&self) -> Packed {
        self.0.pack()
    }

    fn unpack(&mut self, packed: Packed) {
        self.0.unpack(packed);
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.0.add_remainder(seconds);
        true
    }
}
