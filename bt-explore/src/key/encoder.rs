//! A serde format in which values that differ never have the same bytes.
//!
//! Compact formats leave out types and names, so they confuse the variants of an untagged enum, or
//! two fields that are skipped in turn. Readable ones confuse `None` with `Some(None)`.

use std::any::type_name;

use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

type Written = Result<(), Error>;
type Name = &'static str;

/// Each value begins with one of these.
#[derive(Clone, Copy)]
enum Tag {
    Bool,
    Char,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    Text,
    Bytes,
    None,
    Some,
    Unit,
    Name,
    List,
    Map,
    End,
}

pub(super) struct Encoder<'a>(pub &'a mut Vec<u8>);

impl Encoder<'_> {
    #[inline]
    fn tag(&mut self, tag: Tag) -> &mut Self {
        self.0.push(tag as u8);
        self
    }

    /// No UTF-8 text has the byte that ends it.
    #[inline]
    fn text(&mut self, tag: Tag, text: &str) -> &mut Self {
        self.tag(tag).0.extend_from_slice(text.as_bytes());
        self.0.push(0xff);
        self
    }

    /// Two hashed collections with the same items may list them in different orders.
    fn collect<I: IntoIterator<Item: Serialize>>(
        &mut self,
        tag: Tag,
        items: I,
        is_hashed: bool,
    ) -> Written {
        self.tag(tag);
        if is_hashed {
            let encode = |item: I::Item| {
                let mut bytes = Vec::new();
                item.serialize(&mut Encoder(&mut bytes)).map(|()| bytes)
            };
            let items: Result<Vec<_>, _> = items.into_iter().map(encode).collect();
            let mut items = items?;
            items.sort_unstable();
            self.0.extend(items.into_iter().flatten());
        } else {
            for item in items {
                item.serialize(&mut *self)?;
            }
        }
        self.tag(Tag::End);
        Ok(())
    }
}

/// Only its name tells that a collection's order means nothing.
#[inline]
fn is_hashed<I>() -> bool {
    let name = type_name::<I>();
    name.starts_with("&std::collections::hash::") || name.starts_with("&hashbrown::")
}

macro_rules! numbers {
    ($($method:ident($ty:ty) $tag:ident)*) => {$(
        #[inline]
        fn $method(self, number: $ty) -> Written {
            self.tag(Tag::$tag).0.extend_from_slice(&number.to_le_bytes());
            Ok(())
        }
    )*};
}

macro_rules! openers {
    ($($method:ident($($parameter:tt: $ty:ty),*) $compound:ident $tag:ident $($name:ident)?;)*) => {$(
        type $compound = Self;

        #[inline]
        fn $method(self, $($parameter: $ty),*) -> Result<Self, Error> {
            Ok(self$(.text(Tag::Name, $name))?.tag(Tag::$tag))
        }
    )*};
}

impl Serializer for &mut Encoder<'_> {
    type Ok = ();
    type Error = Error;

    numbers! {
        serialize_f32(f32) F32 serialize_f64(f64) F64
        serialize_i8(i8) I8 serialize_i16(i16) I16 serialize_i32(i32) I32
        serialize_i64(i64) I64 serialize_i128(i128) I128
        serialize_u8(u8) U8 serialize_u16(u16) U16 serialize_u32(u32) U32
        serialize_u64(u64) U64 serialize_u128(u128) U128
    }

    openers! {
        serialize_seq(_: Option<usize>) SerializeSeq List;
        serialize_tuple(_: usize) SerializeTuple List;
        serialize_map(_: Option<usize>) SerializeMap Map;
        serialize_tuple_struct(name: Name, _: usize) SerializeTupleStruct List name;
        serialize_struct(name: Name, _: usize) SerializeStruct Map name;
        serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) SerializeTupleVariant List name;
        serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) SerializeStructVariant Map name;
    }

    #[inline]
    fn serialize_bool(self, flag: bool) -> Written {
        self.tag(Tag::Bool).0.push(flag.into());
        Ok(())
    }

    fn serialize_char(self, letter: char) -> Written {
        self.tag(Tag::Char).serialize_u32(letter.into())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Written {
        self.text(Tag::Text, text);
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect(Tag::Bytes, bytes, false)
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.tag(Tag::None);
        Ok(())
    }

    fn serialize_some<V: Serialize + ?Sized>(self, value: &V) -> Written {
        value.serialize(self.tag(Tag::Some))
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.tag(Tag::Unit);
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, name: Name) -> Written {
        self.text(Tag::Name, name).serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Written {
        self.serialize_unit_struct(variant)
    }

    fn serialize_newtype_struct<V: Serialize + ?Sized>(self, name: Name, value: &V) -> Written {
        value.serialize(self.text(Tag::Name, name))
    }

    fn serialize_newtype_variant<V: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &V,
    ) -> Written {
        self.serialize_newtype_struct(variant, value)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Written {
        self.collect(Tag::List, items, is_hashed::<I>())
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Written {
        self.collect(Tag::Map, entries, is_hashed::<I>())
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ident)?))* })*) => {$(
        impl ser::$compound for &mut Encoder<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<V: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &V) -> Written {
                $(self.text(Tag::Name, $name);)?
                value.serialize(&mut **self)
            })*

            #[inline]
            fn end(self) -> Written {
                self.tag(Tag::End);
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
