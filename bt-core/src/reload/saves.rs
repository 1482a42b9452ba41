//! Saves and loads the values in a use of a game's kind, whichever build it is of.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serializer};

use crate::save::exports::Expected;

pub trait SavesBuilds {
    fn save_value<S: Serializer>(&self, node: usize, to: S) -> Result<S::Ok, S::Error>;
}

impl SavesBuilds for super::NoBody {
    fn save_value<S: Serializer>(&self, _: usize, _: S) -> Result<S::Ok, S::Error> {
        match *self {}
    }
}

pub trait LoadsBuilds: Sized {
    fn load_value<'de, D: Deserializer<'de>>(
        &mut self,
        node: usize,
        expected: Expected,
        from: D,
    ) -> Result<(), D::Error>;

    /// Loads a whole body from a mod's save of version 1. It gives `None` if the game has no such build, or it has changed.
    fn load_build<'de, D: Deserializer<'de>>(
        build: usize,
        from: D,
    ) -> Result<Option<Self>, D::Error>;
}

impl LoadsBuilds for super::NoBody {
    fn load_value<'de, D: Deserializer<'de>>(
        &mut self,
        _: usize,
        _: Expected,
        _: D,
    ) -> Result<(), D::Error> {
        match *self {}
    }

    fn load_build<'de, D: Deserializer<'de>>(_: usize, from: D) -> Result<Option<Self>, D::Error> {
        skip_build(from)
    }
}

pub fn skip_build<'de, B, D: Deserializer<'de>>(from: D) -> Result<Option<B>, D::Error> {
    serde::de::IgnoredAny::deserialize(from).map(|_| None)
}

/// A mod's save of version 1 has the number of a build, and then its state.
pub struct LoadedBody<B>(pub Option<B>);

impl<'de, B: LoadsBuilds> Deserialize<'de> for LoadedBody<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_tuple(2, Build(0, PhantomData))
            .map(Self)
    }
}

struct Build<B>(usize, PhantomData<B>);

impl<'de, B: LoadsBuilds> Visitor<'de> for Build<B> {
    type Value = Option<B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the number of a kind's build, and its state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Option<B>, A::Error> {
        let too_short = || Error::invalid_length(1, &self);
        let number = pair.next_element()?.ok_or_else(too_short)?;
        pair.next_element_seed(Self(number, PhantomData))?
            .ok_or_else(too_short)
    }
}

impl<'de, B: LoadsBuilds> DeserializeSeed<'de> for Build<B> {
    type Value = Option<B>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Option<B>, D::Error> {
        B::load_build(self.0, deserializer)
    }
}
