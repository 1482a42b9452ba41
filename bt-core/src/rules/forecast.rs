//! What a tick would do, worked out without one. Times are in seconds.

use crate::{IntoStatus, Status};

pub const FOREVER: f64 = f64::INFINITY;

#[inline(always)]
#[must_use]
pub fn forever_if(is_quiet: bool) -> f64 {
    if is_quiet { FOREVER } else { 0.0 }
}

/// Shortens a quiet time to a limit, and tells whether it is used up. A limit of NaN, such as the
/// time of a `wait` that never ends, is none.
#[inline(always)]
pub fn shorten(quiet: &mut f64, limit: f64) -> bool {
    if limit < *quiet {
        *quiet = limit;
    }
    *quiet <= 0.0
}

/// What a node would answer if it were started, and for how long, with no effect on anything.
#[derive(Clone, Copy)]
pub struct Forecast(Status, f64);

impl Forecast {
    /// It would do something.
    pub const BUSY: Self = Self(Status::Running, 0.0);

    #[inline(always)]
    #[must_use]
    pub fn of(succeeds: bool) -> Self {
        Self(succeeds.into_status(), FOREVER)
    }

    #[inline(always)]
    #[must_use]
    pub fn lasting(self, seconds: f64) -> Self {
        Self(self.0, seconds)
    }

    /// That of a sequence or a selector with these children.
    #[inline(always)]
    #[must_use]
    pub fn in_order(children: impl IntoIterator<Item = Self>, go_on: Status) -> Self {
        let mut whole = Self(go_on, FOREVER);
        for child in children {
            whole = Self(child.0, whole.1.min(child.1));
            if child.0 != go_on {
                break;
            }
        }
        whole
    }

    #[inline(always)]
    #[must_use]
    pub fn answering(self, on_success: Status, on_failure: Status) -> Self {
        match self.0 {
            Status::Success => Self(on_success, self.1),
            Status::Failure => Self(on_failure, self.1),
            Status::Running => self,
        }
    }

    /// For how long a reactive node would pass over it.
    #[inline(always)]
    #[must_use]
    pub fn passes_for(self, go_on: Status) -> f64 {
        if self.0 == go_on { self.1 } else { 0.0 }
    }
}
