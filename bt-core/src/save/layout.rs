//! A format that goes by position would misread a type whose fields have moved. These hashes make
//! that an error.

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::elements::next;
use crate::machine::Probe;

/// This is 32-bit FNV-1a.
pub(crate) fn hash(text: &str) -> u32 {
    text.bytes()
        .fold(0x811c_9dc5, |hash, byte| mix(hash, byte.into()))
}

fn mix(hash: u32, more: u32) -> u32 {
    (hash ^ more).wrapping_mul(0x0100_0193)
}

/// The hash of a tree's fields, in order. It is never 0.
pub(super) fn of_fields(fields: &[u32]) -> u32 {
    fields
        .iter()
        .fold(1, |hash, &field| mix(hash, field).rotate_left(13))
        | 1
}

/// It is a struct, so that loading it shows how the format reads the tree's own struct.
#[derive(Serialize, Deserialize)]
pub(super) struct Fields {
    pub fields: u32,
}

/// This has the saved hash only if the format goes by position.
pub(super) struct SavedFields(Option<u32>);

impl SavedFields {
    /// Returns whether the format goes by position.
    pub(super) fn check<E: Error>(self, fields: u32) -> Result<bool, E> {
        match self.0 {
            Some(saved) if ![0, fields].contains(&saved) => Err(E::custom(
                "the tree's fields or keys have changed, and this format reads them by position",
            )),
            saved => Ok(saved.is_some()),
        }
    }
}

impl<'de> Deserialize<'de> for SavedFields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Fields", &["fields"], Self(None))
    }
}

impl<'de> Visitor<'de> for SavedFields {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the hash of a tree's fields")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        next(&mut fields).map(Some).map(Self)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(fields)).map(|_| Self(None))
    }
}

/// A hash of the types of the numbers in a value, and of the names and places of its fields and
/// variants. It is a sum, since a set may come back in another order.
pub(super) fn layout_of(value: &impl Serialize) -> u32 {
    let mut sum = 0;
    _ = value.serialize(Layout {
        sum: &mut sum,
        position: 0,
    });
    sum
}

impl<T: Serialize> Probe<&T> {
    /// A save from a format that people read has 0.
    #[must_use]
    pub fn has_layout(self, saved: Option<u32>) -> bool {
        saved.is_none_or(|saved| saved == 0 || saved == layout_of(self.0))
    }
}

pub fn check_layout<E: Error>(node: u16, has_layout: bool) -> Result<(), E> {
    has_layout.then_some(()).ok_or_else(|| {
        E::custom(format_args!(
            "a type in node {node} has changed, and this format reads it by position"
        ))
    })
}

struct Layout<'a> {
    sum: &'a mut u32,
    /// This counts the fields of a struct.
    position: u32,
}

impl Layout<'_> {
    fn add(self, name: &str, position: u32) -> Self {
        *self.sum = self
            .sum
            .wrapping_add(mix(hash(name), position).rotate_left(position));
        self
    }

    fn within(&mut self, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        value.serialize(Layout {
            sum: self.sum,
            position: 0,
        })
    }

    fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        self.position += 1;
        Layout {
            sum: self.sum,
            position: 0,
        }
        .add(name, self.position);
        // The running state of a nested tree may be patched, and has its own checks.
        if name == "__bt" || name == "__run" {
            Ok(())
        } else {
            self.within(value)
        }
    }
}

macro_rules! leaves {
    ($($method:ident($($ty:ty)?))*) => {$(
        fn $method(self $(, _: $ty)?) -> fmt::Result {
            self.add(stringify!($method), 0);
            Ok(())
        }
    )*};
}

type Name = &'static str;

impl Serializer for Layout<'_> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves! {
        serialize_bool(bool) serialize_char(char) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_str(&str) serialize_bytes(&[u8]) serialize_none() serialize_unit() serialize_unit_struct(Name)
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, _: &T) -> fmt::Result {
        self.serialize_str("")
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> fmt::Result {
        self.within(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        _: Name,
        value: &T,
    ) -> fmt::Result {
        self.within(value)
    }

    fn serialize_unit_variant(self, _: Name, index: u32, variant: Name) -> fmt::Result {
        self.add(variant, index).serialize_unit()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> fmt::Result {
        self.add(variant, index).within(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        index: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        Ok(self.add(variant, index))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        index: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        Ok(self.add(variant, index))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ident)?) => $call:ident),* })*) => {$(
        impl ser::$compound for Layout<'_> {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> fmt::Result {
                self.$call($($name,)? value)
            })*

            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() => within }
    SerializeTuple { serialize_element() => within }
    SerializeTupleStruct { serialize_field() => within }
    SerializeTupleVariant { serialize_field() => within }
    SerializeMap { serialize_key() => within, serialize_value() => within }
    SerializeStruct { serialize_field(name) => field }
    SerializeStructVariant { serialize_field(name) => field }
}
