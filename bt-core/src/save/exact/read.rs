//! The adapter for loading.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

use super::or_null::OrNull;
use super::{Depth, NULL, is_of};
use crate::save::float::NumberOrText;

/// It wraps whatever serde passes between a format and a type, and hands what is within to the depth `N`.
pub(super) struct Exact<X, N>(X, PhantomData<N>);

impl<X, N> Exact<X, N> {
    pub(super) fn new(inner: X) -> Self {
        Self(inner, PhantomData)
    }
}

impl<'de, T: DeserializeSeed<'de>, N: Depth> DeserializeSeed<'de> for Exact<T, N> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        N::deserialize(self.0, deserializer)
    }
}

type Name = &'static str;

macro_rules! requests {
    ($owner:ident: $($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, $owner::Error> {
            self.0.$method($($name,)* Exact::<_, N>::new(visitor))
        }
    )*};
}

macro_rules! floats {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            if is_of::<D::Error>("json") {
                visitor.visit_f64(self.0.deserialize_any(NumberOrText)?)
            } else {
                self.0.$method(visitor)
            }
        }
    )*};
}

// TOML has a text for a unit. Inside a tagged enum or a flattened struct, which always counts as
// human-readable, serde turns CBOR's unit into a `None`.
macro_rules! units {
    ($($method:ident($($name:ident)?))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: Name,)? visitor: V) -> Result<V::Value, D::Error> {
            if self.0.is_human_readable() {
                IgnoredAny::deserialize(self.0).and_then(|_| visitor.visit_unit())
            } else {
                self.0.$method($($name,)? visitor)
            }
        }
    )*};
}

impl<'de, D: Deserializer<'de>, N: Depth> Deserializer<'de> for Exact<D, N> {
    type Error = D::Error;

    requests! { D:
        deserialize_any() deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bytes() deserialize_byte_buf() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any() deserialize_tuple(len: usize)
        deserialize_newtype_struct(name: Name) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_struct(name: Name, fields: &'static [Name]) deserialize_enum(name: Name, variants: &'static [Name])
    }
    floats! { deserialize_f32 deserialize_f64 }
    units! { deserialize_unit() deserialize_unit_struct(name) }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = Exact::<_, N>::new(visitor);
        // TOML's error holds a message. The constant spares most other formats a second copy of the
        // code for whatever is in the `Option`.
        if const { size_of::<D::Error>() > size_of::<usize>() } && is_of::<D::Error>("toml") {
            self.0.deserialize_any(OrNull(visitor))
        } else {
            self.0.deserialize_option(visitor)
        }
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! scalars {
    ($($method:ident($($name:ident: $ty:ty)?))*) => {$(
        fn $method<E: Error>(self $(, $name: $ty)?) -> Result<V::Value, E> {
            self.0.$method($($name)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>, N: Depth> Visitor<'de> for Exact<V, N> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    scalars! {
        visit_bool(value: bool) visit_char(value: char) visit_f32(value: f32) visit_f64(value: f64)
        visit_i8(value: i8) visit_i16(value: i16) visit_i32(value: i32) visit_i64(value: i64) visit_i128(value: i128)
        visit_u8(value: u8) visit_u16(value: u16) visit_u32(value: u32) visit_u64(value: u64) visit_u128(value: u128)

        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8]) visit_none() visit_unit()
    }

    // A flattened struct or an untagged enum buffers its content before it asks for an `Option`.
    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        if is_null::<E>(text) {
            self.0.visit_none()
        } else {
            self.0.visit_str(text)
        }
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<V::Value, E> {
        if is_null::<E>(text) {
            self.0.visit_none()
        } else {
            self.0.visit_borrowed_str(text)
        }
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        N::deserialize(InOption(self.0), deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<V::Value, D::Error> {
        N::deserialize(InNewtype(self.0), deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Exact::<_, N>::new(access))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Exact::<_, N>::new(access))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Exact::<_, N>::new(access))
    }
}

fn is_null<E>(text: &str) -> bool {
    text == NULL && is_of::<E>("toml")
}

struct InOption<V>(V);
struct InNewtype<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for InOption<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(deserializer)
    }
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for InNewtype<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(deserializer)
    }
}

impl<'de, A: SeqAccess<'de>, N: Depth> SeqAccess<'de> for Exact<A, N> {
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        self.0.next_element_seed(Exact::<_, N>::new(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, A: MapAccess<'de>, N: Depth> MapAccess<'de> for Exact<A, N> {
    type Error = A::Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        self.0.next_value_seed(Exact::<_, N>::new(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, A: EnumAccess<'de>, N: Depth> EnumAccess<'de> for Exact<A, N> {
    type Error = A::Error;
    type Variant = Exact<A::Variant, N>;

    fn variant_seed<T: DeserializeSeed<'de>>(
        self,
        seed: T,
    ) -> Result<(T::Value, Self::Variant), A::Error> {
        let (name, variant) = self.0.variant_seed(seed)?;
        Ok((name, Exact::new(variant)))
    }
}

impl<'de, A: VariantAccess<'de>, N: Depth> VariantAccess<'de> for Exact<A, N> {
    type Error = A::Error;

    requests! { A: tuple_variant(len: usize) struct_variant(fields: &'static [Name]) }

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, A::Error> {
        self.0.newtype_variant_seed(Exact::<_, N>::new(seed))
    }
}
