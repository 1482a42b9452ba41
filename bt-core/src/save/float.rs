//! Numbers that people may read in a save. Those that JSON cannot write are saved as text.

use core::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

struct Float(f32);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() || !serializer.is_human_readable() {
            serializer.serialize_f32(self.0)
        } else {
            serializer.collect_str(&self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            #[expect(clippy::cast_possible_truncation, reason = "it was saved as an `f32`")]
            deserializer
                .deserialize_any(NumberOrText)
                .map(|number| Self(number as f32))
        } else {
            f32::deserialize(deserializer).map(Self)
        }
    }
}

pub(super) struct NumberOrText;

#[expect(clippy::cast_precision_loss, reason = "it was saved as a float")]
impl<'de> Visitor<'de> for NumberOrText {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        text.parse()
            .map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    /// With its `arbitrary_precision` feature, `serde_json` hands over a number as text in a map.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<f64, A::Error> {
        match map.next_key() {
            Ok(Some(JsonKey::Number)) => map.next_value_seed(self),
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for NumberOrText {
    type Value = f64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<f64, D::Error> {
        deserializer.deserialize_any(self)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum JsonKey {
    #[serde(rename = "$serde_json::private::Number")]
    Number,
}

#[expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "serde's `with` passes a reference"
)]
pub(crate) fn serialize<S: Serializer>(number: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    Float(*number).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Float::deserialize(deserializer).map(|number| number.0)
}

pub(crate) mod position {
    use super::{Deserialize, Deserializer, Float, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        position: &[f32; 3],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        position.map(Float).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<[f32; 3], D::Error> {
        <[Float; 3]>::deserialize(deserializer).map(|position| position.map(|number| number.0))
    }
}

/// A number that cannot be negative or NaN.
pub(crate) mod duration {
    use super::{Deserializer, Error, Serializer, Unexpected};

    /// An inspector can write any number, and what is saved must load.
    #[expect(
        clippy::trivially_copy_pass_by_ref,
        reason = "serde passes a reference"
    )]
    pub(crate) fn serialize<S: Serializer>(
        seconds: &f32,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        super::serialize(&seconds.max(0.0), serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
        match super::deserialize(deserializer)? {
            seconds @ 0.0.. => Ok(seconds),
            other => Err(Error::invalid_value(
                Unexpected::Float(other.into()),
                &"a time of 0 or more",
            )),
        }
    }
}
