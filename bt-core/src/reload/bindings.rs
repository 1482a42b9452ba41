//! The traits that generated code implements for an interpreter.

use super::hosts::{EveryHost, HostAdapter, Hosts};
use super::kinds::{BodyAction, BodyCall, BodyState, DynState, GameKind, Setting};
use super::open_keys::HeldKeys;
use crate::host::MoveToken;
use crate::machine::{Compiled, DynTree, Message, ShowTree, State};
use crate::patch::{Identity, MovableRun};
use crate::rules::Forecast;
use crate::{KeyError, Status, Value};

/// The place of a tree whose run an interpreter has taken over.
pub const RETIRED: u16 = u16::MAX - 4;

/// What a tree was compiled from.
pub struct Source {
    /// The top file or, with a shell, the file in each of its holes. A build that cannot reload has
    /// no path at all.
    pub paths: &'static [&'static str],
    /// Whether the last of `kinds` is the Rust around those files.
    pub has_shell: bool,
    /// Each hole has the text that its use of a file is known by, and its arguments by name.
    pub holes: &'static [(&'static str, &'static [(&'static str, &'static str)])],
    /// The fields to which the files give a start value, with that value.
    pub starts: &'static [(&'static str, Value)],
    /// The fields with `#[words(..)]`, each with its words.
    pub words: &'static [(&'static str, &'static [&'static str])],
    /// The crate's root.
    pub root: &'static str,
    pub assets: Option<&'static str>,
    /// The path and the text of each file that was read.
    pub files: &'static [(&'static str, &'static str)],
    /// The methods that [`Bindings::call`] can call.
    pub methods: &'static [&'static str],
    pub kinds: &'static [GameKind],
}

/// The part of a tree's bindings that does not depend on the context.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a compiled tree",
    note = "`Reloading` wraps a tree from `include_tree!` or `behavior_tree!`"
)]
pub trait Reloadable: Compiled {
    /// The state of one use of any of its game-defined kinds.
    type Body: BodyState;

    /// A tree that has neither files nor mods has none.
    #[must_use]
    fn source() -> Option<&'static Source> {
        None
    }

    /// The start state of the `Build` with this number.
    #[must_use]
    fn new_body(_build: usize) -> Option<Self::Body> {
        None
    }

    fn offer_to_body(&mut self, _body: &mut Self::Body, _message: Message<'_>) -> bool {
        false
    }

    /// For how long a running body is quiet, apart from what is in its holes. One that is not running
    /// answers for the rechecks of its guard.
    fn body_quiet_for(
        &self,
        _body: &Self::Body,
        _settings: &[Setting],
        _under_way: Option<MoveToken>,
    ) -> f64 {
        0.0
    }

    /// What a body would answer if it were started.
    fn forecast_body(&self, _body: &Self::Body, _settings: &[Setting]) -> Forecast {
        Forecast::BUSY
    }

    /// Whether the child of an `uninterruptible` runs in a body, apart from what is in its holes.
    fn body_shields(&self, _body: &Self::Body) -> bool {
        false
    }

    fn sleep_body(&mut self, _body: &mut Self::Body, _seconds: f64) {}

    /// The tree of a running slot in a body.
    fn tree_in_body(&self, _body: &Self::Body, _node: u16) -> Option<&dyn DynTree> {
        None
    }

    /// Works as [`Compiled::offer_to_slots`] does, for the given fields of
    /// [`Build::slots`](super::Build::slots).
    fn offer_to_fields(&mut self, _fields: &[&str], _message: Message<'_>) -> bool {
        false
    }

    /// Works as [`Compiled::show_slots`] does, for the given fields.
    fn show_trees_in_fields<'a>(&'a self, _fields: &[&str], _visit: ShowTree<'_, 'a>) {}

    /// Whether a field can hold a value, or `None` if the struct has no such field.
    #[must_use]
    fn field_accepts(_field: &str, _value: Value) -> Option<bool> {
        None
    }

    fn read_field(&self, _field: &str) -> Option<Value> {
        None
    }

    fn write_field(&mut self, _field: &str, _value: Value) -> Result<(), KeyError> {
        Err(KeyError::Unknown)
    }

    /// The compiled run, unless no interpreter can take over from it.
    fn movable(&mut self) -> Option<(&mut dyn MovableRun, Identity<'static>)> {
        None
    }

    /// Blanks the state, in which nothing runs, and moves the first lane to [`RETIRED`].
    fn retire(&mut self) {}
}

/// The game's Rust, as an interpreter reaches it.
pub trait Bindings<C: ?Sized>: Reloadable {
    #[must_use]
    fn hosts() -> Hosts<C> {
        Hosts::NONE
    }

    /// Calls one of [`Source::methods`].
    fn call(_cx: &mut C, _method: usize) -> Status {
        Status::Failure
    }

    fn step_body(
        &mut self,
        _cx: &mut C,
        _body: &mut Self::Body,
        _step: BodyCall<'_>,
        _holes: Holes<'_, Self::Body>,
    ) -> Status {
        Status::Failure
    }
}

/// The context for a built-in node in a kind's body. Such a body compiles whatever the context
/// lacks, and bt-live holds `Build::hosts` against that.
pub fn lend<T: Bindings<C>, C: ?Sized>(cx: &mut C) -> HostAdapter<'_, C, fn() -> Hosts<C>> {
    let hosts = T::hosts;
    HostAdapter { cx, hosts }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` takes no mods",
    note = "add `#[tree(mods)]` to its struct"
)]
pub trait TakesMods: Reloadable {}

/// A tree's [`Bindings`] and its context, with their types hidden.
pub trait Reach<B> {
    fn host(&mut self) -> &mut dyn EveryHost;
    fn read_field(&self, field: &str) -> Option<Value>;
    fn write_field(&mut self, field: &str, value: Value) -> Result<(), KeyError>;
    fn call(&mut self, method: usize) -> Status;
    fn step_body(&mut self, body: &mut B, step: BodyCall<'_>, holes: Holes<'_, B>) -> Status;
    fn body_shields(&self, body: &B) -> bool;
    fn offer_to_body(&mut self, body: &mut B, message: Message<'_>);
    /// The compiled tree's state, where the game's own leaves send their events.
    fn compiled(&mut self) -> &mut dyn DynState;
}

struct Reached<'a, T, C: ?Sized, F> {
    tree: &'a mut T,
    adapter: HostAdapter<'a, C, F>,
}

#[inline]
pub fn reach<'a, T: Bindings<C>, C: ?Sized>(tree: &'a mut T, cx: &'a mut C) -> impl Reach<T::Body> {
    let hosts = T::hosts;
    Reached {
        tree,
        adapter: HostAdapter { cx, hosts },
    }
}

impl<T: Bindings<C>, C: ?Sized, F: Fn() -> Hosts<C>> Reach<T::Body> for Reached<'_, T, C, F> {
    fn host(&mut self) -> &mut dyn EveryHost {
        &mut self.adapter
    }

    fn read_field(&self, field: &str) -> Option<Value> {
        self.tree.read_field(field)
    }

    fn write_field(&mut self, field: &str, value: Value) -> Result<(), KeyError> {
        self.tree.write_field(field, value)
    }

    fn call(&mut self, method: usize) -> Status {
        T::call(self.adapter.cx, method)
    }

    fn step_body(
        &mut self,
        body: &mut T::Body,
        step: BodyCall<'_>,
        holes: Holes<'_, T::Body>,
    ) -> Status {
        self.tree.step_body(self.adapter.cx, body, step, holes)
    }

    fn body_shields(&self, body: &T::Body) -> bool {
        self.tree.body_shields(body)
    }

    fn offer_to_body(&mut self, body: &mut T::Body, message: Message<'_>) {
        self.tree.offer_to_body(body, message);
    }

    fn compiled(&mut self) -> &mut dyn DynState {
        self.tree.state_mut()
    }
}

/// Ticks or aborts what is interpreted in the hole of this id, given the body's own state.
pub type Holes<'a, B> =
    &'a mut dyn FnMut(&mut dyn Reach<B>, &mut dyn DynState, usize, BodyAction) -> Status;

/// What the functions of a kind's body take in place of the hidden field.
pub struct KindUse<'a, S, B> {
    pub state: &'a mut S,
    pub settings: &'a [Setting],
    pub keys: &'a dyn HeldKeys,
    pub holes: Holes<'a, B>,
}

/// A view replaces [`KindUse`] in the functions that only look at a body.
pub struct KindView<'a, S> {
    pub state: &'a S,
    pub settings: &'a [Setting],
}

pub fn step_hole<T: Bindings<C>, C: ?Sized>(
    tree: &mut T,
    cx: &mut C,
    kind: &mut KindUse<'_, impl State, T::Body>,
    hole: usize,
    action: BodyAction,
) -> Status {
    (kind.holes)(&mut reach(tree, cx), kind.state, hole, action)
}
