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

/// A forecast says what a node would answer if it were started, and for how long, with no effect on
/// anything.
#[derive(Clone, Copy)]
pub struct Forecast {
    status: Status,
    seconds: f64,
}

impl Forecast {
    /// This is the forecast of a node that would do something.
    pub const BUSY: Self = Self {
        status: Status::Running,
        seconds: 0.0,
    };

    #[inline(always)]
    #[must_use]
    pub fn of(succeeds: bool) -> Self {
        Self {
            status: succeeds.into_status(),
            seconds: FOREVER,
        }
    }

    #[inline(always)]
    #[must_use]
    pub fn lasting(self, seconds: f64) -> Self {
        Self {
            status: self.status,
            seconds,
        }
    }

    /// Returns the forecast of a sequence or a selector with these children.
    #[inline(always)]
    #[must_use]
    pub fn in_order(children: impl IntoIterator<Item = Self>, go_on: Status) -> Self {
        let mut whole = Self {
            status: go_on,
            seconds: FOREVER,
        };
        for child in children {
            whole = Self {
                status: child.status,
                seconds: whole.seconds.min(child.seconds),
            };
            if child.status != go_on {
                break;
            }
        }
        whole
    }

    #[inline(always)]
    #[must_use]
    pub fn answering(self, on_success: Status, on_failure: Status) -> Self {
        match self.status {
            Status::Success => Self {
                status: on_success,
                seconds: self.seconds,
            },
            Status::Failure => Self {
                status: on_failure,
                seconds: self.seconds,
            },
            Status::Running => self,
        }
    }

    /// Returns for how long a reactive node would pass over this child.
    #[inline(always)]
    #[must_use]
    pub fn passes_for(self, go_on: Status) -> f64 {
        if self.status == go_on {
            self.seconds
        } else {
            0.0
        }
    }
}
