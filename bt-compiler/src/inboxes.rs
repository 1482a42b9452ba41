//! How much room a tree has for the events of each name.

use std::ops::Range;

use crate::model::{Operation, Tree};

/// The mailboxes for one name, as `bt_core` describes them.
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    /// Where they are among all of the tree's mailboxes.
    pub mailboxes: Range<usize>,
    /// No node accepts an event that is older than this, in seconds.
    pub lifetime: f32,
    /// Whether an `event.take` listens, so that events queue up.
    pub is_taken: bool,
    /// Whether an `event.received` listens.
    pub is_received: bool,
}

/// Returns an inbox for each of [`Tree::events`].
#[must_use]
pub fn inboxes(tree: &Tree) -> Vec<Inbox> {
    let mut inboxes = vec![Inbox::default(); tree.events().len()];
    let mut lengths = vec![1; inboxes.len()];
    for node in tree.nodes() {
        let (event, within_seconds) = match &node.operation {
            Operation::EventReceived {
                event,
                within_seconds,
                ..
            } => {
                inboxes[*event].is_received = true;
                (*event, within_seconds)
            }
            Operation::EventTake {
                event,
                within_seconds,
                queue,
                ..
            } => {
                inboxes[*event].is_taken = true;
                lengths[*event] = lengths[*event].max(queue.known().map_or(1, |&len| len as usize));
                (*event, within_seconds)
            }
            _ => continue,
        };
        let seconds = within_seconds.known().copied().unwrap_or(f32::MAX);
        inboxes[event].lifetime = inboxes[event].lifetime.max(seconds);
    }
    let mut next = 0;
    for (inbox, length) in inboxes.iter_mut().zip(lengths) {
        inbox.mailboxes = next..next + length;
        next += length;
    }
    inboxes
}
