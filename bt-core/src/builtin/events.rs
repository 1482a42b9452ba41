//! The `event.*` kinds.

use crate::description::Fact;
use crate::host::Events;
use crate::rules::Moment;

/// The latest event of one name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mailbox {
    #[default]
    Empty,
    /// Sent since the last tick began. It starts to age on the next one.
    Sent,
    Since(Moment),
}

impl Mailbox {
    /// Its event as a fact, if it holds one.
    #[must_use]
    pub fn fact(self, name: &'static str, now: Moment) -> Option<Fact> {
        match self {
            Self::Empty => None,
            Self::Sent => Some(Fact::Event(name, None)),
            Self::Since(then) => Some(Fact::Event(name, Some(now.since(then)))),
        }
    }

    /// Dates the events sent since the last tick.
    #[inline]
    pub fn deliver(mailboxes: &mut [Self], now: Moment) {
        for mailbox in mailboxes {
            if let Self::Sent = mailbox {
                *mailbox = Self::Since(now);
            }
        }
    }
}

#[inline]
pub fn event_received(
    now: Moment,
    mailbox: &mut Mailbox,
    within_seconds: f32,
    consume: bool,
) -> bool {
    let age = match *mailbox {
        Mailbox::Empty => return false,
        Mailbox::Sent => 0.0,
        Mailbox::Since(then) => now.since(then),
    };
    let recent = age <= f64::from(within_seconds);
    if consume || !recent {
        *mailbox = Mailbox::Empty;
    }
    recent
}

#[inline]
pub fn event_send<C: Events + ?Sized>(cx: &mut C, event: &str) -> bool {
    cx.on_tree_event(event);
    true
}
