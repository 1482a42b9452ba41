//! The one way into a tree, whether it is compiled, interpreted or wrapped. Everything that
//! [`Tree`](crate::Tree) offers is built on it.

use core::fmt::Debug;

use super::node_state::Reading;
use crate::builtin::Mailbox;
use crate::rules::Moment;
use crate::{KeyError, Losses, NodeInfo, Ticket, Value};

/// Since no game can name it, it seals `Tree`. A wrapper forwards these four methods.
pub trait Sealed {
    fn __as_dyn(&self) -> &dyn DynTree;
    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree;

    /// As `Quiet::quiet_for`. A move that does not follow is quiet too if the mover `is_moving`.
    #[inline(always)]
    fn __quiet_for(&self, _is_moving: bool) -> f64 {
        0.0
    }

    #[inline(always)]
    fn __sleep(&mut self, _seconds: f64) {}
}

pub trait DynTree {
    fn name(&self) -> &'static str;
    fn key_names(&self) -> &'static [&'static str];
    fn key(&self, name: &str) -> Option<Value>;
    fn store(&mut self, name: &str, value: Value) -> Result<(), KeyError>;

    fn table(&self) -> &'static [NodeInfo];
    fn runs(&self, node: usize) -> bool;
    fn has_restarted(&self) -> bool;
    fn losses(&self) -> Losses {
        Losses::default()
    }
    fn reading(&self, node: usize) -> Option<Reading>;
    /// Shows the struct's fields that are not keys.
    fn fields(&self, visit: ShowBinding<'_>);
    /// Shows what a running node holds: the names that are bound for it, its arguments, and its task.
    fn bindings(&self, node: usize, visit: ShowBinding<'_>);
    /// The tree of a running `task` or `slot`, or of a slot that is just a field.
    fn nested(&self, node: usize) -> Option<&dyn DynTree>;
    /// Whether a tree that it may come to run has a part of this name, or that name itself.
    fn knows_within(&self, name: &str) -> bool;

    /// The names of its events, their mailboxes, and the clock.
    fn mailboxes(&self) -> (&[&'static str], &[Mailbox], Moment);
    /// Whether anything in it takes the message.
    fn deliver(&mut self, message: Message<'_>) -> bool;
    /// Dates the events that have no date yet, and then moves the clock either way without a tick.
    fn move_clock(&mut self, seconds: f32);
}

/// Takes a name, and its value if that can be shown.
pub type ShowBinding<'a> = &'a mut dyn FnMut(&'static str, Option<&dyn Debug>);

/// What a game hands to a tree between ticks.
#[derive(Clone, Copy)]
pub enum Message<'a> {
    /// A ticket, and whether its work succeeded.
    Ticket(Ticket, bool),
    Event(&'a str, Value),
}

impl Message<'_> {
    #[must_use]
    pub fn ticket(self) -> Option<(Ticket, bool)> {
        match self {
            Self::Ticket(ticket, success) => Some((ticket, success)),
            Self::Event(..) => None,
        }
    }

    /// Leaves an event in the mailbox of its name, if there is one.
    #[inline]
    pub fn post(self, names: &[&str], mailboxes: &mut [Mailbox]) -> bool {
        let Self::Event(name, value) = self else {
            return false;
        };
        let index = names.iter().position(|event| *event == name);
        index
            .map(|index| mailboxes[index] = Mailbox::sent(value))
            .is_some()
    }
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
        fn __quiet_for(&self, is_moving: bool) -> f64 {
            let $this = self;
            $inner.__quiet_for(is_moving)
        }

        #[inline]
        fn __sleep(&mut self, seconds: f64) {
            let $this = self;
            $inner.__sleep(seconds);
        }
    };
}
