//! The checks of a save.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const VERSION: u32 = 1;

/// The version of a component's format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VERSION.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self),
            other => Err(D::Error::custom(format_args!(
                "the save has version {other}, but this bt-bevy reads version {VERSION}"
            ))),
        }
    }
}

/// Reads a count of noises.
pub(crate) fn noise_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let count = u64::deserialize(deserializer)?;
    // Counting on from there could wrap around.
    if count > u64::MAX / 2 {
        return Err(D::Error::custom(
            "the save counts more noises than a game can make",
        ));
    }
    Ok(count)
}
