//! Carries a leaf's type, by inference, back to the jump that would resume it.

pub use core::marker::PhantomData as LeafType;

use crate::{IntoStatus, Status};

#[inline(always)]
pub fn answer<T: IntoStatus>(value: T, _: LeafType<fn(T) -> T>) -> Status {
    value.into_status()
}

/// It takes the type twice so that rustc, finding no one argument to blame for a type that is no
/// status, blames the call as it does for [`answer`], and reports the two as one.
#[inline(always)]
#[must_use]
pub fn may_run<T: IntoStatus>(_: LeafType<fn(T) -> T>, _: LeafType<fn(T) -> T>) -> bool {
    T::MAY_RUN
}
