//! The running state as it is saved. `docs/saving.md` describes the format.

mod edited;
mod elements;
mod fingerprint;
pub(crate) mod float;
mod identity;
mod null;
mod parts;
mod read;
mod validate;
mod write;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::fingerprint::Fingerprint;
use self::identity::Identities;
use crate::NodeInfo;
use crate::machine::{self, NodeState, State, Storage};
use crate::rules::{Moment, Order};

pub(crate) mod exports {
    pub use super::fingerprint::Fingerprint;
    pub use super::identity::Identities;
    pub use super::null::load_state;
    pub use super::parts::load;
    pub use super::read::load_order;
    pub use super::write::save;
    pub use super::{Bits, Loadable, Savable, lacks_state};
}

/// The format's version.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Version;

impl Version {
    const NUMBER: u32 = 1;
    /// That of a tree's state whose entries have labels.
    const LABELED: u32 = 3;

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

/// State whose types only generated code knows: that in lanes, cells and arrays.
pub trait Savable: State {
    const FINGERPRINT: Fingerprint;
    const IDENTITIES: Option<&'static Identities> = None;

    fn save_node<S: Serializer>(&self, node: u16, serializer: S) -> Result<S::Ok, S::Error>;

    fn save_element<S: Serializer>(
        &self,
        array: u8,
        index: usize,
        serializer: S,
    ) -> Result<S::Ok, S::Error>;
}

pub trait Loadable: State + Default {
    const FINGERPRINT: Fingerprint;
    const IDENTITIES: Option<&'static Identities> = None;

    fn in_lane_mut(&mut self, lane: u16) -> Option<&mut dyn NodeState>;
    fn in_array_mut(&mut self, array: u8, index: usize) -> Option<&mut dyn NodeState>;

    /// Moves a lane to a place that has no state in the lane.
    fn rest(&mut self, lane: u16, place: u16);

    /// Moves a node's lane to it, or fills its cell. Only that of an observer which is not
    /// running may be empty.
    fn load_node<'de, D: Deserializer<'de>>(
        &mut self,
        node: u16,
        may_be_empty: bool,
        deserializer: D,
    ) -> Result<(), D::Error>;

    fn load_element<'de, D: Deserializer<'de>>(
        &mut self,
        array: u8,
        index: usize,
        deserializer: D,
    ) -> Result<(), D::Error>;
}

pub fn lacks_state<E: serde::de::Error>(node: u16) -> Result<(), E> {
    Err(E::custom(format_args!(
        "the save is impossible: node {node} lacks its state"
    )))
}

/// Whether a node has an entry in the save's last list, which is read once the running nodes are known.
fn remembers(state: &impl State, node: &NodeInfo) -> bool {
    match node.storage {
        Storage::Memory(..) | Storage::Order(..) => machine::is_in_use(state, node),
        Storage::Cell(..) => machine::is_in_use(state, node) && !machine::runs(state, node),
        Storage::None | Storage::Run(..) => false,
    }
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

impl<const N: usize> Serialize for Order<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.reversed[..usize::from(self.len)].iter().rev())
    }
}
