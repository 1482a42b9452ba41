//! The running state as it is saved. `docs/save-format.md` describes the format.

#[cfg(feature = "explore")]
mod canonical;
mod compiled;
mod elements;
mod exact;
pub(crate) mod float;
mod layout;
mod read;
mod released;
mod write;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use self::layout::hash;
use crate::rules::Moment;

pub(crate) mod exports {
    pub use super::Bits;
    #[cfg(feature = "explore")]
    pub use super::canonical::{CANONICAL, Canonical, RunPart};
    pub use super::compiled::*;
    pub use super::exact::{NoTree, probe_of, save_exactly};
    pub use super::layout::check_layout;
    pub use super::read::{Expected, LoadableRun, LostValue, RunLoader};
    pub use super::released::{Fingerprint, Label, load_order};
    pub use super::write::{SavableRun, save_run};
}

/// This is the version of a tree's running state.
const VERSION: u32 = 4;

/// This is the version of a format that has had only one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Version;

impl Version {
    const NUMBER: u32 = 1;

    fn unknown<E: serde::de::Error>(number: u32) -> E {
        E::custom(format_args!(
            "the save has format version {number}, but this build of bt-core reads version {}",
            Self::NUMBER
        ))
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(Self::NUMBER)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            Self::NUMBER => Ok(Self),
            other => Err(Self::unknown(other)),
        }
    }
}

/// Reads the version of a format that has had two.
pub(crate) fn version_among<'de, D: Deserializer<'de>>(
    what: &str,
    known @ [old, new]: [u32; 2],
    deserializer: D,
) -> Result<u32, D::Error> {
    let version = u32::deserialize(deserializer)?;
    known.contains(&version).then_some(version).ok_or_else(|| {
        serde::de::Error::custom(format_args!(
            "the {what}'s save has format version {version}, but this build of bt-core reads versions {old} and {new}"
        ))
    })
}

/// An `f32` that is saved as its bits: JSON has no infinity.
pub struct Bits(pub f32);

impl Serialize for Bits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.0.to_bits())
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(|bits| Self(f32::from_bits(bits)))
    }
}

/// Saved as its bits too, since an `f64` does not always come back from JSON as it went in.
impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0.to_bits())
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(|bits| Self(f64::from_bits(bits)))
    }
}
