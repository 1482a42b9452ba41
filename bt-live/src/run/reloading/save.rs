//! Tells the forms of a wrapper's save apart. `docs/save-format.md` describes them.
//!
//! An agent that runs compiled code is saved as the bare tree, so that saves pass between builds.
//! A positional format cannot be read twice, so the tree's own loader is started either way, and is
//! broken off if the first field shows another form.

use std::fmt;
use std::marker::PhantomData;

use bt_core::__private::Compiled;
use bt_core::Value;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    DeserializeSeed, Error, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

pub(super) const VERSION: u32 = 2;
/// How many parts the list in the only field has. No tree's running state has as many.
pub(super) const PARTS: usize = 6;

/// What a save holds. `R` is an agent that was interpreted.
pub(super) enum Saved<T, R> {
    Compiled(T),
    Interpreted(R),
}

/// The parts of an interpreted agent's save that come before its run.
pub(super) struct Head<T> {
    /// It is empty if the agent ran the tree's own files.
    pub mod_path: String,
    #[cfg_attr(
        not(feature = "mods"),
        expect(dead_code, reason = "there is no mod to find")
    )]
    pub hashes: [u64; 3],
    pub tree: T,
    /// These are the keys that are no fields, by name.
    pub keys: Vec<(String, Value)>,
}

impl<'de, T: Compiled<State: Deserialize<'de>>> Head<T> {
    /// Goes on in the compiled tree, as after any other patch.
    pub fn into_compiled<A: SeqAccess<'de>>(mut self, mut run: A) -> Result<T, A::Error> {
        *self.tree.state_mut() = next(&mut run)?;
        for (name, value) in self.keys {
            _ = self.tree.set(&name, value);
        }
        Ok(self.tree)
    }
}

/// What this build makes of an agent that was interpreted.
pub(super) trait Interpreted<'de, T>: Sized {
    /// This is the run of a mod in version 1.
    type Released: Deserialize<'de>;

    /// `run` has one more element.
    fn load<A: SeqAccess<'de>>(head: Head<T>, run: A) -> Result<Self, A::Error>;

    fn load_released<E: Error>(tree: T, run: Self::Released) -> Result<Self, E>;
}

impl<'de, T: Deserialize<'de>, R: Interpreted<'de, T>> Deserialize<'de> for Saved<T, R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut found = None;
        let bare = T::deserialize(Peeking {
            inner: deserializer,
            found: &mut found,
        });
        found.map_or(bare.map(Self::Compiled), Ok)
    }
}

impl<'de, T: Deserialize<'de>, R: Interpreted<'de, T>> Saved<T, R> {
    fn from_parts<A: SeqAccess<'de>>(mut parts: A) -> Result<Self, A::Error> {
        check_version(next(&mut parts)?, VERSION)?;
        let (mod_path, hashes) = (next(&mut parts)?, next(&mut parts)?);
        let (tree, keys) = (next(&mut parts)?, next(&mut parts)?);
        R::load(
            Head {
                mod_path,
                hashes,
                tree,
                keys,
            },
            parts,
        )
        .map(Self::Interpreted)
    }

    fn from_version_1<E: Error>(tree: T, run: Option<R::Released>) -> Result<Self, E> {
        match run {
            Some(run) => R::load_released(tree, run).map(Self::Interpreted),
            None => Ok(Self::Compiled(tree)),
        }
    }
}

#[derive(Deserialize)]
struct Version1<T, R> {
    #[serde(rename = "version", deserialize_with = "must_be_1")]
    _version: (),
    tree: T,
    run: Option<R>,
}

fn must_be_1<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    check_version(u32::deserialize(deserializer)?, 1)
}

fn check_version<E: Error>(found: u32, expected: u32) -> Result<(), E> {
    (found == expected).then_some(()).ok_or_else(|| {
        E::custom(format_args!("the save has format version {found}, but this build of bt-live reads versions 1 and {VERSION}"))
    })
}

fn next<'de, A: SeqAccess<'de>, V: Deserialize<'de>>(parts: &mut A) -> Result<V, A::Error> {
    parts
        .next_element()?
        .ok_or_else(|| Error::custom("the save ends too soon"))
}

/// Stands between the tree's loader and the format, in each of serde's roles in turn. If the save
/// has another form, it leaves that in `found` and makes the loader fail.
struct Peeking<'a, I, T, R> {
    inner: I,
    found: &'a mut Option<Saved<T, R>>,
}

fn broken_off<E: Error>() -> E {
    E::custom("the save is not that of a bare tree")
}

macro_rules! forward {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($name,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>, T: Deserialize<'de>, R: Interpreted<'de, T>> Deserializer<'de>
    for Peeking<'_, D, T, R>
{
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        // RON would hold the struct's name against the other forms.
        if self.inner.is_human_readable() {
            return self.deserialize_map(visitor);
        }
        let visitor = Peeking {
            inner: visitor,
            found: self.found,
        };
        self.inner
            .deserialize_struct(name, fields, visitor)?
            .ok_or_else(broken_off)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let visitor = Peeking {
            inner: visitor,
            found: self.found,
        };
        self.inner.deserialize_any(visitor)?.ok_or_else(broken_off)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }

    forward! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_u8()
        deserialize_u16() deserialize_u32() deserialize_u64() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit()
        deserialize_seq() deserialize_identifier() deserialize_ignored_any() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

impl<'de, V: Visitor<'de>, T: Deserialize<'de>, R: Interpreted<'de, T>> Visitor<'de>
    for Peeking<'_, V, T, R>
{
    type Value = Option<V::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let first = map
            .next_key::<FieldName>()?
            .map(|FieldName::Other(name)| name);
        *self.found = Some(match first.as_deref() {
            Some("__run") => {
                let saved = map.next_value_seed(PartsOf(PhantomData))?;
                while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
                saved
            }
            Some("version" | "tree" | "run") => {
                let saved =
                    Version1::deserialize(MapAccessDeserializer::new(Replayed { first, map }))?;
                Saved::from_version_1::<A::Error>(saved.tree, saved.run)?
            }
            _ => return self.inner.visit_map(Replayed { first, map }).map(Some),
        });
        Ok(None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let bare = self.inner.visit_seq(Fields {
            fields,
            found: Some(&mut *self.found),
        });
        if self.found.is_some() {
            Ok(None)
        } else {
            bare.map(Some)
        }
    }
}

struct PartsOf<T, R>(PhantomData<(T, R)>);

impl<'de, T: Deserialize<'de>, R: Interpreted<'de, T>> DeserializeSeed<'de> for PartsOf<T, R> {
    type Value = Saved<T, R>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, R: Interpreted<'de, T>> Visitor<'de> for PartsOf<T, R> {
    type Value = Saved<T, R>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an interpreted run")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Self::Value, A::Error> {
        Saved::from_parts(parts)
    }
}

/// The name of a field, which RON writes without quotes.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum FieldName {
    Other(String),
}

/// A map whose first key has been read already.
struct Replayed<A> {
    first: Option<String>,
    map: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Replayed<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.first.take() {
            Some(key) => seed.deserialize(key.into_deserializer()).map(Some),
            None => self.map.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

/// A struct's fields in a positional format. It has `found` until the first has been read.
struct Fields<'a, A, T, R> {
    fields: A,
    found: Option<&'a mut Option<Saved<T, R>>>,
}

impl<'de, A: SeqAccess<'de>, T: Deserialize<'de>, R: Interpreted<'de, T>> SeqAccess<'de>
    for Fields<'_, A, T, R>
{
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        match self.found.take() {
            Some(found) => self
                .fields
                .next_element_seed(FirstField { seed, found })?
                .flatten()
                .ok_or_else(broken_off)
                .map(Some),
            None => self.fields.next_element_seed(seed),
        }
    }
}

/// The list that every form begins with, whose length tells them apart.
struct FirstField<'a, S, T, R> {
    seed: S,
    found: &'a mut Option<Saved<T, R>>,
}

impl<'de, S: DeserializeSeed<'de>, T: Deserialize<'de>, R: Interpreted<'de, T>> DeserializeSeed<'de>
    for FirstField<'_, S, T, R>
{
    type Value = Option<S::Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, S: DeserializeSeed<'de>, T: Deserialize<'de>, R: Interpreted<'de, T>> Visitor<'de>
    for FirstField<'_, S, T, R>
{
    type Value = Option<S::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tree's running state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        *self.found = Some(match list.size_hint() {
            Some(PARTS) => Saved::from_parts(list)?,
            // Version 1 begins with its number, which reads as the length of a list.
            Some(1) => next(&mut list).and_then(|(tree, run)| Saved::from_version_1(tree, run))?,
            _ => {
                return self
                    .seed
                    .deserialize(SeqAccessDeserializer::new(list))
                    .map(Some);
            }
        });
        Ok(None)
    }
}
