//! Units and `None`s, which not every format can write, or read back as they were.

use core::any::type_name;
use core::fmt;

use serde::de::{IgnoredAny, IntoDeserializer};
use serde::ser::Impossible;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Whether a value is a unit or `None` in a format that has neither, which TOML has not.
///
/// serde has no way to ask a format that, so this goes by its name. Loading does not: a format
/// that is missed fails to save, with an error of its own.
pub(super) fn is_unwritable<S: Serializer>(value: &impl Serialize) -> bool {
    let krate = type_name::<S::Error>().split("::").next();
    krate.is_some_and(|name| name.contains("toml")) && value.serialize(OnlyNull).is_ok()
}

/// Loads a node's state, which may be a unit. Inside a tagged enum or a flattened struct, serde
/// turns CBOR's units into `None`s and then refuses them.
pub fn load_state<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    // What serde has buffered counts as human-readable, whatever its format.
    if size_of::<T>() == 0
        && from.is_human_readable()
        && let Ok(unit) = T::deserialize(IntoDeserializer::<D::Error>::into_deserializer(()))
    {
        return IgnoredAny::deserialize(from).map(|_| unit);
    }
    T::deserialize(from)
}

/// Takes units and `None`, and nothing else.
struct OnlyNull;

macro_rules! answer {
    ($answer:expr => $($method:ident $(<$any:ident>)? ($($argument:ty),*) -> $ok:ty;)*) => {$(
        fn $method $(<$any: Serialize + ?Sized>)? (self $(, _: $argument)*) -> Result<$ok, fmt::Error> {
            $answer
        }
    )*};
}

type Name = &'static str;
type Refused = Impossible<(), fmt::Error>;

impl Serializer for OnlyNull {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Refused;
    type SerializeTuple = Refused;
    type SerializeTupleStruct = Refused;
    type SerializeTupleVariant = Refused;
    type SerializeMap = Refused;
    type SerializeStruct = Refused;
    type SerializeStructVariant = Refused;

    answer! { Ok(()) =>
        serialize_none() -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
    }

    answer! { Err(fmt::Error) =>
        serialize_bool(bool) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_u32(u32) -> ();
        serialize_u64(u64) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_some<T>(&T) -> ();
        serialize_unit_variant(Name, u32, Name) -> ();
        serialize_newtype_struct<T>(Name, &T) -> ();
        serialize_newtype_variant<T>(Name, u32, Name, &T) -> ();
        serialize_seq(Option<usize>) -> Refused;
        serialize_tuple(usize) -> Refused;
        serialize_tuple_struct(Name, usize) -> Refused;
        serialize_tuple_variant(Name, u32, Name, usize) -> Refused;
        serialize_map(Option<usize>) -> Refused;
        serialize_struct(Name, usize) -> Refused;
        serialize_struct_variant(Name, u32, Name, usize) -> Refused;
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }
}
