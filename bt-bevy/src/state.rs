//! What the plugins remember apart from the agents.

use bevy_app::App;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;

use crate::random::Seeder;
use crate::sets::HostSystems;
use crate::spatial::noises::Noises;
use crate::{BehaviorSeed, Noise};

/// All that the plugins remember apart from the components: the recent noises, and how many agents
/// have been seeded. Save it with a level, and restore it in a rollback.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_bevy::prelude::*};
/// fn roll_back(world: &mut World, earlier: &BehaviorState) {
///     world.insert_resource(earlier.clone());
/// }
/// ```
// It is not `Reflect`, since a prefab that took it along would give all its instances the same seeds.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BehaviorState {
    #[cfg(feature = "serde")]
    version: crate::save::Version,
    pub(crate) seeder: Seeder,
    pub(crate) noises: Noises,
}

impl BehaviorState {
    /// Makes a noise, as the message does. Under rollback, a system that runs after
    /// [`BehaviorSystems`](crate::BehaviorSystems) calls this, since no snapshot holds a message.
    pub fn make_noise(&mut self, noise: Noise) {
        self.noises.make(noise);
    }
}

/// Maps the entities that have made the noises.
impl MapEntities for BehaviorState {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.noises
            .map_sources(|source| crate::ids::map_object(source, mapper));
    }
}

/// These schedules already move the state on.
#[derive(Resource, Default)]
struct Schedules(Vec<InternedScheduleLabel>);

pub(crate) fn install(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<BehaviorState>();
    let schedules = &mut app
        .world_mut()
        .get_resource_or_init::<Schedules>()
        .into_inner()
        .0;
    if !schedules.contains(&schedule) {
        schedules.push(schedule);
        let begin = begin_frame.in_set(HostSystems::Begin);
        app.add_systems(schedule, begin.ambiguous_with(HostSystems::Begin));
    }
}

fn begin_frame(mut state: ResMut<BehaviorState>, seed: Option<Res<BehaviorSeed>>) {
    state
        .seeder
        .begin_frame(seed.as_deref().copied().unwrap_or_default());
}
