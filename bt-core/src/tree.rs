//! What every tree can do besides ticking.

use core::fmt::Display;

use crate::builtin::Mailbox;
use crate::description::{Explanation, Fact};
use crate::machine::{self, Compiled, Reading, State};
use crate::{KeyError, NodeInfo, StartValueError, Ticket, Value, start_values};

/// Keys by name, events, tickets and inspection, for scripts and tools. The macros implement it,
/// and nothing else can. To tick a tree from generic code, ask for [`Task`](crate::Task).
///
/// Call these methods between ticks. From inside the tree's own leaves, keys and events work as
/// usual, but what counts as running is unspecified.
///
/// ```
/// use bt_core::prelude::*;
///
/// behavior_tree! {
///     struct Sleeper;
///
///     fn tick(&mut self, cx: &mut (), dt: f32) {
///         sequence { event_received("Hit"), bb_number("hits", add = true), wait(2.0) }
///     }
/// }
///
/// let mut sleeper = Sleeper::new();
/// sleeper.set_key("hits", Value::Number(4.0))?;
/// assert!(sleeper.send_event("Hit"));
/// sleeper.tick(&mut (), 0.5);
///
/// assert_eq!(sleeper.get_key("hits"), Some(Value::Number(5.0)));
/// let path: Vec<_> = sleeper.active_path().map(|node| node.label()).collect();
/// assert_eq!(path, ["sequence", "wait(2.0)"]);
/// assert!(sleeper.explain().to_string().contains("1.50 s left"));
/// # Ok::<(), bt_core::KeyError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree",
    note = "trees come from `behavior_tree!` and `include_tree!`"
)]
pub trait Tree: Sealed {
    /// The struct's name.
    fn tree_name(&self) -> &'static str;

    /// The names of the keys that its built-in nodes use, and of its `#[key]` fields.
    fn keys(&self) -> &'static [&'static str];

    /// What a key holds, or `None` if there is no such key.
    fn get_key(&self, key: &str) -> Option<Value>;

    /// Stores a value under a key.
    ///
    /// # Errors
    ///
    /// If there is no such key, or its field's type cannot hold the value.
    fn set_key(&mut self, key: &str, value: Value) -> Result<(), KeyError>;

    /// Stores start values such as `ammo 3; alert false; post 4 0 -2`. Entries are separated by
    /// semicolons or line ends, and each is a key and then a number, a flag or a position.
    ///
    /// # Errors
    ///
    /// If any entry is malformed or does not fit its key. No key has changed then.
    fn set_keys(&mut self, values: &str) -> Result<(), StartValueError> {
        start_values::apply(self.keys(), &mut swapper(self), values)
    }

    /// Like [`set_keys`](Self::set_keys), but stores every entry that it can, and hands each of the
    /// others to `skipped`, in order.
    fn set_keys_lenient(&mut self, values: &str, skipped: &mut dyn FnMut(StartValueError)) {
        start_values::apply_lenient(self.keys(), &mut swapper(self), values, skipped);
    }

    /// Holds an event for the `event_received` nodes, in place of an earlier one of that name.
    /// Returns `false` if no node listens for it.
    fn send_event(&mut self, name: &str) -> bool;

    /// Finishes the `latent` node that issued a ticket; the node answers on its next tick. The
    /// ticket is handed on to trees that this one is running with `task` or `slot`, unless they are
    /// boxed or borrowed.
    ///
    /// Returns `false`, and changes nothing, if the ticket has come back before, its run was
    /// aborted, or it is another agent's.
    fn complete(&mut self, ticket: Ticket, success: bool) -> bool;

    /// Every node, with subtrees expanded: parents before children, and left before right.
    fn nodes(&self) -> &'static [NodeInfo];

    /// Whether the node with this [id](NodeInfo::id) is running.
    fn is_running(&self, node: usize) -> bool;

    /// The running nodes from the top down, in the order of [`nodes`](Self::nodes). Under a
    /// `parallel` or a `race` the path forks. It is empty if the tree is not running.
    fn active_path(&self) -> impl Iterator<Item = &'static NodeInfo>
    where
        Self: Sized;

    /// What the tree is doing, for people: the running branch with its timers, then the cooldowns,
    /// held events and keys. The wording may change.
    fn explain(&self) -> impl Display
    where
        Self: Sized,
    {
        Explanation {
            name: self.tree_name(),
            nodes: self.nodes(),
            facts: || facts(self),
        }
    }

    /// Whether it was loaded from a save made before the tree was edited, and has not been ticked
    /// or aborted since. Its fields were kept, but whatever was running is lost, with no `end`.
    fn restarted_on_load(&self) -> bool;
}

/// Stores a value under a key, and returns what that held.
fn swapper<T: Tree + ?Sized>(tree: &mut T) -> impl FnMut(&str, Value) -> Result<Value, KeyError> {
    |key, value| {
        let before = tree.get_key(key).unwrap_or_default();
        tree.set_key(key, value).map(|()| before)
    }
}

/// The rest of what [`facts`] and a runner need. Since no game can name it, it also seals [`Tree`].
#[doc(hidden)]
pub trait Sealed {
    fn __reading(&self, node: usize) -> Option<Reading>;

    fn __held_events(&self) -> impl Iterator<Item = Fact>
    where
        Self: Sized;

    /// Dates the events that have no date yet, and then moves the clock either way without a tick.
    fn __move_clock(&mut self, seconds: f32);
}

/// Describes a tree: its running nodes from the top down, its closed ones, its events and its keys.
#[doc(hidden)]
pub fn facts(tree: &impl Tree) -> impl Iterator<Item = Fact> {
    let running = tree.active_path().map(|node| {
        let reading = tree.__reading(node.id());
        Fact::Running(node, reading.filter(|it| !it.is_memory()))
    });
    let closed = tree.nodes().iter().filter_map(|node| {
        let reading = tree.__reading(node.id()).filter(Reading::is_memory)?;
        Some(Fact::Closed(node, reading))
    });
    let keys = tree.keys().iter();
    let keys = keys.filter_map(|&key| Some(Fact::Key(key, tree.get_key(key)?)));
    (running.chain(closed).chain(tree.__held_events())).chain(keys)
}

impl<T: Compiled> Sealed for T {
    fn __reading(&self, node: usize) -> Option<Reading> {
        machine::reading(self.state(), node, self.state().common().now())
    }

    fn __held_events(&self) -> impl Iterator<Item = Fact> {
        let common = self.state().common();
        let events = T::State::EVENTS.iter().zip(common.events);
        events.filter_map(move |(name, held)| held.fact(name, common.now()))
    }

    #[inline]
    fn __move_clock(&mut self, seconds: f32) {
        self.state_mut().common_mut().move_clock(seconds);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Compiled> Tree for T {
    fn tree_name(&self) -> &'static str {
        T::NAME
    }

    fn keys(&self) -> &'static [&'static str] {
        T::KEYS
    }

    fn get_key(&self, key: &str) -> Option<Value> {
        self.get(key)
    }

    fn set_key(&mut self, key: &str, value: Value) -> Result<(), KeyError> {
        self.set(key, value)
    }

    fn send_event(&mut self, name: &str) -> bool {
        let index = T::State::EVENTS.iter().position(|event| *event == name);
        if let Some(index) = index {
            self.state_mut().common_mut().events[index] = Mailbox::Sent;
        }
        index.is_some()
    }

    fn complete(&mut self, ticket: Ticket, success: bool) -> bool {
        Compiled::complete(self, ticket, success)
    }

    fn nodes(&self) -> &'static [NodeInfo] {
        T::State::NODES
    }

    fn is_running(&self, node: usize) -> bool {
        self.nodes()
            .get(node)
            .is_some_and(|node| machine::runs(self.state(), node))
    }

    fn active_path(&self) -> impl Iterator<Item = &'static NodeInfo> {
        machine::running(self.state())
    }

    fn restarted_on_load(&self) -> bool {
        self.state().place(0) == machine::RESTARTED
    }
}
