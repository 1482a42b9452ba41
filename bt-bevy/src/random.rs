//! Each agent's random numbers.

use bevy_ecs::prelude::*;
use bt_core::ObjectId;

/// This seed is mixed with the entity to seed each [`Behavior`](crate::Behavior) as it is inserted.
/// Without this resource the seed is 0, so every run of the game draws the same numbers.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BehaviorSeed(pub u64);

/// The `SplitMix64` generator. Its state is part of the save format, so no dependency may change it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub(crate) struct AgentRng(u64);

impl AgentRng {
    pub(crate) const UNSEEDED: Self = Self(0);

    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed).max(1))
    }

    pub(crate) fn seed_once(&mut self, seed: u64, agent: ObjectId) {
        if *self == Self::UNSEEDED {
            *self = Self::new(mix(seed) ^ agent.0);
        }
    }

    /// Returns a number that is at least 0 and less than 1.
    #[expect(clippy::cast_precision_loss, reason = "24 bits fit")]
    pub(crate) fn next_f32(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (mix(self.0) >> 40) as f32 / (1 << 24) as f32
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
