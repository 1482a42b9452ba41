//! What belongs to no one node, and so outlives any patch.

use super::memory::Worth;
use super::run::Run;
use crate::Losses;
use crate::builtin::{Home, Inbox, Mailbox, held_in};
use crate::rules::{Group, Moment};
use crate::ticket::Tickets;

/// Sets those of these that the tree has a use for.
pub fn place_common(run: &mut dyn Run, now: Moment, home: Home, tickets: Tickets) {
    let common = run.shared_mut().0;
    common.clock.into_iter().for_each(|own| *own = now);
    common.home.into_iter().for_each(|own| *own = home);
    common.tickets.into_iter().for_each(|own| *own = tickets);
}

/// Holds an event, or counts it as lost. The clock must be set.
pub fn place_event(run: &mut dyn Run, inbox: Option<Inbox>, held: Mailbox, losses: &mut Losses) {
    let now = run.shared().0.now();
    if !inbox.is_some_and(|inbox| inbox.post(run.shared_mut().0.events, held, now)) {
        losses.events = losses.events.saturating_add(1);
    }
}

/// Sets the deadline that some cooldowns share, or counts it as lost. The clock must be set.
pub fn place_group(run: &mut dyn Run, name: &str, deadline: Group, losses: &mut Losses) {
    match run.group_mut(name) {
        Some(group) => *group = deadline,
        None => Worth::of(&deadline, run).count_in(losses),
    }
}

/// Copies all but the events.
pub fn carry_common(from: &dyn Run, to: &mut dyn Run, losses: &mut Losses) {
    let common = from.shared().0;
    let (home, tickets) = (common.home.copied(), common.tickets.copied());
    place_common(
        to,
        common.now(),
        home.unwrap_or_default(),
        tickets.unwrap_or_default(),
    );
    from.each_group(&mut |name, deadline| place_group(to, name, deadline, losses));
}

pub fn carry_events(from: &dyn Run, to: &mut dyn Run, losses: &mut Losses) {
    for (name, held) in held_events(from) {
        let inbox = to.inbox(name);
        place_event(to, inbox, held, losses);
    }
}

pub fn held_events(run: &dyn Run) -> impl Iterator<Item = (&'static str, Mailbox)> + Clone {
    let (common, inboxes) = run.shared();
    held_in(inboxes, common.events)
}
