//! Reads an `Option` from TOML, where it takes a look at the value to tell `None`.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::NULL;

/// Gives the visitor of an `Option` whatever TOML has, as `Some` unless it stands for `None`.
pub(super) struct OrNull<V>(pub V);

macro_rules! present {
    ($($method:ident($ty:ty) => $variant:ident)*) => {$(
        fn $method<E: Error>(self, value: $ty) -> Result<V::Value, E> {
            self.0.visit_some(Seen(Scalar(Kind::$variant(value), PhantomData)))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for OrNull<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    present! { visit_bool(bool) => Flag visit_i64(i64) => Signed visit_u64(u64) => Unsigned visit_f64(f64) => Float }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        if text == NULL {
            self.0.visit_none()
        } else {
            self.0
                .visit_some(Seen(Scalar(Kind::Text(text), PhantomData)))
        }
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_none()
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_none()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_some(Seen(SeqAccessDeserializer::new(access)))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_some(Seen(MapAccessDeserializer::new(access)))
    }
}

/// One type serves all scalars, since each would need its own copy of the code that reads the value.
struct Scalar<'a, E>(Kind<'a>, PhantomData<E>);

enum Kind<'a> {
    Flag(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(&'a str),
}

type Name = &'static str;

impl<'de, E: Error> Deserializer<'de> for Scalar<'_, E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Kind::Flag(flag) => visitor.visit_bool(flag),
            Kind::Signed(number) => visitor.visit_i64(number),
            Kind::Unsigned(number) => visitor.visit_u64(number),
            Kind::Float(number) => visitor.visit_f64(number),
            Kind::Text(text) => visitor.visit_str(text),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.0 {
            Kind::Text(variant) => visitor.visit_enum(variant.into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// A value that has been looked at. serde's own deserializers do not see through a newtype.
struct Seen<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Seen<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: Name,
        variants: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
