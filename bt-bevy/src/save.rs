//! The checks of a save.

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

/// Reads a count of noises.
pub(crate) fn noise_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    check_noise_count(u64::deserialize(deserializer)?)
}

pub(crate) fn check_noise_count<E: Error>(count: u64) -> Result<u64, E> {
    // Counting on from there could wrap around.
    if count > u64::MAX / 2 {
        return Err(E::custom(
            "the save counts more noises than a game can make",
        ));
    }
    Ok(count)
}
