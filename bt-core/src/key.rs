//! The types that a key's field may have, and which nodes each suits.

use crate::host::Locate;
use crate::{KeyError, ObjectId, Value};

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a key",
    note = "a key is a `Value`, or a `bool`, `f32`, `[f32; 3]` or `ObjectId`, or an `Option` of those four"
)]
pub trait Key: Copy + Into<Value> {
    /// Whether reading its place may ask the host.
    type Objects;

    fn from_value(value: Value) -> Result<Self, KeyError>;

    /// Stores a value that one of the traits below has shown to fit.
    #[inline]
    fn store(&mut self, value: Value) {
        *self = Self::from_value(value).unwrap_or(*self);
    }
}

pub enum Objects<const MAYBE: bool> {}
pub type NeverObjects = Objects<false>;
pub type MaybeObjects = Objects<true>;

/// Asks for [`Locate`] only where a key can hold an object.
pub trait FoundBy<C: ?Sized> {
    fn position_of(cx: &mut C, object: ObjectId) -> Option<[f32; 3]>;
}

impl<C: ?Sized> FoundBy<C> for NeverObjects {
    fn position_of(_: &mut C, _: ObjectId) -> Option<[f32; 3]> {
        None
    }
}

impl<C: Locate + ?Sized> FoundBy<C> for MaybeObjects {
    fn position_of(cx: &mut C, object: ObjectId) -> Option<[f32; 3]> {
        cx.position_of(object)
    }
}

#[diagnostic::do_not_recommend]
impl Key for Value {
    type Objects = MaybeObjects;

    #[inline]
    fn from_value(value: Value) -> Result<Self, KeyError> {
        Ok(value)
    }
}

macro_rules! typed_keys {
    ($($ty:ty: $variant:ident, $objects:ty, $what:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Key for $ty {
            type Objects = $objects;

            #[inline]
            fn from_value(value: Value) -> Result<Self, KeyError> {
                match value {
                    Value::$variant(value) => Ok(value),
                    _ => Err(KeyError::WrongType { expected: $what }),
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl Key for Option<$ty> {
            type Objects = $objects;

            #[inline]
            fn from_value(value: Value) -> Result<Self, KeyError> {
                match value {
                    Value::Empty => Ok(None),
                    value => <$ty>::from_value(value).map(Some),
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl Clear for Option<$ty> {}
        #[diagnostic::do_not_recommend]
        impl ReadPresence for Option<$ty> {}
    )*};
}

typed_keys! {
    bool: Flag, NeverObjects, "a flag";
    f32: Number, NeverObjects, "a number";
    [f32; 3]: Position, NeverObjects, "a position";
    ObjectId: Object, MaybeObjects, "an object";
}

/// One trait for each thing that a node does with a key, and the types besides `Value` that suit it.
macro_rules! accesses {
    ($($name:ident: $($ty:ty),* => $message:tt, $note:tt;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "this key's type does not suit", note = $note)]
        pub trait $name: Key {}

        #[diagnostic::do_not_recommend]
        impl $name for Value {}
        $(
            #[diagnostic::do_not_recommend]
            impl $name for $ty {}
            #[diagnostic::do_not_recommend]
            impl $name for Option<$ty> {}
        )*
    )*};
}

accesses! {
    WriteFlag: bool => "a key of type `{Self}` cannot hold a flag",
        "declare it as `bool`, `Option<bool>` or `Value`";
    WriteNumber: f32 => "a key of type `{Self}` cannot hold a number",
        "declare it as `f32`, `Option<f32>` or `Value`";
    WritePosition: [f32; 3] => "a key of type `{Self}` cannot hold a position",
        "declare it as `[f32; 3]`, `Option<[f32; 3]>` or `Value`";
    WriteObject: ObjectId => "a key of type `{Self}` cannot hold an object",
        "declare it as `ObjectId`, `Option<ObjectId>` or `Value`";
    WriteAny: bool, f32, [f32; 3], ObjectId => "`{Self}` cannot be a key",
        "declare it as `Value`, `bool`, `f32`, `[f32; 3]`, `ObjectId` or an `Option` of those";
    ReadNumber: f32, bool => "a key of type `{Self}` cannot be read as a number",
        "declare it as `f32` or `bool`, an `Option` of either, or `Value`";
    ReadPlace: [f32; 3], ObjectId => "a key of type `{Self}` has no place",
        "declare it as `[f32; 3]` or `ObjectId`, an `Option` of either, or `Value`";
    Clear: => "a key of type `{Self}` cannot be emptied",
        "declare it as `Value`, or an `Option` of `bool`, `f32`, `[f32; 3]` or `ObjectId`";
    ReadPresence: => "a key of type `{Self}` cannot be asked whether it is empty",
        "declare it as `Value`, or an `Option` of `bool`, `f32`, `[f32; 3]` or `ObjectId`";
}
