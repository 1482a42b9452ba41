//! The types that a key's field may have, and which nodes each suits.

use crate::host::Locate;
use crate::{AsKey, KeyError, ObjectId, Value, Word};

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a key",
    note = "a key is a `Value`, or a `bool`, `f32`, integer, `[f32; 3]` or `ObjectId`, or an `Option` of those",
    note = "an enum needs `#[words(..)]` on its field, and any other type an `impl bt_core::AsKey`"
)]
pub trait Key: Copy {
    /// Whether reading its place may ask the host.
    type Objects;

    fn value(self) -> Value;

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

    #[inline(always)]
    fn value(self) -> Value {
        self
    }

    #[inline]
    fn from_value(value: Value) -> Result<Self, KeyError> {
        Ok(value)
    }
}

macro_rules! optional_key {
    ($ty:ty, $objects:ty) => {
        #[diagnostic::do_not_recommend]
        impl Key for Option<$ty> {
            type Objects = $objects;

            #[inline(always)]
            fn value(self) -> Value {
                self.map_or(Value::Empty, Key::value)
            }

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
    };
}

macro_rules! typed_keys {
    ($($ty:ty: $variant:ident, $objects:ty, $what:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Key for $ty {
            type Objects = $objects;

            #[inline(always)]
            fn value(self) -> Value {
                Value::$variant(self)
            }

            #[inline]
            fn from_value(value: Value) -> Result<Self, KeyError> {
                match value {
                    Value::$variant(value) => Ok(value),
                    _ => Err(KeyError::WrongType { expected: $what }),
                }
            }
        }

        optional_key!($ty, $objects);
    )*};
}

typed_keys! {
    bool: Flag, NeverObjects, "a flag";
    f32: Number, NeverObjects, "a number";
    [f32; 3]: Position, NeverObjects, "a position";
    ObjectId: Object, MaybeObjects, "an object";
    Word: Word, NeverObjects, "a word";
}

/// The types that a `$key` can be read as. What holds no such value reads as 0.
pub trait FromKey {
    fn from_key(value: Value) -> Self;
    fn to_key(self) -> Value;
}

/// What has been read from a `$key`, as another type.
#[inline(always)]
pub fn recast<T: FromKey>(read: impl FromKey) -> T {
    T::from_key(read.to_key())
}

#[inline(always)]
#[must_use]
pub fn from_key<T: FromKey>(value: Value) -> T {
    T::from_key(value)
}

/// Converts a file's setting for a parameter of the game's own type.
#[inline(always)]
#[must_use]
pub fn converted<K: Key>(value: Value) -> Option<K> {
    K::from_value(value).ok()
}

/// Calls a parameter's conversion, which is Rust that the macro has written.
#[inline(always)]
pub fn convert<T>(value: Value, conversion: impl Fn(Value) -> Option<T>) -> Option<T> {
    conversion(value)
}

/// What Rust gives for a file's `object` parameter.
#[inline(always)]
pub fn object_argument(object: impl WriteObject) -> Value {
    object.value()
}

impl FromKey for f32 {
    #[inline(always)]
    fn to_key(self) -> Value {
        self.value()
    }

    #[inline(always)]
    fn from_key(value: Value) -> Self {
        match value {
            Value::Number(number) => number,
            Value::Flag(flag) => flag.into(),
            _ => 0.0,
        }
    }
}

impl FromKey for f64 {
    #[expect(clippy::cast_possible_truncation, reason = "it came from an `f32`")]
    fn to_key(self) -> Value {
        Value::Number(self as f32)
    }

    fn from_key(value: Value) -> Self {
        f32::from_key(value).into()
    }
}

impl FromKey for bool {
    #[inline(always)]
    fn to_key(self) -> Value {
        self.value()
    }

    #[inline(always)]
    fn from_key(value: Value) -> Self {
        match value {
            // The same answer, without the way through a number.
            Value::Flag(flag) => flag,
            _ => f32::from_key(value) != 0.0,
        }
    }
}

impl FromKey for [f32; 3] {
    #[inline(always)]
    fn to_key(self) -> Value {
        self.value()
    }

    fn from_key(value: Value) -> Self {
        Self::from_value(value).unwrap_or_default()
    }
}

/// Nodes only read these, since what they write may have a fraction.
macro_rules! integer_keys {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        #[allow(clippy::pedantic, reason = "a key's numbers are `f32`")]
        impl Key for $ty {
            type Objects = NeverObjects;

            #[inline(always)]
            fn value(self) -> Value {
                Value::Number(self as f32)
            }

            fn from_value(value: Value) -> Result<Self, KeyError> {
                let expected = concat!("a whole number that fits a `", stringify!($ty), "`");
                let whole = Self::from_key(value);
                (whole.value() == value).then_some(whole).ok_or(KeyError::WrongType { expected })
            }
        }

        #[allow(clippy::pedantic, reason = "a fraction is cut off, and the range is kept to")]
        impl FromKey for $ty {
            #[inline(always)]
            fn to_key(self) -> Value {
                self.value()
            }

            #[inline(always)]
            fn from_key(value: Value) -> Self {
                f32::from_key(value) as Self
            }
        }

        optional_key!($ty, NeverObjects);
        suit!(ReadNumber: $ty);
        suit!(WriteAny: $ty);
    )*};
}

macro_rules! suit {
    ($access:ident: $($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl $access for $ty {}
        #[diagnostic::do_not_recommend]
        impl $access for Option<$ty> {}
    )*};
}

integer_keys!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// One trait for each thing that a node does with a key, and the types besides `Value` that suit it.
macro_rules! accesses {
    ($($name:ident: $($ty:ty),* => $message:tt, $note:tt;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "this key's type does not suit", note = $note)]
        pub trait $name: Key {}

        #[diagnostic::do_not_recommend]
        impl $name for Value {}
        suit!($name: $($ty),*);
    )*};
}

/// A game's type suits what the type that it is stored as does.
macro_rules! as_stored {
    ($($access:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: AsKey<Stored: $access>> $access for T {}
        #[diagnostic::do_not_recommend]
        impl<T: AsKey<Stored: $access>> $access for Option<T> {}
    )*};
}

as_stored!(WriteFlag WriteNumber WritePosition WriteObject WriteWord WriteAny);
as_stored!(ReadNumber ReadPosition ReadPlace ReadObject ReadWord);

accesses! {
    WriteFlag: bool => "a key of type `{Self}` cannot hold a flag",
        "declare it as `bool`, `Option<bool>` or `Value`";
    WriteNumber: f32 => "a key of type `{Self}` cannot hold a number",
        "declare it as `f32`, `Option<f32>` or `Value`";
    WritePosition: [f32; 3] => "a key of type `{Self}` cannot hold a position",
        "declare it as `[f32; 3]`, `Option<[f32; 3]>` or `Value`";
    WriteObject: ObjectId => "a key of type `{Self}` cannot hold an object",
        "declare it as `ObjectId`, `Option<ObjectId>` or `Value`";
    WriteWord: Word => "a key of type `{Self}` cannot hold a word",
        "declare it as an enum with `#[words(..)]`, or as `Value`";
    ReadWord: Word => "a key of type `{Self}` holds no word",
        "declare it as an enum with `#[words(..)]`, or as `Value`";
    ReadObject: ObjectId => "a key of type `{Self}` holds no object",
        "declare it as `ObjectId`, `Option<ObjectId>` or `Value`";
    WriteAny: bool, f32, [f32; 3], ObjectId, Word => "`{Self}` cannot be a key",
        "declare it as `Value`, `bool`, `f32`, `[f32; 3]`, `ObjectId` or an `Option` of those";
    ReadNumber: f32, bool => "a key of type `{Self}` cannot be read as a number",
        "declare it as `f32` or `bool`, an `Option` of either, or `Value`";
    ReadPosition: [f32; 3] => "a key of type `{Self}` cannot be read as a position",
        "declare it as `[f32; 3]`, `Option<[f32; 3]>` or `Value`";
    ReadPlace: [f32; 3], ObjectId => "a key of type `{Self}` has no place",
        "declare it as `[f32; 3]` or `ObjectId`, an `Option` of either, or `Value`";
    Clear: => "a key of type `{Self}` cannot be emptied",
        "declare it as `Value`, or an `Option` of `bool`, `f32`, `[f32; 3]` or `ObjectId`";
    ReadPresence: => "a key of type `{Self}` cannot be asked whether it is empty",
        "declare it as `Value`, or an `Option` of `bool`, `f32`, `[f32; 3]` or `ObjectId`";
}
