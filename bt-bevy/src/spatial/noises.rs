//! What `hear` nodes hear.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bt_core::host::NoiseSearch;
use bt_spatial::{Made, NoiseMap};

use super::ground::{Ground, Spatial2d};
use crate::object_of;

const REMEMBERED_FOR: Duration = Duration::from_mins(1);

/// This counter numbers the noises. It is a static, so that loading a tree can reach it. Only the
/// order of the numbers matters to a tree.
static COUNT: AtomicU64 = AtomicU64::new(0);

/// A message that `hear` nodes hear, for up to a minute.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_math::Vec3, bt_bevy::prelude::*};
/// fn ring_bell(mut noises: MessageWriter<Noise>) {
///     noises.write(Noise::new(Vec3::new(4.0, 0.0, -2.0), 30.0));
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// The noise is made at this position.
    pub position: Vec3,
    /// The noise carries this far to a listener whose `hearing` is 1.
    pub radius: f32,
    /// This entity makes the noise.
    pub source: Option<Entity>,
}

impl Noise {
    /// A noise that nobody in particular makes.
    #[must_use]
    pub const fn new(position: Vec3, radius: f32) -> Self {
        Self {
            position,
            radius,
            source: None,
        }
    }

    /// Sets the entity that makes the noise, which does not hear it.
    #[must_use]
    pub const fn made_by(mut self, source: Entity) -> Self {
        self.source = Some(source);
        self
    }
}

#[derive(Resource, Default)]
pub struct Noises {
    /// All schedules share this cursor, so that no noise is read twice.
    cursor: MessageCursor<Noise>,
    recent: NoiseMap,
    /// This clock never goes back, though a fixed schedule's time lags the frame's.
    now: Duration,
}

impl Noises {
    pub(super) fn offer(&self, search: &mut NoiseSearch, ear: [f32; 3]) {
        self.recent.offer(search, ear, self.now);
    }
}

pub(super) fn listen(
    noises: ResMut<Noises>,
    messages: Res<Messages<Noise>>,
    time: Res<Time>,
    flat: Option<Res<Spatial2d>>,
) {
    let ground = Ground(flat.as_deref().copied());
    let Noises {
        cursor,
        recent,
        now,
    } = noises.into_inner();
    *now = time.elapsed().max(*now);
    recent.forget_before(now.saturating_sub(REMEMBERED_FOR));
    for noise in cursor.read(&messages) {
        recent.add(Made {
            serial: COUNT.fetch_add(1, Ordering::Relaxed),
            time: *now,
            position: ground.to_tree(noise.position),
            radius: noise.radius / ground.meter(),
            source: noise.source.map(object_of),
        });
    }
}

#[cfg(feature = "serde")]
pub(crate) fn count() -> u64 {
    COUNT.load(Ordering::Relaxed)
}

#[cfg(feature = "serde")]
pub(crate) fn count_on_from(count: u64) {
    COUNT.fetch_max(count, Ordering::Relaxed);
}
