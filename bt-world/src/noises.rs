//! The noises that are still remembered.

use std::collections::VecDeque;
use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::Noise;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Noises {
    /// Oldest first.
    recent: VecDeque<Made>,
    /// Goes on counting when noises are forgotten, since `hear` nodes remember serials.
    count: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Made {
    serial: u64,
    time: Duration,
    position: [f32; 3],
    radius: f32,
    source: Option<u64>,
}

impl Noises {
    pub(crate) fn add(
        &mut self,
        time: Duration,
        position: [f32; 3],
        radius: f32,
        source: Option<ObjectId>,
    ) {
        self.recent.push_back(Made {
            serial: self.count,
            time,
            position,
            radius,
            source: source.map(|id| id.0),
        });
        self.count = self.count.saturating_add(1);
    }

    pub(crate) fn forget_before(&mut self, time: Duration) {
        let expired = self.recent.partition_point(|made| made.time < time);
        self.recent.drain(..expired);
    }

    pub(crate) fn forget_all(&mut self) {
        self.recent.clear();
    }

    pub(crate) fn newest_first(&self, now: Duration) -> impl Iterator<Item = Noise> {
        self.recent.iter().rev().map(move |made| {
            let age = now.saturating_sub(made.time).as_secs_f32();
            Noise::new(made.serial, made.position, made.radius, age)
                .made_by(made.source.map(ObjectId))
        })
    }
}
