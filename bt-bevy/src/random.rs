//! Each agent's random numbers.

use bevy_ecs::prelude::*;

use crate::object_of;

/// Each new [`Behavior`](crate::Behavior) gets a seed of its own, from this one and the number of
/// agents before it. Without this resource the seed is 0, so every run of the game draws the same
/// numbers.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BehaviorSeed(pub u64);

/// Hands out seeds. Those of inserted agents do not depend on entity ids, which differ between
/// peers and when a frame is played again.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Seeder {
    agents: u64,
    salt: u32,
}

impl Seeder {
    pub(crate) fn next_agent(&mut self, BehaviorSeed(seed): BehaviorSeed) -> AgentRng {
        self.agents = self.agents.wrapping_add(1);
        AgentRng::new(mix(seed) ^ mix(self.agents))
    }

    pub(crate) fn begin_frame(&mut self, BehaviorSeed(seed): BehaviorSeed) {
        let step = (mix(seed) >> 32) as u32 | 1;
        self.salt = self.salt.wrapping_add(step);
    }

    /// Returns a number that is new on each frame.
    pub(crate) fn salt(&self) -> u32 {
        self.salt
    }
}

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

    /// Seeds a new agent that was assigned to a component, which no hook sees.
    #[inline]
    pub(crate) fn seed_if_missed(&mut self, salt: u32, agent: Entity) {
        if *self == Self::UNSEEDED {
            *self = Self::new(mix(salt.into()) ^ object_of(agent).0);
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
