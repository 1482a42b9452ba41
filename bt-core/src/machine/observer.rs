//! Lets bt-explore listen to the ticks that a test makes, and decide their random draws.
//!
//! Without the `explore` feature nothing can observe, and the tests for that are compiled away.

use super::dyn_tree::Sealed;
use crate::Status;
use crate::trace_event::Listener;

/// Generated code tests this first, so that other builds never compile its traced twin.
pub const CAN_OBSERVE: bool = cfg!(feature = "explore");

/// Sees each tick and abort, on one thread, of each tree that can be saved.
pub trait Observer {
    /// Has the tree act once. An abort has no `dt`. The listener is the caller's own.
    fn act(
        &self,
        tree: &mut dyn Observed,
        dt: Option<f32>,
        listener: Option<Listener<'_>>,
    ) -> Status;

    /// Picks one of so many outcomes of a draw.
    fn outcome(&self, count: usize) -> usize;

    /// Picks a time between two others.
    fn seconds(&self, least: f32, most: f32) -> f32;
}

/// A tree with the tick or the abort that it was asked for.
pub trait Observed: Sealed {
    fn act(&mut self, listener: Listener<'_>) -> Status;
}

#[cfg(feature = "explore")]
extern crate std;

#[cfg(feature = "explore")]
std::thread_local! {
    pub static OBSERVER: core::cell::Cell<Option<&'static dyn Observer>> = const { core::cell::Cell::new(None) };
}

#[inline(always)]
#[must_use]
pub fn observer() -> Option<&'static dyn Observer> {
    #[cfg(feature = "explore")]
    return OBSERVER.get();
    #[cfg(not(feature = "explore"))]
    None
}

type Act<'a, T> = &'a mut dyn FnMut(&mut T, Listener<'_>) -> Status;

/// Hands a tick or an abort to the observer.
#[cold]
pub fn observe<T: Sealed>(
    observer: &dyn Observer,
    tree: &mut T,
    dt: Option<f32>,
    listener: Option<Listener<'_>>,
    act: Act<'_, T>,
) -> Status {
    observer.act(&mut Pending { tree, act }, dt, listener)
}

struct Pending<'a, T> {
    tree: &'a mut T,
    act: Act<'a, T>,
}

impl<T: Sealed> Sealed for Pending<'_, T> {
    crate::__forward_tree!(|pending| pending.tree);
}

impl<T: Sealed> Observed for Pending<'_, T> {
    fn act(&mut self, listener: Listener<'_>) -> Status {
        (self.act)(self.tree, listener)
    }
}
