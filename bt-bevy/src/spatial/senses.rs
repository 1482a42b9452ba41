//! What agents have last looked and listened for, which only gizmos need.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

#[derive(Resource, Default)]
pub struct Senses(pub(super) Mutex<EntityHashMap<Sensed>>);

#[derive(Clone, Copy, Default)]
pub(super) struct Sensed {
    /// The range in meters, and the full angle in degrees.
    pub cone: Option<(f32, f32)>,
    pub hearing: Option<f32>,
}

impl Senses {
    #[cold]
    pub(super) fn note(&self, agent: Entity, change: impl FnOnce(&mut Sensed)) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(all.entry(agent).or_default());
    }
}
