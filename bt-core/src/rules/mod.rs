//! The arithmetic of composites and decorators. Their control flow is generated.

mod order;
mod time;

pub use order::*;
pub use time::*;

use crate::Status;

/// Counts one more run for `repeat` or `retry`, and tells whether it was the last.
#[inline(always)]
pub fn count_run(times: u32, count: &mut u32) -> bool {
    *count = count.saturating_add(1);
    times != 0 && *count >= times
}

/// The result that a `once` remembers. It is `Running` until there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Once(pub Status);

impl Default for Once {
    fn default() -> Self {
        Self(Status::Running)
    }
}

/// A local subtree's argument.
#[inline(always)]
pub fn argument<T: Argument>(value: T) -> T {
    value
}

#[diagnostic::on_unimplemented(
    message = "a subtree's argument must be `Copy`, and `{Self}` is not",
    note = "keep the value in a field, which every subtree can reach"
)]
pub trait Argument {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Argument for T {}
