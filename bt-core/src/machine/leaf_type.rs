//! Carries a leaf's type, by inference, back to the jump that would resume it.

pub use core::marker::PhantomData as LeafType;

use crate::{IntoStatus, Status};

/// A leaf's status as two flags. Unoptimized code branches on those where they are, but would
/// store a `Status` and read it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    succeeds: bool,
    runs: bool,
}

impl Answer {
    pub const SUCCESS: Self = Self::finished(true);
    pub const FAILURE: Self = Self::finished(false);
    pub const RUNNING: Self = Self {
        succeeds: false,
        runs: true,
    };

    #[inline(always)]
    #[must_use]
    pub const fn finished(succeeds: bool) -> Self {
        Self {
            succeeds,
            runs: false,
        }
    }

    #[inline(always)]
    pub(crate) fn of(status: Status) -> Self {
        match status {
            Status::Success => Self::SUCCESS,
            Status::Failure => Self::FAILURE,
            Status::Running => Self::RUNNING,
        }
    }
}

#[inline(always)]
pub fn answer<T: IntoStatus>(value: T, _: LeafType<fn(T) -> T>) -> Answer {
    value.__answer()
}

/// It takes the type twice so that rustc, finding no one argument to blame for a type that is no
/// status, blames the call as it does for [`answer`], and reports the two as one.
#[inline(always)]
#[must_use]
pub fn may_run<T: IntoStatus>(_: LeafType<fn(T) -> T>, _: LeafType<fn(T) -> T>) -> bool {
    T::MAY_RUN
}
