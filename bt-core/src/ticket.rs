//! Work that the game finishes in its own time.

use crate::machine::{NodeState, StateSort};
use crate::rules::forever_if;
use crate::{ObjectId, Status};

/// Stands for one run of one `latent` node of one agent. Hand it to
/// [`Tree::complete`](crate::Tree::complete) when the work is done.
///
/// No two tickets issued in a process are equal, so one that outlives its run is refused, even
/// after the tree has been reset or replaced. A run that is saved or cloned keeps its ticket.
///
/// A save holds only the ticket's number, which is the same whenever the same frames are run. It
/// comes from a count that the agent keeps, and from [`Body::id`](crate::host::Body::id) if the
/// context has one. So a loaded ticket equals any with its number, and without `Body`, two agents
/// that have had as many tickets can have the same one.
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
#[derive(Clone, Copy, Debug, Eq)]
#[cfg_attr(
    all(feature = "serde", not(feature = "explore")),
    derive(serde::Serialize)
)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(transparent))]
pub struct Ticket {
    pub(crate) number: u64,
    /// This tells apart the tickets of one process that have the same number. A loaded one has 0.
    #[cfg_attr(feature = "serde", serde(skip))]
    nonce: u32,
}

impl PartialEq for Ticket {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_loaded = self.nonce == 0 || other.nonce == 0;
        self.number == other.number && (is_loaded || self.nonce == other.nonce)
    }
}

impl core::hash::Hash for Ticket {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

/// Counts all the tickets of this process.
#[cfg(target_has_atomic = "64")]
fn next_in_process() -> u64 {
    use core::sync::atomic::{AtomicU64, Ordering};

    static ISSUED: AtomicU64 = AtomicU64::new(0);
    ISSUED.fetch_add(1, Ordering::Relaxed)
}

/// The count that a tree which is saved numbers its tickets by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[doc(hidden)]
pub struct Tickets(u32);

impl Tickets {
    /// The result has 48 bits, since JavaScript would round a longer number.
    #[inline]
    fn next(&mut self, salt: u64) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0 = self.0.wrapping_add(1);
        let mixed = (salt.wrapping_mul(ODD) ^ u64::from(self.0)).wrapping_mul(ODD);
        (mixed ^ (mixed >> 32)).wrapping_mul(ODD) >> 16
    }

    /// Starts the count of a nested tree, which would otherwise be the same in each of its runs.
    #[inline]
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "32 bits are left")]
    pub fn fork(&mut self) -> Self {
        Self((self.next(0) >> 16) as u32)
    }
}

/// This is the state of a running `latent` node. A `Ticket` in it would waste eight bytes.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::Latent", into = "saved::Latent")
)]
#[doc(hidden)]
pub struct Latent {
    number: u64,
    nonce: u32,
    status: Status,
}

/// Agents that would give the same save are equal.
impl PartialEq for Latent {
    fn eq(&self, other: &Self) -> bool {
        (self.number, self.status) == (other.number, other.status)
    }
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
    /// Begins a run in a tree that is never saved. Its number is above any counted one.
    #[cfg(target_has_atomic = "64")]
    #[must_use]
    pub fn begin() -> Self {
        Self {
            number: (1 << 48) + next_in_process(),
            nonce: 0,
            status: Status::Running,
        }
    }

    #[cfg(target_has_atomic = "64")]
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "the remainder fits")]
    pub fn begin_counted([tickets]: &mut [Tickets; 1], agent: Option<ObjectId>) -> Self {
        Self {
            number: tickets.next(agent.map_or(0, |agent| !agent.0)),
            nonce: (next_in_process() % u64::from(u32::MAX)) as u32 + 1,
            status: Status::Running,
        }
    }

    #[inline]
    #[must_use]
    pub fn ticket(self) -> Ticket {
        Ticket {
            number: self.number,
            nonce: self.nonce,
        }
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
        (self.status == Status::Running).then_some(self.ticket())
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
        fn from(latent: super::Latent) -> Self {
            Self(latent.ticket(), latent.status)
        }
    }

    impl From<Latent> for super::Latent {
        fn from(Latent(super::Ticket { number, nonce }, status): Latent) -> Self {
            Self {
                number,
                nonce,
                status,
            }
        }
    }
}
