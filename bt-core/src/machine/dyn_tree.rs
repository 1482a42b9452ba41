//! The one way into a tree, whether it is compiled, interpreted or wrapped. Everything that
//! [`Tree`](crate::Tree) offers is built on it.

use core::fmt::Debug;

use super::node_state::Reading;
use crate::builtin::{Inbox, Mailbox};
use crate::host::MoveToken;
use crate::rules::{ClockStep, Moment, Pacing};
use crate::ticket::Tickets;
use crate::{KeyError, Losses, NodeInfo, ObjectId, Ticket, Value};

/// Since no game can name it, it seals `Tree`. A wrapper forwards these methods.
pub trait Sealed {
    fn __as_dyn(&self) -> &dyn DynTree;
    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree;

    /// Works as `Quiet::quiet_for` does. A move that does not follow is quiet too if the mover is
    /// `under_way` with its token.
    #[inline(always)]
    fn __quiet_for(&self, _under_way: Option<MoveToken>) -> f64 {
        0.0
    }

    #[inline(always)]
    fn __sleep(&mut self, _seconds: f64) {}

    /// Whether the child of an `uninterruptible` runs in it, so that the nodes above must not recheck.
    #[inline(always)]
    fn __is_shielded(&self) -> bool {
        false
    }

    /// Moves its clock, and those of the trees that it runs or has in its slots.
    fn __move_clock(&mut self, step: ClockStep);

    /// A tree with no timer and no task has no use for one.
    fn __pacing(&mut self) -> Option<&mut Pacing>;
}

/// Tells a tree the length of the frame before a tick, or with `None` that the tick is over.
#[inline(always)]
pub(crate) fn set_frame(tree: &mut (impl Sealed + ?Sized), frame: Option<f32>) {
    if let Some(pacing) = tree.__pacing() {
        pacing.set_frame(frame);
    }
}

/// A type of tree that knows its parts even while there is no value of it.
pub trait KnowsParts {
    fn knows_part(search: PartSearch<'_>) -> bool;
}

/// A search through the types of nested trees for a part's name.
#[derive(Clone, Copy)]
pub struct PartSearch<'a> {
    pub name: &'a str,
    /// The nodes of the tree that is being searched and the search around that, since a tree may
    /// run itself in a box.
    pub(crate) within: Option<(&'static [NodeInfo], &'a Self)>,
}

#[cfg(feature = "alloc")]
impl<T: KnowsParts> KnowsParts for alloc::boxed::Box<T> {
    fn knows_part(search: PartSearch<'_>) -> bool {
        T::knows_part(search)
    }
}

pub trait DynTree {
    fn name(&self) -> &'static str;
    /// A tree that runs a mod has the mod's name, and answers to its struct's too.
    fn is_named(&self, name: &str) -> bool {
        self.name() == name
    }
    fn key_names(&self) -> &'static [&'static str];
    fn key(&self, name: &str) -> Option<Value>;
    fn store(&mut self, name: &str, value: Value) -> Result<(), KeyError>;

    fn table(&self) -> &'static [NodeInfo];
    fn runs(&self, node: usize) -> bool;
    fn losses(&self) -> Losses;

    fn tickets(&mut self) -> Option<&mut Tickets>;
    fn reading(&self, node: usize) -> Option<Reading>;
    /// Shows the struct's fields that are not keys.
    fn fields(&self, visit: ShowBinding<'_>);
    /// Shows what a running node holds: the names that are bound for it, its arguments, and its task.
    fn bindings(&self, node: usize, visit: ShowBinding<'_>);
    /// The tree of a running `task` or `slot`.
    fn nested(&self, node: usize) -> Option<&dyn DynTree>;
    /// Shows the trees in the fields that its slots name, whether or not they run.
    fn slots<'a>(&'a self, visit: ShowTree<'_, 'a>);
    /// Returns whether this tree, or one that it may come to run, has this name or a part of this
    /// name.
    fn knows(&self, search: PartSearch<'_>) -> bool;

    /// Its inboxes, their mailboxes, and the clock.
    fn mailboxes(&self) -> (&[Inbox], &[Mailbox], Moment);
    /// Whether anything in it takes the message.
    fn deliver(&mut self, message: Message<'_>) -> bool;
}

/// Takes a name, and its value if that can be shown.
pub type ShowBinding<'a> = &'a mut dyn FnMut(&'static str, Option<&dyn Debug>);

pub type ShowTree<'v, 'a> = &'v mut dyn FnMut(&'a dyn DynTree);

/// What a tree hands on to the nodes and trees in it.
#[derive(Clone, Copy)]
pub enum Message<'a> {
    /// A ticket, and whether its work succeeded.
    Ticket(Ticket, bool),
    Event(&'a str, Value),
    Clock(ClockStep),
    /// The game's objects have new ids, as after a load.
    Map(ObjectMap<'a>),
}

/// Gives the new id of each object.
#[derive(Clone, Copy)]
pub struct ObjectMap<'a>(pub &'a dyn Fn(ObjectId) -> ObjectId);

impl ObjectMap<'_> {
    #[must_use]
    pub fn value(self, value: Value) -> Value {
        match value {
            Value::Object(object) => Value::Object(self.0(object)),
            other => other,
        }
    }
}

/// Maps a field that is marked `#[entities]`. bt-bevy has the only impl, so rustc infers `Engine`,
/// and neither this crate nor generated code names Bevy.
#[diagnostic::on_unimplemented(
    message = "`{Field}` cannot be marked `#[entities]`",
    note = "the field must implement Bevy's `MapEntities`, and the crate must use bt-bevy"
)]
pub trait MapsField<Engine, Field> {
    fn map_field(self, field: &mut Field);
}

impl Message<'_> {
    #[inline(always)]
    #[must_use]
    pub fn ticket(self) -> Option<(Ticket, bool)> {
        match self {
            Self::Ticket(ticket, success) => Some((ticket, success)),
            Self::Event(..) | Self::Clock(_) | Self::Map(_) => None,
        }
    }

    /// Whether the tree takes it.
    #[inline(always)]
    pub(crate) fn send_to(self, tree: &mut (impl Sealed + ?Sized)) -> bool {
        // Every frame has one of these, so it is dispatched statically.
        if let Self::Clock(step) = self {
            tree.__move_clock(step);
            return false;
        }
        tree.__as_dyn_mut().deliver(self)
    }

    /// Leaves an event in the inbox of its name, if there is one and it has room, or maps the events
    /// that are held.
    #[inline]
    pub fn post(self, inboxes: &[Inbox], mailboxes: &mut [Mailbox], now: Moment) -> bool {
        if let Self::Map(map) = self {
            for value in mailboxes.iter_mut().filter_map(Mailbox::value_mut) {
                *value = map.value(*value);
            }
        }
        let Self::Event(name, value) = self else {
            return false;
        };
        let inbox = inboxes.iter().find(|inbox| inbox.name == name);
        inbox.is_some_and(|inbox| inbox.post(mailboxes, Mailbox::sent(value), now))
    }
}

/// Whether a tree in one of its slots, at any depth, has an event that the next tick must date.
pub fn slots_have_new_events(tree: &dyn DynTree) -> bool {
    let mut has_any = false;
    tree.slots(&mut |slot| {
        has_any |= Mailbox::any_new(slot.mailboxes().1) || slots_have_new_events(slot);
    });
    has_any
}

/// The same for the trees of its running tasks too, which a pause keeps from answering for themselves.
pub fn nested_have_new_events(tree: &dyn DynTree) -> bool {
    let running = running_in(tree.table(), |node| tree.runs(node.id()));
    let mut nested = running.filter_map(|node| tree.nested(node.id()));
    slots_have_new_events(tree)
        || nested.any(|task| Mailbox::any_new(task.mailboxes().1) || nested_have_new_events(task))
}

/// The running nodes, parents before children.
pub fn running_in(
    nodes: &'static [NodeInfo],
    runs: impl Fn(&NodeInfo) -> bool + Clone,
) -> impl Iterator<Item = &'static NodeInfo> + Clone {
    let mut next = 0;
    core::iter::from_fn(move || {
        loop {
            let node = nodes.get(usize::from(next))?;
            if runs(node) {
                next += 1;
                return Some(node);
            }
            next = node.end;
        }
    })
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: Sealed + ?Sized> Sealed for alloc::boxed::Box<T> {
    crate::__forward_tree!(|tree| **tree);
}

/// The items of an `impl Sealed` that leaves everything to another.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_tree {
    (|$this:ident| $inner:expr) => {
        #[inline]
        fn __as_dyn(&self) -> &dyn $crate::__private::DynTree {
            let $this = self;
            $inner.__as_dyn()
        }

        #[inline]
        fn __as_dyn_mut(&mut self) -> &mut dyn $crate::__private::DynTree {
            let $this = self;
            $inner.__as_dyn_mut()
        }

        #[inline]
        fn __quiet_for(&self, under_way: Option<$crate::host::MoveToken>) -> f64 {
            let $this = self;
            $inner.__quiet_for(under_way)
        }

        #[inline]
        fn __sleep(&mut self, seconds: f64) {
            let $this = self;
            $inner.__sleep(seconds);
        }

        #[inline]
        fn __is_shielded(&self) -> bool {
            let $this = self;
            $inner.__is_shielded()
        }

        #[inline]
        fn __move_clock(&mut self, step: $crate::__private::ClockStep) {
            let $this = self;
            $inner.__move_clock(step);
        }

        #[inline]
        fn __pacing(&mut self) -> Option<&mut $crate::__private::Pacing> {
            let $this = self;
            $inner.__pacing()
        }
    };
}
