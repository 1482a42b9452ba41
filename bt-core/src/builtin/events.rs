//! The `event.*` kinds.

use crate::Value;
use crate::host::Events;
use crate::key::WriteAny;
use crate::rules::{Forecast, Moment};

/// The latest event of one name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mailbox {
    #[default]
    Empty,
    /// The event was sent since the last tick began. It starts to age on the next one.
    Sent,
    Since(Moment),
    /// This variant and the next are `Sent` and `Since` for an event that carries a value.
    SentWith(Value),
    SinceWith(Moment, Value),
    /// The event was sent since the last tick began, and the agent has been switched off for this
    /// long since.
    Delayed(Moment, Value),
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
    pub(crate) fn value(&self) -> Value {
        match *self {
            Self::SentWith(value) | Self::SinceWith(_, value) | Self::Delayed(_, value) => value,
            _ => Value::Empty,
        }
    }

    pub(crate) fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::SentWith(value) | Self::SinceWith(_, value) | Self::Delayed(_, value) => {
                Some(value)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn is_held(&self) -> bool {
        !matches!(self, Self::Empty)
    }

    #[inline]
    pub(crate) fn age(&self, now: Moment) -> Option<f64> {
        match *self {
            Self::Delayed(Moment(age), _) => Some(age),
            _ => self.date().map(|then| now.since(then)),
        }
    }

    /// Whether the next tick has an event to date.
    #[inline]
    #[must_use]
    pub fn any_new(mailboxes: &[Self]) -> bool {
        mailboxes.iter().any(Self::is_new)
    }

    #[inline(always)]
    fn is_new(&self) -> bool {
        self.is_held() && self.date().is_none()
    }

    /// Counts time spent switched off toward the age of the events that no tick has seen.
    #[inline]
    pub(crate) fn delay(mailboxes: &mut [Self], seconds: f64) {
        for mailbox in mailboxes.iter_mut().filter(|mailbox| mailbox.is_new()) {
            let age = mailbox.age(Moment::default()).unwrap_or(0.0) + seconds;
            *mailbox = Self::Delayed(Moment(age), mailbox.value());
        }
    }

    /// Dates the events sent since the last tick.
    #[inline]
    pub fn deliver(mailboxes: &mut [Self], now: Moment) {
        for mailbox in mailboxes {
            match *mailbox {
                Self::Sent => *mailbox = Self::Since(now),
                Self::SentWith(value) => *mailbox = Self::SinceWith(now, value),
                Self::Delayed(age, value) => {
                    *mailbox = Self::SinceWith(Moment(now.since(age).max(0.0).min(now.0)), value);
                }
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
    if !mailbox.is_held() {
        return false;
    }
    let age = mailbox.age(now).unwrap_or(0.0);
    let recent = age <= f64::from(within_seconds);
    if consume || !recent {
        *mailbox = Mailbox::Empty;
    }
    recent
}

/// A node that drops the event, whether it is taken or too old, is not quiet.
#[inline]
#[must_use]
pub fn foresee_event(
    now: Moment,
    mailbox: &Mailbox,
    within_seconds: f32,
    consume: bool,
) -> Forecast {
    match mailbox.age(now) {
        None => Forecast::of(false),
        Some(_) if consume => Forecast::BUSY,
        Some(age) => Forecast::of(true).lasting(f64::from(within_seconds) - age),
    }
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
