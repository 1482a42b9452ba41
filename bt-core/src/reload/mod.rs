//! What generated code tells bt-live, so that a new version of a file can use the game's Rust.

mod hosts;
mod kinds;

pub use hosts::*;
pub use kinds::*;

use crate::key::Key;
use crate::machine::{Compiled, Message};
use crate::{Status, Value};

/// The place of a tree whose run an interpreter has taken over.
pub const RETIRED: u16 = u16::MAX - 4;

/// What a tree was compiled from.
pub struct Source {
    /// The top file.
    pub path: &'static str,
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
    note = "`Reloading` wraps a tree from `include_tree!`"
)]
pub trait Reloadable: Compiled {
    /// The state of one use of any of its game-defined kinds.
    type Body: BodyState;

    /// A tree that is written in Rust has none.
    #[must_use]
    fn source() -> Option<&'static Source> {
        None
    }

    /// The start state of the [`Build`] with this number.
    #[must_use]
    fn new_body(_build: usize) -> Option<Self::Body> {
        None
    }

    fn offer_to_body(&mut self, _body: &mut Self::Body, _message: Message<'_>) -> bool {
        false
    }

    /// Whether a field can hold a value, or `None` if the struct has no such field.
    #[must_use]
    fn field_accepts(_field: &str, _value: Value) -> Option<bool> {
        None
    }

    fn read_field(&self, _field: &str) -> Option<Value> {
        None
    }

    fn write_field(&mut self, _field: &str, _value: Value) -> Result<(), crate::KeyError> {
        Err(crate::KeyError::Unknown)
    }

    /// Moves the first lane, which is idle, to [`RETIRED`].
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

    fn step_body(&mut self, _cx: &mut C, _body: &mut Self::Body, _step: Step<'_>) -> Status {
        Status::Failure
    }
}

/// The context for a built-in node in a kind's body. Such a body compiles whatever the context
/// lacks, and bt-live holds [`Build::hosts`] against that.
pub fn lend<T: Bindings<C>, C: ?Sized>(cx: &mut C) -> Lent<'_, C> {
    let hosts = T::hosts();
    Lent { cx, hosts }
}

/// Asks about a type that the macro knows only by name, as [`Probe`](crate::machine::Probe) does
/// about a value.
pub struct TypeProbe<T: ?Sized>(core::marker::PhantomData<T>);

impl<K: Key> TypeProbe<K> {
    #[must_use]
    pub fn accepts(value: Value) -> bool {
        K::from_value(value).is_ok()
    }
}

/// For a field that is no key.
pub trait TypeOtherwise {
    #[must_use]
    fn accepts(_: Value) -> bool {
        false
    }
}

impl<T: ?Sized> TypeOtherwise for TypeProbe<T> {}
