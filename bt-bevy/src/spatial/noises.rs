//! What `hear` nodes hear.

use std::time::Duration;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bt_core::host::NoiseSearch;
use bt_core::{ObjectId, Tree};
use bt_spatial::{Made, NoiseMap};

use super::ground::{Ground, Spatial2d};
use crate::unfiltered::Unfiltered;
use crate::{Behavior, BehaviorState, object_of};

const REMEMBERED_FOR: Duration = Duration::from_mins(1);

/// A schedule that is further behind the others than this has been paused, and never catches up.
const LONGEST_LAG: Duration = Duration::from_secs(1);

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

/// A noise's position, radius and source.
type Sound = ([f32; 3], f32, Option<ObjectId>);

/// The noises that are remembered.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Listed", into = "Listed")
)]
pub(crate) struct Noises {
    /// The next noise gets this number. A `hear` node ignores all up to the last that it heard.
    count: u64,
    /// This clock adds up frames, so it does not matter what the game sets `Time` to.
    now: Duration,
    /// Each schedule is this far behind `now`. A fixed one and the frame's count the same time.
    lags: Vec<Duration>,
    /// These noises are in the world's units, and are numbered before the next tick.
    pending: Vec<Sound>,
    recent: NoiseMap,
}

impl Noises {
    pub(crate) fn make(&mut self, noise: Noise) {
        // Nobody could hear the others, and not every format can save them.
        if noise.position.is_finite() && noise.radius >= 0.0 {
            let (radius, source) = (noise.radius.min(f32::MAX), noise.source.map(object_of));
            self.pending.push((noise.position.into(), radius, source));
        }
    }

    pub(super) fn offer(&self, search: &mut NoiseSearch, ear: [f32; 3]) {
        self.recent.offer(search, ear, self.now);
    }

    pub(crate) fn map_sources(&mut self, mut map: impl FnMut(ObjectId) -> ObjectId) {
        for (.., source) in &mut self.pending {
            *source = source.map(&mut map);
        }
        for &made in std::mem::take(&mut self.recent).all() {
            let source = made.source.map(&mut map);
            self.recent.add(Made { source, ..made });
        }
    }

    fn advance(&mut self, schedule: usize, dt: Duration) {
        self.lags
            .resize(self.lags.len().max(schedule + 1), Duration::ZERO);
        let own_lag = self.lags[schedule];
        let step = dt.saturating_sub(own_lag);
        for lag in &mut self.lags {
            *lag = lag.saturating_add(step).min(LONGEST_LAG);
        }
        self.lags[schedule] = own_lag.saturating_sub(dt);
        self.now = self.now.saturating_add(step);
        self.recent
            .forget_before(self.now.saturating_sub(REMEMBERED_FOR));
    }
}

/// The noises without their grids, as they are saved and compared.
#[derive(PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Listed {
    #[cfg_attr(
        feature = "serde",
        serde(deserialize_with = "crate::save::noise_count")
    )]
    count: u64,
    now: Duration,
    lags: Vec<Duration>,
    pending: Vec<Sound>,
    /// Each noise has its number and its time.
    recent: Vec<(u64, Duration, Sound)>,
}

impl From<Noises> for Listed {
    fn from(
        Noises {
            count,
            now,
            lags,
            pending,
            recent,
        }: Noises,
    ) -> Self {
        let list = |made: &Made| {
            (
                made.serial,
                made.time,
                (made.position, made.radius, made.source),
            )
        };
        let recent = recent.all().iter().map(list).collect();
        Self {
            count,
            now,
            lags,
            pending,
            recent,
        }
    }
}

impl TryFrom<Listed> for Noises {
    type Error = &'static str;

    fn try_from(
        Listed {
            count,
            now,
            lags,
            pending,
            recent: listed,
        }: Listed,
    ) -> Result<Self, Self::Error> {
        let stamps = listed.iter().map(|&(serial, time, _)| (serial, time));
        if !stamps
            .chain([(count, now)])
            .is_sorted_by(|earlier, later| earlier.0 < later.0 && earlier.1 <= later.1)
        {
            return Err("the save's noises are out of order");
        }
        let mut recent = NoiseMap::default();
        for (serial, time, (position, radius, source)) in listed {
            recent.add(Made {
                serial,
                time,
                position,
                radius,
                source,
            });
        }
        Ok(Self {
            count,
            now,
            lags,
            pending,
            recent,
        })
    }
}

impl PartialEq for Noises {
    fn eq(&self, other: &Self) -> bool {
        Listed::from(self.clone()) == Listed::from(other.clone())
    }
}

/// All schedules share this cursor, so that no noise is read twice. A rollback leaves it alone.
#[derive(Resource, Default)]
pub(super) struct Cursor(MessageCursor<Noise>);

pub(super) fn collect(
    mut state: ResMut<BehaviorState>,
    mut cursor: ResMut<Cursor>,
    messages: Res<Messages<Noise>>,
) {
    for &noise in cursor.0.read(&messages) {
        state.noises.make(noise);
    }
}

pub(super) fn any_pending(state: Res<BehaviorState>) -> bool {
    !state.noises.pending.is_empty()
}

/// Counts on from what the agents have heard, since one that was loaded into a game that counts
/// from 0 again would be deaf.
pub(super) fn count_on<T: Tree + Send + Sync + 'static>(
    mut state: ResMut<BehaviorState>,
    changed: Unfiltered<&Behavior<T>, Changed<Behavior<T>>>,
) {
    let heard = changed.query.iter().map(|behavior| behavior.noises);
    state.noises.count = heard.fold(state.noises.count, u64::max);
}

/// Returns the system that numbers the new noises, for the schedule with this index.
pub(super) fn listen(
    schedule: usize,
) -> impl Fn(ResMut<BehaviorState>, Res<Time>, Option<Res<Spatial2d>>) {
    move |state, time, flat| {
        let (noises, ground) = (
            &mut state.into_inner().noises,
            Ground(flat.as_deref().copied()),
        );
        noises.advance(schedule, time.delta());
        for (position, radius, source) in noises.pending.drain(..) {
            noises.recent.add(Made {
                serial: noises.count,
                time: noises.now,
                position: ground.to_tree(position.into()),
                radius: (radius / ground.meter()).min(f32::MAX),
                source,
            });
            noises.count += 1;
        }
    }
}
