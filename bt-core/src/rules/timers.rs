//! The nodes that count their own time.
//!
//! They count in `f32`, as the engine does, which drifts once the sum is large beside a frame. So a
//! timer that may last longer than a minute holds most of its time apart, and counts only a few
//! seconds at once. That takes room: `LONG` is 1 for such a timer, and 0 for any other.

use super::clock::Moment;
use crate::host::Random;
use crate::machine::{NodeState, Reading};

/// The longest time that is counted exactly as in the engine. The planner knows it too.
const MINUTE: f32 = 60.0;

/// How much of a longer time is counted at once.
const STRETCH: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Seconds<const LONG: usize> {
    counted: f32,
    apart: [f32; LONG],
}

impl<const LONG: usize> Default for Seconds<LONG> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            counted: 0.0,
            apart: [0.0; LONG],
        }
    }
}

impl<const LONG: usize> Seconds<LONG> {
    #[inline(always)]
    fn new(counted: f32) -> Self {
        let mut seconds = Self {
            counted,
            apart: [0.0; LONG],
        };
        if LONG > 0 {
            // With no branch, which times that are drawn around a minute would defeat.
            let most = all_but_a_stretch(counted).to_bits();
            let apart = f32::from_bits(core::hint::select_unpredictable(counted > MINUTE, most, 0));
            (seconds.counted, seconds.apart) = (counted - apart, [apart; LONG]);
        }
        seconds
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the halves add up")]
    fn split(total: f64) -> Self {
        let most = total as f32;
        let apart = if most > 2.0 * STRETCH {
            all_but_a_stretch(most)
        } else {
            0.0
        };
        Self {
            counted: (total - f64::from(apart)) as f32,
            apart: [apart; LONG],
        }
    }

    #[inline(always)]
    fn apart(&self) -> f32 {
        if LONG > 0 { self.apart[0] } else { 0.0 }
    }

    #[inline]
    fn total(&self) -> f64 {
        f64::from(self.counted) + f64::from(self.apart())
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "a short time is an `f32`")]
    fn add(&mut self, seconds: f64) {
        let total = self.total() + seconds;
        if LONG > 0
            && total > (2.0 * STRETCH).into()
            && (self.apart() > 0.0 || total > MINUTE.into())
        {
            *self = Self::split(total);
        } else {
            (self.counted, self.apart) = (total as f32, [0.0; LONG]);
        }
    }

    fn remainder(&self) -> Option<f32> {
        (self.apart() > 0.0).then_some(self.counted)
    }

    #[expect(clippy::cast_possible_truncation, reason = "it was saved as an `f32`")]
    fn add_remainder(&mut self, counted: f32) {
        let most = self.total() as f32;
        self.apart = [most; LONG];
        self.counted = if LONG > 0 { counted } else { most + counted };
    }

    /// Whether there is more to count down, once `counted` has run out.
    #[inline]
    fn refills(&mut self) -> bool {
        if self.apart() > 0.0 {
            *self = Self::split(self.total());
        }
        self.counted > 0.0
    }
}

/// One step less, so that something is left of a time too large to notice the stretch.
#[inline(always)]
fn all_but_a_stretch(seconds: f32) -> f32 {
    f32::from_bits((seconds - STRETCH).to_bits().wrapping_sub(1))
}

#[cfg(feature = "serde")]
impl<const LONG: usize> serde::Serialize for Seconds<LONG> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let most = self.remainder().map_or(self.counted, |_| self.apart());
        crate::save::Bits(most).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, const LONG: usize> serde::Deserialize<'de> for Seconds<LONG> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::save::Bits::deserialize(deserializer).map(|bits| Self::new(bits.0))
    }
}

/// The time that a `wait` has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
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
        seconds + (up_to - seconds) * cx.random()
    } else {
        seconds
    }
}

impl<const LONG: usize> Wait<LONG> {
    #[inline(always)]
    pub fn is_over(&mut self, dt: f32) -> bool {
        self.0.counted -= dt;
        self.0.counted <= 0.0 && !(LONG > 0 && self.0.refills())
    }

    #[inline(always)]
    #[must_use]
    pub fn quiet_for(&self) -> f64 {
        self.0.total()
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0.add(-seconds);
    }
}

impl<const LONG: usize> NodeState for Wait<LONG> {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Left(self.0.total()))
    }

    fn remainder(&self) -> Option<f32> {
        self.0.remainder()
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.add_remainder(seconds);
        true
    }
}

/// The time that a `timeout` has used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Timeout<const LONG: usize = 0>(Seconds<LONG>);

pub type LongTimeout = Timeout<1>;

impl<const LONG: usize> Timeout<LONG> {
    #[inline(always)]
    pub fn expires(&mut self, seconds: f32, dt: f32) -> bool {
        self.0.counted += dt;
        if LONG == 0 {
            return self.0.counted > seconds;
        }
        if seconds > MINUTE && self.0.counted > 3.0 * STRETCH {
            self.0 = Seconds::split(self.0.total());
        }
        self.0.counted > seconds - self.0.apart()
    }

    #[inline(always)]
    #[must_use]
    pub fn quiet_for(&self, seconds: f32) -> f64 {
        f64::from(seconds) - self.0.total()
    }

    #[inline(always)]
    pub fn sleep(&mut self, seconds: f64) {
        self.0.add(seconds);
    }
}

impl<const LONG: usize> NodeState for Timeout<LONG> {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Used(self.0.total()))
    }

    fn remainder(&self) -> Option<f32> {
        self.0.remainder()
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.add_remainder(seconds);
        true
    }

    fn flaw(&self) -> Option<&'static str> {
        let is_possible = (0.0..).contains(&self.0.total());
        (!is_possible).then_some("has used a time that is negative or not a number")
    }
}

/// The time until a `service` is due. It starts at 0, and so is due at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Service<const LONG: usize = 0>(Wait<LONG>);

pub type LongService = Service<1>;

/// How long a `service` with a `deviation` rests.
#[inline]
pub fn around<C: Random + ?Sized>(every: f32, deviation: f32, cx: &mut C) -> f32 {
    if deviation == 0.0 {
        every
    } else {
        every + deviation * (2.0 * cx.random() - 1.0)
    }
}

impl<const LONG: usize> Service<LONG> {
    #[inline(always)]
    pub fn is_due(&mut self, dt: f32) -> bool {
        self.0.is_over(dt)
    }

    #[inline(always)]
    pub fn rest(&mut self, seconds: f32) {
        self.0 = Wait(Seconds::new(seconds));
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
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::DueIn(self.0.0.total()))
    }

    fn remainder(&self) -> Option<f32> {
        self.0.0.remainder()
    }

    fn add_remainder(&mut self, seconds: f32) -> bool {
        self.0.0.add_remainder(seconds);
        true
    }
}
