//! The `event.*` kinds.

use crate::Value;
use crate::description::Fact;
use crate::host::Events;
use crate::key::WriteAny;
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
    /// The same two for an event that carries a value.
    SentWith(Value),
    SinceWith(Moment, Value),
}

impl Mailbox {
    #[must_use]
    pub fn sent(value: Value) -> Self {
        match value {
            Value::Empty => Self::Sent,
            _ => Self::SentWith(value),
        }
    }

    /// When its event was delivered, if it has been.
    #[inline(always)]
    pub(crate) fn date(&self) -> Option<Moment> {
        match *self {
            Self::Since(then) | Self::SinceWith(then, _) => Some(then),
            _ => None,
        }
    }

    #[inline]
    fn value(&self) -> Value {
        match *self {
            Self::SentWith(value) | Self::SinceWith(_, value) => value,
            _ => Value::Empty,
        }
    }

    /// Its event as a fact, if it holds one.
    #[must_use]
    pub fn fact(&self, name: &'static str, now: Moment) -> Option<Fact> {
        let age = self.date().map(|then| now.since(then));
        (*self != Self::Empty).then(|| Fact::Event(name, age, self.value()))
    }

    /// Dates the events sent since the last tick.
    #[inline]
    pub fn deliver(mailboxes: &mut [Self], now: Moment) {
        for mailbox in mailboxes {
            match *mailbox {
                Self::Sent => *mailbox = Self::Since(now),
                Self::SentWith(value) => *mailbox = Self::SinceWith(now, value),
                _ => {}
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
    if matches!(mailbox, Mailbox::Empty) {
        return false;
    }
    let age = mailbox.date().map_or(0.0, |then| now.since(then));
    let recent = age <= f64::from(within_seconds);
    if consume || !recent {
        *mailbox = Mailbox::Empty;
    }
    recent
}

#[inline]
pub fn event_take<K: WriteAny>(
    now: Moment,
    mailbox: &mut Mailbox,
    key: &mut K,
    within_seconds: f32,
) -> bool {
    let value = mailbox.value();
    event_received(now, mailbox, within_seconds, true)
        && K::from_value(value).map(|value| *key = value).is_ok()
}

#[inline]
pub fn event_send<C: Events + ?Sized>(cx: &mut C, event: &str) -> bool {
    cx.on_tree_event(event);
    true
}
