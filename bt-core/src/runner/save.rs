//! A runner as it is saved. `docs/save-format.md` describes the format.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Runner, Shortcut};
use crate::rules::clock_time;
use crate::save::{float, version_among};
use crate::{Quiet, Status, Tree};

const VERSION: u32 = 3;
/// In this version the tree's clock has yet to count `waited`.
const CLOCK_BEHIND: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Runner")]
struct Saved<T> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    #[serde(with = "float::duration")]
    interval: f32,
    #[serde(with = "float::duration")]
    phase: f32,
    #[serde(with = "float::duration")]
    cycle: f32,
    #[serde(with = "float::duration")]
    waited: f32,
    restart: bool,
    enabled: bool,
    status: Option<Status>,
    tree: T,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    version_among("runner", [CLOCK_BEHIND, VERSION], deserializer)
}

impl<T: Serialize> Serialize for Runner<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            interval: self.interval,
            phase: self.phase,
            cycle: self.cycle,
            waited: self.waited,
            restart: self.restart,
            enabled: self.enabled,
            status: self.status,
            tree: &self.tree,
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: Tree + Deserialize<'de>> Deserialize<'de> for Runner<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut saved = Saved::<T>::deserialize(deserializer)?;
        if saved.version == CLOCK_BEHIND {
            saved.tree.__wait(clock_time(saved.waited));
        }
        Ok(Self {
            shortcut: Shortcut::Unknown,
            interval: saved.interval,
            phase: saved.phase,
            cycle: saved.cycle,
            waited: saved.waited,
            restart: saved.restart,
            enabled: saved.enabled,
            status: saved.status,
            tree: saved.tree,
        })
    }
}
