//! A `Behavior` as it is saved. Version 1 ends before `slept`.

use std::fmt;
use std::marker::PhantomData;

use bt_core::{Runner, Tree};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Behavior, Marks};
use crate::random::AgentRng;
use crate::save::{Version, check_noise_count};

const FIELDS: &[&str] = &["version", "noises", "dice", "stopping", "runner", "slept"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Behavior")]
struct Saved<R> {
    version: Version<2>,
    noises: u64,
    dice: AgentRng,
    stopping: bool,
    runner: R,
    /// The tree has slept this many nanoseconds that it has not been told of.
    slept: Option<u64>,
}

impl<T: Tree + Send + Sync + Serialize> Serialize for Behavior<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: Version::default(),
            noises: self.noises,
            dice: self.rng.clone(),
            stopping: self.stopping,
            runner: &self.runner,
            slept: self.sleep.nanos(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: Tree + Send + Sync + Deserialize<'de>> Deserialize<'de> for Behavior<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved: Saved<Runner<T>> =
            deserializer.deserialize_struct("Behavior", FIELDS, AnyVersion(PhantomData))?;
        Ok(Self {
            noises: check_noise_count(saved.noises)?,
            rng: saved.dice,
            stopping: saved.stopping,
            sleep: saved.slept.into(),
            marks: Marks::default(),
            runner: saved.runner,
        })
    }
}

/// A format without field names cannot tell that `slept` is missing, so the version must.
struct AnyVersion<R>(PhantomData<R>);

impl<'de, R: Deserialize<'de>> Visitor<'de> for AnyVersion<R> {
    type Value = Saved<R>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved `Behavior`")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved<R>, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved<R>, A::Error> {
        let fields = &mut fields;
        let version: Version<2> = next(fields)?;
        Ok(Saved {
            version,
            noises: next(fields)?,
            dice: next(fields)?,
            stopping: next(fields)?,
            runner: next(fields)?,
            slept: if version.0 > 1 { next(fields)? } else { None },
        })
    }
}

fn next<'de, V: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<V, A::Error> {
    let field = fields.next_element()?;
    field.ok_or_else(|| A::Error::custom("the saved `Behavior` is cut short"))
}
