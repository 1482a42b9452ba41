//! Saves the game's own values so that they load as they were.
//!
//! JSON has no infinity or NaN, and writes them as `null`. TOML has no null, and leaves a `None` out.
//! These adapters stand between a value and the format, and write both as text.

mod or_null;
mod read;
mod write;

use core::any::type_name;
use core::marker::PhantomData;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::machine::{Probe, Sealed};

/// What TOML has in place of `None` or a unit.
const NULL: &str = "__bt_null";

/// Whether an error type is that of a format. serde has no way to ask what a format can write.
fn is_of<E>(format: &str) -> bool {
    let krate = type_name::<E>().split("::").next();
    krate.is_some_and(|name| name.contains(format))
}

/// How far into a value the adapters reach. Without a limit, a tree that holds its own type would
/// need adapters around adapters without end.
type Reach = Above<Above<Above<Above<Above<Above<Bottom>>>>>>;

struct Bottom;
struct Above<N>(PhantomData<N>);

trait Depth {
    fn serialize<T: Serialize + ?Sized, S: Serializer>(
        value: &T,
        inner: S,
    ) -> Result<S::Ok, S::Error>;

    fn deserialize<'de, T: DeserializeSeed<'de>, D: Deserializer<'de>>(
        seed: T,
        inner: D,
    ) -> Result<T::Value, D::Error>;
}

impl Depth for Bottom {
    fn serialize<T: Serialize + ?Sized, S: Serializer>(
        value: &T,
        inner: S,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(inner)
    }

    fn deserialize<'de, T: DeserializeSeed<'de>, D: Deserializer<'de>>(
        seed: T,
        inner: D,
    ) -> Result<T::Value, D::Error> {
        seed.deserialize(inner)
    }
}

impl<N: Depth> Depth for Above<N> {
    fn serialize<T: Serialize + ?Sized, S: Serializer>(
        value: &T,
        inner: S,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(write::Exact::<S, N>::new(inner))
    }

    fn deserialize<'de, T: DeserializeSeed<'de>, D: Deserializer<'de>>(
        seed: T,
        inner: D,
    ) -> Result<T::Value, D::Error> {
        seed.deserialize(read::Exact::<D, N>::new(inner))
    }
}

pub fn save_exactly<T: Serialize + ?Sized, S: Serializer>(
    value: &T,
    to: S,
) -> Result<S::Ok, S::Error> {
    Reach::serialize(value, to)
}

pub fn load_exactly<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    Reach::deserialize(PhantomData, from)
}

/// A tree looks after its own values. Adapters around those would only slow the build.
impl<T: Sealed> Probe<PhantomData<T>> {
    pub fn save_value<S: Serializer>(self, value: &T, to: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize,
    {
        value.serialize(to)
    }

    pub fn load_value<'de, D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error>
    where
        T: Deserialize<'de>,
    {
        T::deserialize(from)
    }
}

/// The same for every other type.
pub trait NoTree<T>: Sized {
    fn save_value<S: Serializer>(self, value: &T, to: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize,
    {
        save_exactly(value, to)
    }

    fn load_value<'de, D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error>
    where
        T: Deserialize<'de>,
    {
        load_exactly(from)
    }
}

impl<T> NoTree<T> for Probe<PhantomData<T>> {}

/// The probe for the type of a value.
#[must_use]
pub fn probe_of<T>(_: &T) -> Probe<PhantomData<T>> {
    Probe(PhantomData)
}
