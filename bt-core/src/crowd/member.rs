//! One agent's tree, and how far that is behind the crowd's clock.

use crate::rules::{LONGEST_STEP, clock_time, elapsed};
use crate::{Quiet, Status};

/// A frame's times are measured by the crowd's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub dt: f32,
    pub before: f64,
    pub now: f64,
}

impl Frame {
    pub fn after(before: f64, dt: f32) -> Self {
        let now = before + clock_time(elapsed(dt));
        Self { dt, before, now }
    }

    /// Whoever wakes at or before this is due. The longest steps count in full for a timer, though not
    /// for the clock.
    pub fn due(self) -> f64 {
        if self.dt >= LONGEST_STEP {
            f64::INFINITY
        } else {
            self.now
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lag {
    None,
    /// The agent's tree has yet to be told of the time that it has slept.
    Asleep,
    /// The agent has been passed over. Its clock has moved on, and its next `dt` makes up for the
    /// rest.
    Late,
}

#[derive(Clone, Debug)]
pub(super) struct Member<T> {
    pub tree: Option<T>,
    pub generation: u32,
    pub lag: Lag,
    /// The time that its tree has come to, if it lags.
    pub since: f64,
    /// When it wakes, if it is asleep.
    pub until: f64,
}

impl<T> Member<T> {
    pub const VACANT: Self = Self {
        tree: None,
        generation: 0,
        lag: Lag::None,
        since: 0.0,
        until: 0.0,
    };
}

impl<T: Quiet> Member<T> {
    /// Gives it its turn, and tells whether it has then fallen asleep.
    #[inline(always)]
    pub fn tick(&mut self, frame: Frame, tick: impl FnOnce(&mut T, f32) -> Option<Status>) -> bool {
        let Some(tree) = &mut self.tree else {
            return false;
        };
        let mut dt = frame.dt;
        if self.lag != Lag::None {
            match core::mem::replace(&mut self.lag, Lag::None) {
                Lag::Asleep => tree.sleep(frame.before - self.since),
                _ => dt = make_up(tree, self.since, frame),
            }
        }
        let status = tick(tree, dt);
        tree.__set_frame(None);
        if status != Some(Status::Running) && !tree.__rests_when_done() {
            return false;
        }
        let quiet = tree.quiet_for();
        if quiet > 0.0 {
            (self.lag, self.since, self.until) = (Lag::Asleep, frame.now, frame.now + quiet);
        }
        quiet > 0.0
    }

    /// Tells a sleeper of the time that it has slept so far.
    #[inline]
    pub fn catch_up(&mut self, now: f64) {
        if let (Some(tree), Lag::Asleep) = (&mut self.tree, self.lag) {
            tree.sleep(now - self.since);
            self.since = now;
        }
    }

    #[inline]
    pub fn wake(&mut self, now: f64) {
        if self.lag == Lag::Asleep {
            self.catch_up(now);
            self.lag = Lag::None;
        }
    }

    /// Notes that it is due, and misses this frame.
    pub fn pass_over(&mut self, frame: Frame) {
        if self.lag != Lag::Late {
            self.catch_up(frame.before);
            (self.lag, self.since) = (Lag::Late, frame.before);
        }
        if let Some(tree) = &mut self.tree {
            tree.__wait(frame.now - frame.before);
        }
    }
}

/// Prepares the tick of an agent that was passed over, and returns its `dt`.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "`dt` is an `f32`")]
fn make_up(tree: &mut impl Quiet, since: f64, frame: Frame) -> f32 {
    let dt = (frame.now - since) as f32;
    // The tick will add all of `dt`, of which only this frame is new to the clock.
    tree.__wait(frame.now - frame.before - clock_time(dt));
    tree.__set_frame(Some(elapsed(frame.dt)));
    dt
}
