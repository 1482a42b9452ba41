//! What `hear` nodes hear.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bt_core::host::{self, NoiseSearch};

use crate::object_of;

const REMEMBERED_FOR: Duration = Duration::from_mins(1);

/// Numbers the noises. It belongs to the process, where loading a tree can reach it. Only the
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
    /// Where it is made.
    pub position: Vec3,
    /// How far it carries to a listener whose `hearing` is 1.
    pub radius: f32,
    /// Who makes it.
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

    /// Names its maker, who does not hear it.
    #[must_use]
    pub const fn made_by(mut self, source: Entity) -> Self {
        self.source = Some(source);
        self
    }
}

#[derive(Resource, Default)]
pub struct Noises {
    /// One for all schedules, so that no noise is taken in twice.
    cursor: MessageCursor<Noise>,
    /// Oldest first.
    recent: VecDeque<Made>,
    /// It never goes back, though a fixed schedule's time lags the frame's.
    now: Duration,
}

struct Made {
    noise: Noise,
    serial: u64,
    time: Duration,
}

impl Noises {
    pub(super) fn offer(&self, search: &mut NoiseSearch) {
        for made in self.recent.iter().rev() {
            let age = self.now.saturating_sub(made.time).as_secs_f32();
            if age > search.max_age() {
                break;
            }
            let noise = made.noise;
            search.offer(
                host::Noise::new(made.serial, noise.position.into(), noise.radius, age)
                    .made_by(noise.source.map(object_of)),
            );
        }
    }
}

pub(super) fn listen(noises: ResMut<Noises>, messages: Res<Messages<Noise>>, time: Res<Time>) {
    let Noises {
        cursor,
        recent,
        now,
    } = noises.into_inner();
    *now = time.elapsed().max(*now);
    let forgotten = recent.partition_point(|made| made.time + REMEMBERED_FOR < *now);
    recent.drain(..forgotten);
    recent.extend(cursor.read(&messages).map(|&noise| Made {
        noise,
        serial: COUNT.fetch_add(1, Ordering::Relaxed),
        time: *now,
    }));
}

#[cfg(feature = "serde")]
pub(crate) fn count() -> u64 {
    COUNT.load(Ordering::Relaxed)
}

#[cfg(feature = "serde")]
pub(crate) fn count_on_from(count: u64) {
    COUNT.fetch_max(count, Ordering::Relaxed);
}
