//! The `event.*` kinds.

use core::ops::Range;

use crate::Value;
use crate::host::Events;
use crate::key::WriteAny;
use crate::rules::{Forecast, Moment};

/// Room for one event.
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

    #[inline]
    fn is_recent(&self, now: Moment, within_seconds: f32) -> bool {
        self.age(now).unwrap_or(0.0) <= f64::from(within_seconds)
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

/// The mailboxes for the events of one name. They fill from the first, so the oldest is in front.
#[derive(Clone, Copy, Debug)]
pub struct Inbox {
    pub name: &'static str,
    /// These two say where they are among all of the tree's mailboxes.
    pub first: usize,
    pub len: usize,
    /// No node accepts an event that is older than this, in seconds.
    pub lifetime: f32,
    /// Whether an `event.take` listens. Otherwise only the latest event is held.
    pub is_taken: bool,
    /// Whether an `event.received` listens.
    pub is_received: bool,
}

impl Inbox {
    #[inline]
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.len
    }

    /// Holds an event, and returns `false` if the queue is full.
    #[inline]
    pub fn post(&self, all: &mut [Mailbox], event: Mailbox, now: Moment) -> bool {
        let queue = &mut all[self.range()];
        let last = self.len - 1;
        let is_expired = |age| age > f64::from(self.lifetime);
        if !self.is_taken || queue[last].is_held() && queue[0].age(now).is_some_and(is_expired) {
            take_oldest(queue);
        }
        if let Some(free) = queue.iter_mut().find(|mailbox| !mailbox.is_held()) {
            *free = event;
            return true;
        }
        if self.is_received {
            // That kind asks only when the latest event came, and so must not miss this one.
            queue[last] = Mailbox::sent(queue[last].value());
        }
        false
    }
}

/// Returns the events that a tree holds, with their names.
pub fn held_in<'a>(
    inboxes: &'a [Inbox],
    all: &'a [Mailbox],
) -> impl Iterator<Item = (&'static str, Mailbox)> + Clone + 'a {
    inboxes.iter().flat_map(move |inbox| {
        let held = all[inbox.range()]
            .iter()
            .filter(|mailbox| mailbox.is_held());
        held.map(|&event| (inbox.name, event))
    })
}

/// Returns the latest event of a queue, or an empty mailbox.
#[inline(always)]
#[must_use]
pub fn latest_in(queue: &[Mailbox]) -> &Mailbox {
    let later = queue[1..].iter().rfind(|mailbox| mailbox.is_held());
    later.unwrap_or(&queue[0])
}

#[inline]
pub fn take_oldest(queue: &mut [Mailbox]) -> Mailbox {
    let oldest = queue[0];
    queue.copy_within(1.., 0);
    queue[queue.len() - 1] = Mailbox::Empty;
    oldest
}

#[inline]
pub fn event_received(
    now: Moment,
    queue: &mut [Mailbox],
    within_seconds: f32,
    consume: bool,
) -> bool {
    if !queue[0].is_held() {
        return false;
    }
    let recent = latest_in(queue).is_recent(now, within_seconds);
    if consume || !recent {
        queue.fill(Mailbox::Empty);
    }
    recent
}

/// A node that drops the event, whether it is taken or too old, is not quiet.
#[inline]
#[must_use]
pub fn foresee_event(
    now: Moment,
    queue: &[Mailbox],
    within_seconds: f32,
    consume: bool,
) -> Forecast {
    match latest_in(queue).age(now) {
        None => Forecast::of(false),
        Some(_) if consume => Forecast::BUSY,
        Some(age) => Forecast::of(true).lasting(f64::from(within_seconds) - age),
    }
}

#[inline]
pub fn event_take<K: WriteAny>(
    now: Moment,
    queue: &mut [Mailbox],
    key: &mut K,
    within_seconds: f32,
) -> bool {
    while queue[0].is_held() {
        let event = take_oldest(queue);
        if event.is_recent(now, within_seconds) {
            return K::from_value(event.value())
                .map(|value| *key = value)
                .is_ok();
        }
    }
    false
}

#[inline]
pub fn event_send<C: Events + ?Sized>(cx: &mut C, event: &str) -> bool {
    cx.on_tree_event(event);
    true
}
