//! What a node answers.

use crate::machine::Answer;

/// What a node answers when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Clone, Debug, PartialEq)
)]
pub enum Status {
    /// The node has finished, and it worked.
    Success,
    /// The node has finished, and it did not work.
    Failure,
    /// The node needs another tick.
    Running,
}

/// A value that a leaf may have.
///
/// | Value | Status |
/// |---|---|
/// | `true`, `()` | Success |
/// | `false`, `None`, `Err(_)` | Failure |
/// | `Some(value)`, `Ok(value)` | That of `value` |
///
/// ```
/// use bt_core::{IntoStatus, Status};
///
/// assert_eq!(true.into_status(), Status::Success);
/// assert_eq!(Some(Status::Running).into_status(), Status::Running);
/// assert_eq!(Err::<(), _>("jammed").into_status(), Status::Failure);
/// ```
#[diagnostic::on_unimplemented(
    message = "a leaf cannot answer with `{Self}`",
    label = "this is neither a success nor a failure",
    note = "a leaf gives `bool`, `()`, `Status`, or an `Option` or `Result` of those",
    note = "to ignore a value write `{{ value; }}`, and to run a task write `task(value)`"
)]
pub trait IntoStatus {
    /// Generated code does not look for a running leaf where there can be none.
    #[doc(hidden)]
    const MAY_RUN: bool = true;

    /// The leaf's answer.
    fn into_status(self) -> Status;

    #[doc(hidden)]
    #[inline(always)]
    fn __answer(self) -> Answer
    where
        Self: Sized,
    {
        Answer::of(self.into_status())
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for Status {
    #[inline(always)]
    fn into_status(self) -> Status {
        self
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for bool {
    const MAY_RUN: bool = false;

    #[inline(always)]
    fn into_status(self) -> Status {
        if self {
            Status::Success
        } else {
            Status::Failure
        }
    }

    #[inline(always)]
    fn __answer(self) -> Answer {
        Answer::finished(self)
    }
}

#[diagnostic::do_not_recommend]
impl IntoStatus for () {
    const MAY_RUN: bool = false;

    #[inline(always)]
    fn into_status(self) -> Status {
        Status::Success
    }

    #[inline(always)]
    fn __answer(self) -> Answer {
        Answer::finished(true)
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus> IntoStatus for Option<T> {
    const MAY_RUN: bool = T::MAY_RUN;

    #[inline]
    fn into_status(self) -> Status {
        self.map_or(Status::Failure, T::into_status)
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus, E> IntoStatus for Result<T, E> {
    const MAY_RUN: bool = T::MAY_RUN;

    #[inline]
    fn into_status(self) -> Status {
        self.map_or(Status::Failure, T::into_status)
    }
}

/// Makes `todo!()` a leaf.
#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl IntoStatus for Returned<fn() -> !> {
    fn into_status(self) -> Status {
        self
    }
}

/// Stable Rust can name `!` only as a return type. Getting at it through a trait of our own, and
/// not `FnOnce`, would make the impl above conflict with every impl in another crate.
#[expect(
    type_alias_bounds,
    reason = "the bound only says whose `Output` is meant"
)]
type Returned<F: FnOnce()> = F::Output;

/// What `?` takes inside a node.
#[diagnostic::on_unimplemented(
    message = "`?` in a node takes an `Option` or a `Result`, not `{Self}`",
    label = "this cannot fail"
)]
#[doc(hidden)]
pub trait Question<T> {
    fn answer(self) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T> Question<T> for Option<T> {
    #[inline(always)]
    fn answer(self) -> Option<T> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Question<T> for Result<T, E> {
    #[inline(always)]
    fn answer(self) -> Option<T> {
        self.ok()
    }
}
