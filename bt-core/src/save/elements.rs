//! Lists that are read and written with no heap.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Something that reads the elements of a list or a pair.
pub trait Elements<'de> {
    type Value;

    fn read<A: SeqAccess<'de>>(self, elements: A) -> Result<Self::Value, A::Error>;
}

pub struct List<E>(pub E);
pub struct Pair<E>(pub E);

impl<'de, E: Elements<'de>> DeserializeSeed<'de> for List<E> {
    type Value = E::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<E::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, E: Elements<'de>> DeserializeSeed<'de> for Pair<E> {
    type Value = E::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<E::Value, D::Error> {
        deserializer.deserialize_tuple(2, List(self.0))
    }
}

impl<'de, E: Elements<'de>> Visitor<'de> for List<E> {
    type Value = E::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list in a tree's running state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<E::Value, A::Error> {
        self.0.read(elements)
    }
}

pub fn next_with<'de, A: SeqAccess<'de>, S: DeserializeSeed<'de>>(
    elements: &mut A,
    seed: S,
) -> Result<S::Value, A::Error> {
    elements
        .next_element_seed(seed)?
        .ok_or_else(|| Error::custom("the tree's running state ends too soon"))
}

pub fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(elements: &mut A) -> Result<T, A::Error> {
    next_with(elements, PhantomData)
}

pub fn skip_rest<'de, A: SeqAccess<'de>>(mut elements: A) -> Result<(), A::Error> {
    while elements.next_element::<IgnoredAny>()?.is_some() {}
    Ok(())
}

/// Counts its items first, since a positional format writes the length before them.
pub struct Items<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Items<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0
            .clone()
            .try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

/// Writes a list of whatever a function shows. The function is called twice, to count first.
pub fn serialize_shown<T: Serialize, S: Serializer>(
    serializer: S,
    show: impl Fn(&mut dyn FnMut(T)),
) -> Result<S::Ok, S::Error> {
    let mut count = 0;
    show(&mut |_| count += 1);
    let mut list = serializer.serialize_seq(Some(count))?;
    let mut result = Ok(());
    show(&mut |item| {
        if result.is_ok() {
            result = list.serialize_element(&item);
        }
    });
    result.and_then(|()| list.end())
}

/// Hands each element of a list on.
pub struct Each<'a, T>(pub &'a mut dyn FnMut(T));

impl<'de, T: Deserialize<'de>> Elements<'de> for Each<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            self.0(element);
        }
        Ok(())
    }
}

/// Lends a text to a function, since keeping it would take a heap.
pub struct WithText<F>(pub F);

impl<'de, F: FnOnce(&str) -> T, T> DeserializeSeed<'de> for WithText<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<F: FnOnce(&str) -> T, T> Visitor<'_> for WithText<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}
