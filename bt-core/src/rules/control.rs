//! What the heads of `@if`, `@match`, `@while` and `@for` call.

use core::ops::{Range, RangeInclusive};

#[diagnostic::on_unimplemented(
    message = "what a pattern binds must be `Clone`, and `{Self}` is not",
    label = "the tree keeps a copy of this",
    note = "derive `Clone`, or bind nothing and read the value in a leaf"
)]
pub trait Bindable: Sized {
    #[must_use]
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Bindable for T {
    #[inline(always)]
    fn copy(&self) -> Self {
        self.clone()
    }
}

#[inline(always)]
pub fn bound<T: Bindable>(value: &T) -> T {
    value.copy()
}

#[inline(always)]
pub fn item_at<T: Bindable>(list: &[T], index: u32) -> Option<T> {
    list.get(index as usize).map(T::copy)
}

#[inline(always)]
pub fn has_item_at<T>(list: &[T], index: u32) -> bool {
    (index as usize) < list.len()
}

/// The first number of a range and its last, unless it is empty.
pub type Bounds = Option<(u32, u32)>;

#[diagnostic::on_unimplemented(
    message = "a range in a `@for` is `a..b` or `a..=b` of `u32`, not `{Self}`",
    note = "cast its ends with `as u32`, or go through the list itself"
)]
pub trait Counted {
    fn bounds(self) -> Bounds;
}

impl Counted for Range<u32> {
    #[inline(always)]
    fn bounds(self) -> Bounds {
        (self.start < self.end).then(|| (self.start, self.end - 1))
    }
}

impl Counted for RangeInclusive<u32> {
    #[inline(always)]
    fn bounds(self) -> Bounds {
        (!self.is_empty()).then(|| self.into_inner())
    }
}

#[inline(always)]
pub fn count_on(number: &mut u32) {
    *number = number.saturating_add(1);
}

#[inline(always)]
#[must_use]
pub fn is_last(number: u32, last: u32) -> bool {
    number >= last
}
