//! What every tree can do besides ticking.

use core::fmt::Display;

use crate::description::Explanation;
use crate::machine::{Message, Sealed};
use crate::nested_trees::{self, ActivePath};
use crate::{
    KeyError, Losses, NodeInfo, ObjectId, StartValueError, Task, Ticket, UnknownName, Value,
    start_values,
};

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
    fn tree_name(&self) -> &'static str {
        self.__as_dyn().name()
    }

    /// The names of the keys that its built-in nodes use, and of its `#[key]` fields.
    fn keys(&self) -> &'static [&'static str] {
        self.__as_dyn().key_names()
    }

    /// What a key holds, or `None` if there is no such key.
    fn get_key(&self, key: &str) -> Option<Value> {
        self.__as_dyn().key(key)
    }

    /// Stores a value under a key.
    ///
    /// # Errors
    ///
    /// If there is no such key, or its field's type cannot hold the value.
    fn set_key(&mut self, key: &str, value: Value) -> Result<(), KeyError> {
        self.__as_dyn_mut().store(key, value)
    }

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

    /// Holds an event for the tree's nodes. `event_received` sees the latest of each name, and
    /// `event_take` takes them in order. Nested trees get it too: a task's while it runs, and a slot's
    /// at any time. Returns `false` if no node listens for it, or if the queue for `event_take` is full.
    fn send_event(&mut self, name: &str) -> bool {
        self.send_event_with(name, Value::Empty)
    }

    /// Works as [`send_event`](Self::send_event) does, for an event that carries a value, which
    /// `event.take` stores in a key.
    fn send_event_with(&mut self, name: &str, value: Value) -> bool {
        self.__as_dyn_mut().deliver(Message::Event(name, value))
    }

    /// Finishes the `latent` node that issued a ticket; the node answers on its next tick. The
    /// ticket is handed on to trees that this one is running with `task` or `slot`, unless they are
    /// borrowed or a `dyn Task`.
    ///
    /// Returns `false`, and changes nothing, if the ticket has come back before, its run was
    /// aborted, or it is another agent's.
    fn complete(&mut self, ticket: Ticket, success: bool) -> bool {
        self.__as_dyn_mut()
            .deliver(Message::Ticket(ticket, success))
    }

    /// Every node, with subtrees expanded: parents before children, and left before right.
    fn nodes(&self) -> &'static [NodeInfo] {
        self.__as_dyn().table()
    }

    /// Whether the node with this [id](NodeInfo::id) in [`nodes`](Self::nodes) is running.
    fn is_running(&self, node: usize) -> bool {
        self.__as_dyn().runs(node)
    }

    /// The running nodes from the top down. A `task` or a `slot` is followed by the running nodes of
    /// its tree, and under a `parallel` or a `race` the path forks. It is empty if nothing is running.
    fn active_path(&self) -> impl Iterator<Item = &'static NodeInfo>
    where
        Self: Sized,
    {
        ActivePath::new(self.__as_dyn())
    }

    /// Whether a part of it is running, at any depth: a node by its [name](NodeInfo::name), a local
    /// subtree or a game's kind by its function's name, a file by its path or its name without `.tbt`,
    /// or a tree by its struct's name.
    ///
    /// # Errors
    ///
    /// If nothing has that name. What a `dyn AnyTree` or a mod has is known only while it is there to ask.
    fn is_doing(&self, name: &str) -> Result<bool, UnknownName> {
        let tree = self.__as_dyn();
        let is_doing = nested_trees::is_doing(tree, name);
        (is_doing || nested_trees::knows(tree, name))
            .then_some(is_doing)
            .ok_or(UnknownName)
    }

    /// What the tree is doing, for people: the running branch with its timers, arguments, tasks and
    /// nested trees, then the cooldowns, held events, keys and fields. A value whose type is not
    /// `Debug` shows as `_`. The wording may change.
    fn explain(&self) -> impl Display
    where
        Self: Sized,
    {
        self.explain_with(|_| None::<&str>)
    }

    /// Works as [`explain`](Self::explain) does, with the names that the game gives to objects.
    fn explain_with<N: Display>(&self, name_of: impl Fn(ObjectId) -> Option<N>) -> impl Display
    where
        Self: Sized,
    {
        Explanation(self, name_of)
    }

    /// What its save, and those of the trees in it, lost to a patch. Fields are always kept. Ask
    /// before the first tick, since a nested tree takes its part of the answer with it when it ends.
    fn lost_on_load(&self) -> Losses {
        nested_trees::losses(self.__as_dyn())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Sealed> Tree for T {}

/// Any tree that ticks with the context `C`, as a trait object. With the `alloc` feature a `Box` of one
/// is a tree itself, so a game can choose it from data and still run, nest, ask and trace it.
///
/// ```
/// use bt_core::{AnyTree, prelude::*};
///
/// behavior_tree! {
///     struct Coward;
///     fn tick(&mut self, steps: &mut i32, dt: f32) { *steps -= 1 }
/// }
///
/// behavior_tree! {
///     struct Brute;
///     fn tick(&mut self, steps: &mut i32, dt: f32) { sequence { event_received("Hit"), *steps += 1 } }
/// }
///
/// let mut brain: Box<dyn AnyTree<i32>> = match "brute" {
///     "brute" => Box::new(Brute::new()),
///     _ => Box::new(Coward::new()),
/// };
/// let mut steps = 0;
/// brain.send_event("Hit");
/// brain.tick(&mut steps, 0.1);
/// assert_eq!((brain.tree_name(), steps), ("Brute", 1));
/// ```
pub trait AnyTree<C: ?Sized>: Tree + Task<C> {}

impl<T: Tree + Task<C>, C: ?Sized> AnyTree<C> for T {}

/// Stores a value under a key, and returns what that held.
fn swapper<T: Tree + ?Sized>(
    tree: &mut T,
) -> impl FnMut(&str, Option<Value>) -> Result<Value, KeyError> {
    |key, value| {
        let before = tree.get_key(key).unwrap_or_default();
        value.map_or(Ok(()), |value| tree.set_key(key, value))?;
        Ok(before)
    }
}
