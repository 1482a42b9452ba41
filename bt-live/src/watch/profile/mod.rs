//! What each node of a tree does, in numbers.

pub(crate) mod observed;
mod oscillation;
pub(crate) mod outline;
mod tally;

use bt_core::__private::Listener;
use bt_core::{Status, Trace};

use observed::{Observed, Observer, stand_for_its_tree};
pub use oscillation::Oscillation;
pub use tally::{NodeProfile, Profile};

/// A tree that counts what each of its nodes does. It stands wherever the tree does, and derefs to it.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::Profiled;
///
/// behavior_tree! {
///     struct Sleeper;
///
///     fn tick(&mut self, cx: &mut (), dt: f32) {
///         wait(2.0)
///     }
/// }
///
/// let mut sleeper = Profiled::new(Sleeper::new());
/// for _ in 0..8 {
///     sleeper.tick(&mut (), 0.5);
/// }
/// assert_eq!(sleeper.profile().nodes()[0].successes, 2);
/// assert_eq!(sleeper.profile().oscillations(), []);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profiled<T>(Observed<T, Profile>);

impl<T> Profiled<T> {
    /// Counts from the next tick on.
    pub fn new(tree: T) -> Self {
        Self(Observed::new(tree))
    }

    /// The counts so far.
    pub fn profile(&self) -> &Profile {
        &self.0.observer
    }
}

stand_for_its_tree!(Profiled);

impl Observer for Profile {
    fn observe<T: Trace<C>, C: ?Sized>(
        &mut self,
        tree: &mut T,
        cx: &mut C,
        dt: Option<f32>,
        listener: Option<Listener<'_>>,
    ) -> Status {
        self.trace(tree, cx, dt, &[], listener)
    }
}
