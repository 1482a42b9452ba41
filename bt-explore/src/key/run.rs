//! Lists a tree's running state with times counted from now, and tokens in the order they appear.

use std::cell::RefCell;

use bt_core::__private::{
    Canonical, Common, Identity, Mailbox, Moment, NodeState, Packed, Reading, Run, RunPart,
    StateSort, each_entry, each_memory,
};
use bt_core::host::MoveToken;
use bt_core::{Ticket, Value};

thread_local! {
    static TICKETS: RefCell<Vec<Ticket>> = RefCell::default();
    static MOVES: RefCell<Vec<MoveToken>> = RefCell::default();
}

pub(super) fn forget_tokens() {
    TICKETS.with_borrow_mut(Vec::clear);
    MOVES.with_borrow_mut(Vec::clear);
}

fn number_of<K: PartialEq>(seen: &mut Vec<K>, token: K) -> usize {
    let known = seen.iter().position(|other| *other == token);
    known.unwrap_or_else(|| {
        seen.push(token);
        seen.len() - 1
    })
}

/// What an item of the list is about.
#[derive(Clone, Copy)]
enum Topic {
    Event,
    Group,
    Memory,
    Entry,
}

type Write<'a> = &'a mut dyn FnMut(RunPart);

fn write_item(write: Write<'_>, topic: Topic, subject: usize, numbers: Packed) {
    let len = numbers.iter().rposition(|&number| number != 0);
    let len = len.map_or(0, |last| last + 1);
    write(RunPart::Number(
        (subject as u64) << 8 | (len as u64) << 4 | topic as u64,
    ));
    for &number in &numbers[..len] {
        write(RunPart::Number(number));
    }
}

pub(super) struct Canon;

impl Canonical for Canon {
    fn list(&self, run: &dyn Run, identity: Identity<'_>, write: Write<'_>) {
        // The keys are for finding a node again after a patch, which takes time.
        let identity = Identity {
            keys: &[],
            ..identity
        };
        let (common, inboxes) = run.shared();
        let now = common.now();
        // bt-core writes the home. The count of tickets only makes their numbers.
        let Common {
            clock: _,
            home: _,
            tickets: _,
            groups: _,
            events,
        } = common;

        let queues = inboxes
            .iter()
            .flat_map(|inbox| inbox.range().map(move |index| (inbox, index)));
        for (inbox, index) in queues {
            let (is_new, age, value) = match events[index] {
                Mailbox::Empty => continue,
                Mailbox::Sent => (true, 0.0, Value::Empty),
                Mailbox::SentWith(value) => (true, 0.0, value),
                Mailbox::Delayed(age, value) => (true, age.since(Moment::default()), value),
                Mailbox::Since(then) => (false, now.since(then), Value::Empty),
                Mailbox::SinceWith(then, value) => (false, now.since(then), value),
            };
            // An event that nobody takes would otherwise age through endlessly many states.
            if age <= inbox.lifetime.into() {
                write_item(
                    write,
                    Topic::Event,
                    inbox.first,
                    [age.to_bits(), is_new.into()],
                );
                write(RunPart::Value(value));
            }
        }

        // An interpreted tree lists its groups in the order of their first use.
        let mut groups = Vec::new();
        run.each_group(&mut |name, group| groups.extend(time_left(&group, now).zip(Some(name))));
        groups.sort_unstable();
        for (left, name) in groups {
            write_item(write, Topic::Group, 0, left);
            write(RunPart::Name(name));
        }

        let deadline =
            |node| (run.node_state(node)).filter(|own| own.sort() == StateSort::Deadline);
        each_memory(run, identity, &mut |memory| {
            let state = deadline(memory.node).map_or(Some(memory.state), |own| time_left(own, now));
            if let Some(state) = state {
                write_item(write, Topic::Memory, memory.node, state);
            }
        });
        each_entry(run, identity, &mut |entry| {
            let is_listed = entry.state != Packed::default() && deadline(entry.node).is_some();
            let state = if is_listed { [0; 2] } else { entry.state };
            let subject = entry.node << 8 | entry.standing as usize;
            write_item(write, Topic::Entry, subject, state);
            let value_type = identity.traits[entry.node].value_type;
            if entry.standing.has_value() && identity.holder(value_type).is_some() {
                write(RunPart::ValueOf(entry.node));
            }
        });
    }

    fn ticket(&self, ticket: Ticket) -> u64 {
        TICKETS.with_borrow_mut(|seen| number_of(seen, ticket)) as u64
    }

    fn move_token(&self, token: MoveToken) -> u32 {
        // A move that a pause has halted holds this in place of a token.
        if token.0 == u32::MAX {
            return token.0;
        }
        let number = MOVES.with_borrow_mut(|seen| number_of(seen, token));
        number.try_into().unwrap_or(u32::MAX)
    }
}

/// A cooldown or a throttle with its deadline counted from now, unless that has passed.
fn time_left(state: &dyn NodeState, now: Moment) -> Option<Packed> {
    let [deadline, rest] = state.pack();
    Some(match state.reading(now)? {
        Reading::ReadyIn(left) | Reading::Remembers(_, Some(left)) => [left.to_bits(), rest],
        _ => [deadline, rest],
    })
}
