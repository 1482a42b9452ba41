//! The decorators that, once their child has finished, answer in its place for a while.

use super::clock::Moment;
use super::forecast::{Forecast, forever_if};
use crate::machine::{NodeState, Packed, Reading, StateSort};
use crate::{IntoStatus, Status};

/// A `cooldown` keeps the moment when it is ready again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Cooldown(Moment);

impl Cooldown {
    #[inline(always)]
    #[must_use]
    pub fn is_closed(self, now: Moment) -> bool {
        now.is_before(self.0)
    }

    /// Forecasts failure for as long as the cooldown stays closed.
    #[inline(always)]
    #[must_use]
    pub fn foresee(self, now: Moment) -> Forecast {
        Forecast::of(false).lasting(self.0.since(now))
    }

    /// Closes the cooldown for `seconds`, unless it is closed for longer already.
    #[inline(always)]
    pub fn close(&mut self, now: Moment, seconds: f32) {
        if self.0.is_before(now.plus(seconds)) {
            self.0 = now.plus(seconds);
        }
    }
}

/// A cooldown that several nodes share.
pub type Group = Cooldown;

impl NodeState for Cooldown {
    fn pack(&self) -> Packed {
        [self.0.0.to_bits(), 0]
    }

    fn unpack(&mut self, [deadline, _]: Packed) {
        self.0 = Moment(f64::from_bits(deadline));
    }

    fn sort(&self) -> StateSort {
        StateSort::Deadline
    }

    fn reading(&self, now: Moment) -> Option<Reading> {
        (self.is_closed(now)).then(|| Reading::ReadyIn(self.0.since(now)))
    }
}

/// A `throttle` keeps whether its child last succeeded, and until when that result stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(from = "(bool, Cooldown)")
)]
pub struct Throttle {
    succeeded: bool,
    cooldown: Cooldown,
}

#[cfg(feature = "serde")]
impl From<(bool, Cooldown)> for Throttle {
    fn from((succeeded, cooldown): (bool, Cooldown)) -> Self {
        Self {
            succeeded,
            cooldown,
        }
    }
}

impl Throttle {
    #[inline(always)]
    #[must_use]
    pub fn is_closed(self, now: Moment) -> bool {
        self.cooldown.is_closed(now)
    }

    #[inline(always)]
    #[must_use]
    pub fn has_succeeded(self) -> bool {
        self.succeeded
    }

    #[inline(always)]
    #[must_use]
    pub fn foresee(self, now: Moment) -> Forecast {
        let Cooldown(until) = self.cooldown;
        Forecast::of(self.succeeded).lasting(until.since(now))
    }

    #[inline(always)]
    pub fn close(&mut self, result: Status, now: Moment, seconds: f32) {
        self.succeeded = matches!(result, Status::Success);
        self.cooldown = Cooldown(now.plus(seconds));
    }
}

impl NodeState for Throttle {
    fn pack(&self) -> Packed {
        [self.cooldown.pack()[0], self.succeeded.into()]
    }

    fn unpack(&mut self, packed: Packed) {
        self.cooldown.unpack(packed);
        self.succeeded = packed[1] != 0;
    }

    fn sort(&self) -> StateSort {
        StateSort::Deadline
    }

    fn reading(&self, now: Moment) -> Option<Reading> {
        let Cooldown(until) = self.cooldown;
        let reading = Reading::Remembers(self.succeeded.into_status(), Some(until.since(now)));
        self.is_closed(now).then_some(reading)
    }
}

/// A `once` remembers its child's result, which is `Running` until there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Once(Status);

impl Default for Once {
    fn default() -> Self {
        Self(Status::Running)
    }
}

impl Once {
    #[inline(always)]
    #[must_use]
    pub fn is_closed(self) -> bool {
        !matches!(self.0, Status::Running)
    }

    #[inline(always)]
    #[must_use]
    pub fn has_succeeded(self) -> bool {
        matches!(self.0, Status::Success)
    }

    #[inline(always)]
    #[must_use]
    pub fn foresee(self) -> Forecast {
        Forecast::of(self.has_succeeded()).lasting(forever_if(self.is_closed()))
    }

    #[inline(always)]
    pub fn close(&mut self, result: Status) {
        self.0 = result;
    }
}

impl NodeState for Once {
    fn pack(&self) -> Packed {
        [self.is_closed().into(), self.has_succeeded().into()]
    }

    fn unpack(&mut self, [is_closed, has_succeeded]: Packed) {
        self.0 = if is_closed == 0 {
            Status::Running
        } else {
            (has_succeeded != 0).into_status()
        };
    }

    fn sort(&self) -> StateSort {
        StateSort::Result
    }

    fn reading(&self, _: Moment) -> Option<Reading> {
        self.is_closed().then_some(Reading::Remembers(self.0, None))
    }

    fn flaw(&self) -> Option<&'static str> {
        self.is_closed().then_some("runs although it has a result")
    }
}
