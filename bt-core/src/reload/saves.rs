//! Saves the state of a use of a game's kind, as the number of its build and then that state.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub trait LoadsBuilds: Sized {
    /// `None` if this game has no such build.
    fn load_build<'de, D: Deserializer<'de>>(
        build: usize,
        from: D,
    ) -> Result<Option<Self>, D::Error>;
}

impl LoadsBuilds for super::NoBody {
    fn load_build<'de, D: Deserializer<'de>>(_: usize, from: D) -> Result<Option<Self>, D::Error> {
        skip_build(from)
    }
}

pub fn skip_build<'de, B, D: Deserializer<'de>>(from: D) -> Result<Option<B>, D::Error> {
    serde::de::IgnoredAny::deserialize(from).map(|_| None)
}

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
