//! The version of a save.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The version of a component's format, which is at most `LATEST`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Version<const LATEST: u32 = 1>(pub(crate) u32);

impl<const LATEST: u32> Default for Version<LATEST> {
    fn default() -> Self {
        Self(LATEST)
    }
}

impl<const LATEST: u32> Serialize for Version<LATEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        LATEST.serialize(serializer)
    }
}

impl<'de, const LATEST: u32> Deserialize<'de> for Version<LATEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            version if (1..=LATEST).contains(&version) => Ok(Self(version)),
            other => Err(D::Error::custom(format_args!(
                "the save has version {other}, but this bt-bevy reads up to version {LATEST}"
            ))),
        }
    }
}
