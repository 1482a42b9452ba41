//! The noises that are still remembered, and their saved form.

use std::time::Duration;

use bt_core::ObjectId;
use bt_spatial::{Made, NoiseMap};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Noises {
    #[serde(with = "oldest_first")]
    pub(crate) recent: NoiseMap,
    /// The count goes on when noises are forgotten, since `hear` nodes remember serials.
    count: u64,
}

impl Noises {
    pub(crate) fn add(
        &mut self,
        time: Duration,
        position: [f32; 3],
        radius: f32,
        source: Option<ObjectId>,
    ) {
        self.recent.add(Made {
            serial: self.count,
            time,
            position,
            radius,
            source,
        });
        self.count = self.count.saturating_add(1);
    }
}

mod oldest_first {
    use serde::{Deserializer, Serializer};

    use super::{Deserialize, Duration, Made, NoiseMap, ObjectId, Serialize};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Made")]
    struct Saved {
        serial: u64,
        time: Duration,
        position: [f32; 3],
        radius: f32,
        source: Option<u64>,
    }

    pub(super) fn serialize<S: Serializer>(noises: &NoiseMap, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(noises.all().iter().map(|made| Saved {
            serial: made.serial,
            time: made.time,
            position: made.position,
            radius: made.radius,
            source: made.source.map(|id| id.0),
        }))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<NoiseMap, D::Error> {
        let mut noises = NoiseMap::default();
        for saved in Vec::<Saved>::deserialize(from)? {
            noises.add(Made {
                serial: saved.serial,
                time: saved.time,
                position: saved.position,
                radius: saved.radius,
                source: saved.source.map(ObjectId),
            });
        }
        Ok(noises)
    }
}
