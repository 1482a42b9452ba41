//! The nodes that count their own time.

use super::clock::Moment;
use crate::host::Random;
use crate::machine::{NodeState, Reading};

/// The time that a `wait` has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Wait(#[cfg_attr(feature = "serde", serde(with = "crate::save::bits"))] f32);

/// A `wait`'s first tick. One that this does not end runs on.
#[inline(always)]
#[must_use]
pub fn wait(seconds: f32, dt: f32) -> Option<Wait> {
    let mut wait = Wait(seconds);
    if wait.is_over(dt) { None } else { Some(wait) }
}

impl Wait {
    #[inline(always)]
    pub fn is_over(&mut self, dt: f32) -> bool {
        self.0 -= dt;
        self.0 <= 0.0
    }

    /// How long one with an `up_to` lasts.
    #[inline]
    pub fn draw<C: Random + ?Sized>(seconds: f32, up_to: f32, cx: &mut C) -> f32 {
        if up_to > seconds {
            seconds + (up_to - seconds) * cx.random()
        } else {
            seconds
        }
    }
}

impl NodeState for Wait {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Left(self.0))
    }
}

/// The time that a `timeout` has used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Timeout(#[cfg_attr(feature = "serde", serde(with = "crate::save::bits"))] f32);

impl Timeout {
    #[inline(always)]
    pub fn expires(&mut self, seconds: f32, dt: f32) -> bool {
        self.0 += dt;
        self.0 > seconds
    }
}

impl NodeState for Timeout {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::Used(self.0))
    }

    fn flaw(&self) -> Option<&'static str> {
        (!(0.0..).contains(&self.0)).then_some("has used a time that is negative or not a number")
    }
}

/// The time until a `service` is due. It starts at 0, and so is due at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Service(#[cfg_attr(feature = "serde", serde(with = "crate::save::bits"))] f32);

impl Service {
    #[inline(always)]
    pub fn is_due(&mut self, dt: f32) -> bool {
        self.0 -= dt;
        self.0 <= 0.0
    }

    #[inline(always)]
    pub fn rest(&mut self, seconds: f32) {
        self.0 = seconds;
    }

    /// How long one with a `deviation` rests.
    #[inline]
    pub fn draw<C: Random + ?Sized>(every: f32, deviation: f32, cx: &mut C) -> f32 {
        if deviation == 0.0 {
            every
        } else {
            every + deviation * (2.0 * cx.random() - 1.0)
        }
    }
}

impl NodeState for Service {
    fn reading(&self, _: Moment) -> Option<Reading> {
        Some(Reading::DueIn(self.0))
    }
}
