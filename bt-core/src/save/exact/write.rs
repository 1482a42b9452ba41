//! The adapter for saving.

use core::fmt::Display;
use core::marker::PhantomData;

use serde::{Serialize, Serializer, ser};

use super::{Depth, NULL, is_of};

/// It wraps a serializer, a compound or a value, and hands what is within to the depth `N`.
pub(super) struct Exact<X, N> {
    inner: X,
    depth: PhantomData<N>,
}

impl<X, N> Exact<X, N> {
    pub(super) fn new(inner: X) -> Self {
        Self {
            inner,
            depth: PhantomData,
        }
    }
}

impl<T: Serialize + ?Sized, N: Depth> Serialize for Exact<&T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        N::serialize(self.inner, serializer)
    }
}

type Name = &'static str;

macro_rules! plain {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method(self, $($name: $ty),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name),*)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident($ty:ty))*) => {$(
        fn $method(self, number: $ty) -> Result<S::Ok, S::Error> {
            if !number.is_finite() && is_of::<S::Error>("json") {
                self.inner.collect_str(&number)
            } else {
                self.inner.$method(number)
            }
        }
    )*};
}

macro_rules! units {
    ($($method:ident($($name:ident)?))*) => {$(
        fn $method(self $(, $name: Name)?) -> Result<S::Ok, S::Error> {
            if is_of::<S::Error>("toml") { self.inner.serialize_str(NULL) } else { self.inner.$method($($name)?) }
        }
    )*};
}

macro_rules! wrappers {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($name: $ty,)* value: &T) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name,)* &Exact::<_, N>::new(value))
        }
    )*};
}

macro_rules! openers {
    ($($method:ident($($name:ident: $ty:ty),*) -> $compound:ident)*) => {$(
        type $compound = Exact<S::$compound, N>;

        fn $method(self, $($name: $ty),*) -> Result<Self::$compound, S::Error> {
            Ok(Exact::new(self.inner.$method($($name),*)?))
        }
    )*};
}

impl<S: Serializer, N: Depth> Serializer for Exact<S, N> {
    type Ok = S::Ok;
    type Error = S::Error;

    plain! {
        serialize_bool(value: bool) serialize_char(value: char) serialize_str(value: &str) serialize_bytes(value: &[u8])
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32) serialize_i64(value: i64)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32) serialize_u64(value: u64)
        serialize_i128(value: i128) serialize_u128(value: u128)
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }
    floats! { serialize_f32(f32) serialize_f64(f64) }
    units! { serialize_unit() serialize_unit_struct(name) }
    wrappers! {
        serialize_some() serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }
    openers! {
        serialize_seq(len: Option<usize>) -> SerializeSeq
        serialize_tuple(len: usize) -> SerializeTuple
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant
        serialize_map(len: Option<usize>) -> SerializeMap
        serialize_struct(name: Name, len: usize) -> SerializeStruct
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        if is_of::<S::Error>("toml") {
            self.inner.serialize_str(NULL)
        } else {
            self.inner.serialize_none()
        }
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.collect_str(value)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

macro_rules! compounds {
    ($($compound:ident::$method:ident($($name:ident)?)  { $($more:item)* })*) => {$(
        impl<C: ser::$compound, N: Depth> ser::$compound for Exact<C, N> {
            type Ok = C::Ok;
            type Error = C::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<(), C::Error> {
                self.inner.$method($($name,)? &Exact::<_, N>::new(value))
            }

            fn end(self) -> Result<C::Ok, C::Error> {
                self.inner.end()
            }

            $($more)*
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() {}
    SerializeTuple::serialize_element() {}
    SerializeTupleStruct::serialize_field() {}
    SerializeTupleVariant::serialize_field() {}
    SerializeStruct::serialize_field(name) {}
    SerializeStructVariant::serialize_field(name) {}
    SerializeMap::serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), C::Error> {
            self.inner.serialize_key(key)
        }
    }
}
