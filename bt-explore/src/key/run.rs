//! Lists a tree's running state with times counted from now, and tokens in the order they appear.

use std::cell::RefCell;
use std::ptr;

use bt_core::__private::{
    Canonical, Common, Identity, Mailbox, Moment, NodeState, Packed, Reading, Run, RunPart,
    StateSort, each_entry, each_memory,
};
use bt_core::host::MoveToken;
use bt_core::{NodeInfo, Ticket, Value};

/// This is the default of `within_seconds`.
const EVENT_SECONDS: f32 = 1.0;

thread_local! {
    static TICKETS: RefCell<Vec<Ticket>> = RefCell::default();
    static MOVES: RefCell<Vec<MoveToken>> = RefCell::default();
    /// Each has a tree's nodes, an event, and its lifetime.
    static LIFETIMES: RefCell<Vec<(&'static [NodeInfo], &'static str, f64)>> = RefCell::default();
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
        let (common, names) = run.shared();
        let now = common.now();
        // bt-core writes the home. The count of tickets only makes their numbers.
        let Common {
            clock: _,
            home: _,
            tickets: _,
            groups: _,
            events,
        } = common;

        for (index, (mailbox, name)) in events.iter().zip(names).enumerate() {
            let (is_new, age, value) = match *mailbox {
                Mailbox::Empty => continue,
                Mailbox::Sent => (true, 0.0, Value::Empty),
                Mailbox::SentWith(value) => (true, 0.0, value),
                Mailbox::Delayed(age, value) => (true, age.since(Moment::default()), value),
                Mailbox::Since(then) => (false, now.since(then), Value::Empty),
                Mailbox::SinceWith(then, value) => (false, now.since(then), value),
            };
            if age <= lifetime(run.rows(), names, name) {
                write_item(write, Topic::Event, index, [age.to_bits(), is_new.into()]);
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

/// The age after which no node takes an event. One that nobody asks for would otherwise age through
/// endlessly many states.
fn lifetime(nodes: &'static [NodeInfo], events: &[&str], event: &'static str) -> f64 {
    LIFETIMES.with_borrow_mut(|known| {
        let mut entries = known.iter();
        let found = entries.find(|entry| ptr::eq(entry.0, nodes) && entry.1 == event);
        if let Some(entry) = found {
            return entry.2;
        }
        let limits = nodes
            .iter()
            .filter_map(|node| age_limit(node, events, event));
        let longest = f64::from(limits.fold(0.0, f32::max));
        known.push((nodes, event, longest));
        longest
    })
}

/// How old an event may be for this node, if the node may be one that takes it.
fn age_limit(node: &NodeInfo, events: &[&str], event: &str) -> Option<f32> {
    if !node.kind().starts_with("event.") || node.kind() == "event.send" {
        return None;
    }
    let setting = |wanted| {
        let mut settings = node.__spelling().settings.iter();
        settings.find_map(|&(name, _, value)| (name == wanted).then_some(value))
    };
    let named = setting("event").and_then(|text| text.strip_prefix('"')?.strip_suffix('"'));
    let is_for_another = named.is_some_and(|named| named != event && events.contains(&named));
    // A limit that is computed may be anything.
    let limit = |text: &str| text.parse().unwrap_or(f32::INFINITY);
    (!is_for_another).then(|| setting("within_seconds").map_or(EVENT_SECONDS, limit))
}
