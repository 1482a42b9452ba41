//! Reads `[x, y, z]` strictly: as a plain array, TOML would drop a fourth number without a word.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

pub(super) fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 3], D::Error> {
    deserializer.deserialize_tuple(3, ThreeNumbers)
}

pub(super) fn many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<[f32; 3]>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(transparent)]
    struct Point(#[serde(deserialize_with = "one")] [f32; 3]);

    let points = Vec::<Point>::deserialize(deserializer)?;
    Ok(points.into_iter().map(|point| point.0).collect())
}

struct ThreeNumbers;

impl<'de> Visitor<'de> for ThreeNumbers {
    type Value = [f32; 3];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("three numbers, [x, y, z], where y is up")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Self::Value, A::Error> {
        let mut point = [0.0; 3];
        for (count, coordinate) in point.iter_mut().enumerate() {
            let number = numbers.next_element()?;
            *coordinate = number.ok_or_else(|| Error::invalid_length(count, &self))?;
        }
        let mut count = point.len();
        while numbers.next_element::<IgnoredAny>()?.is_some() {
            count += 1;
        }
        if count > point.len() {
            return Err(Error::invalid_length(count, &self));
        }
        Ok(point)
    }
}
