//! Work that the game finishes in its own time.

use crate::Status;
use crate::machine::{NodeState, StateSort};
use crate::rules::forever_if;

/// Stands for one run of one `latent` node of one agent. Hand it to
/// [`Tree::complete`](crate::Tree::complete) when the work is done.
///
/// No two tickets issued in a process are alike, so one that outlives its run is refused, even
/// after the tree has been reset or replaced. A run that is saved or cloned keeps its ticket. The
/// number has no effect on what a tree does.
///
/// ```
/// use bt_core::{Ticket, prelude::*};
///
/// behavior_tree! {
///     struct Caster;
///
///     fn tick(&mut self, casts: &mut Vec<Ticket>, dt: f32) {
///         latent(|ticket| casts.push(ticket))
///     }
/// }
///
/// let (mut caster, mut casts) = (Caster::new(), Vec::new());
/// assert_eq!(caster.tick(&mut casts, 0.1), Status::Running);
/// assert!(caster.complete(casts[0], true));
/// assert!(!caster.complete(casts[0], false), "a ticket counts once");
/// assert_eq!(caster.tick(&mut casts, 0.1), Status::Success);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Ticket(u64);

/// The greatest number issued or loaded. A counter in each tree would repeat itself after loading
/// an older save, and in each run of a nested tree.
#[cfg(target_has_atomic = "64")]
static LATEST: core::sync::atomic::AtomicU64 = core::sync::atomic::AtomicU64::new(0);

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Ticket {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u64::deserialize(deserializer)?;
        // Only a damaged save holds a greater one. Counting on from there could wrap around, and
        // refusing it would refuse the good saves made after loading one just below the limit.
        #[cfg(target_has_atomic = "64")]
        if number <= u64::MAX / 2 {
            LATEST.fetch_max(number, core::sync::atomic::Ordering::Relaxed);
        }
        Ok(Self(number))
    }
}

/// This is the state of a running `latent` node.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::Latent", into = "saved::Latent")
)]
#[doc(hidden)]
pub struct Latent {
    ticket: Ticket,
    status: Status,
}

/// The output omits the ticket's number, which would make equal runs read differently.
impl core::fmt::Debug for Latent {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("Latent").field(&self.status).finish()
    }
}

impl NodeState for Latent {
    fn sort(&self) -> StateSort {
        StateSort::Run
    }
}

#[doc(hidden)]
impl Latent {
    #[cfg(target_has_atomic = "64")]
    #[must_use]
    pub fn begin() -> Self {
        let latest = LATEST.fetch_add(1, core::sync::atomic::Ordering::Relaxed);
        Self {
            ticket: Ticket(latest + 1),
            status: Status::Running,
        }
    }

    #[inline]
    #[must_use]
    pub fn ticket(self) -> Ticket {
        self.ticket
    }

    #[inline]
    #[must_use]
    pub fn status(self) -> Status {
        self.status
    }

    /// Returns the ticket, unless it has been handed in.
    #[inline]
    #[must_use]
    pub fn outstanding(self) -> Option<Ticket> {
        (self.status == Status::Running).then_some(self.ticket)
    }

    #[inline]
    #[must_use]
    pub fn quiet_for(&self) -> f64 {
        forever_if(self.outstanding().is_some())
    }

    /// Accepts the node's own ticket, and only once.
    pub fn complete(&mut self, ticket: Option<(Ticket, bool)>) -> bool {
        let own = ticket.filter(|(ticket, _)| self.outstanding() == Some(*ticket));
        own.map(|(_, success)| self.status = crate::IntoStatus::into_status(success))
            .is_some()
    }
}

/// Saves hold a `Latent` as a tuple struct, whose name RON may write.
#[cfg(feature = "serde")]
mod saved {
    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) struct Latent(super::Ticket, super::Status);

    impl From<super::Latent> for Latent {
        fn from(super::Latent { ticket, status }: super::Latent) -> Self {
            Self(ticket, status)
        }
    }

    impl From<Latent> for super::Latent {
        fn from(Latent(ticket, status): Latent) -> Self {
            Self { ticket, status }
        }
    }
}
