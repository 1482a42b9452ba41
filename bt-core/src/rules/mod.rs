//! The arithmetic and the state of composites and decorators. Their control flow is generated.

mod clock;
mod control;
mod count;
mod forecast;
mod gates;
mod holds;
mod order;
mod pacing;
mod timers;

pub use clock::*;
pub use control::*;
pub use count::*;
pub use forecast::*;
pub use gates::*;
pub use holds::*;
pub use order::*;
pub use pacing::*;
pub use timers::*;

/// A local subtree's argument.
#[inline(always)]
pub fn argument<T: Argument>(value: T) -> T {
    value
}

/// Stands for an argument with an error, in a tree that is never built.
#[must_use]
pub fn invalid<T>() -> T {
    unreachable!()
}

#[diagnostic::on_unimplemented(
    message = "a subtree's argument must be `Copy`, and `{Self}` is not",
    note = "keep the value in a field, which every subtree can reach"
)]
pub trait Argument {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Argument for T {}
