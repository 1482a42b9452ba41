//! What the guards' tree needs from the game. Its lines of sight are Avian's ray casts.

use avian2d::prelude::*;
use bevy::prelude::*;
use bt_bevy::bt_core::host::{Random, Ray};
use bt_bevy::prelude::*;
use bt_bevy::{TreeAssetPlugin, TreeHandle, entity_of};
use bt_live::Reloading;

use crate::Outcome;
use crate::paths::Paths;

include_tree! {
    "Guard.tbt",
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    #[tree(mods)]
    pub struct Guard;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Watch>, dt: f32);
}

/// This is the type whether a guard runs the compiled tree or the asset.
pub type GuardTree = Reloading<Guard>;

/// This plugin is for development. It makes each guard run the file, in place of the compiled tree.
pub fn load_as_asset(app: &mut App) {
    let give_handle = |guard: On<Add<Mood>>, assets: Res<AssetServer>, mut commands: Commands| {
        let handle = TreeHandle::<Guard>(assets.load("Guard.tbt"));
        commands.entity(guard.entity).insert(handle);
    };
    app.add_plugins(TreeAssetPlugin::<Guard, Watch>::default())
        .add_observer(give_handle);
}

pub struct Watch;

impl Context for Watch {
    type Own = ();
    type Shared = Parallel<(SpatialQuery<'static, 'static>, Res<'static, Paths>)>;
    type Host = Spatial2d;

    fn is_clear(agent: &mut Agent<'_, '_, '_, Self>, ray: Ray) -> bool {
        let [from, to] = [ray.from, ray.to].map(|end| Vec3::from(end).xy());
        let Ok((direction, distance)) = Dir2::new_and_length(to - from) else {
            return true;
        };
        let ends = [ray.viewer, ray.target].into_iter().filter_map(entity_of);
        let others = SpatialQueryFilter::from_excluded_entities(ends);
        agent
            .shared
            .0
            .cast_ray(from, direction, distance, true, &others)
            .is_none()
    }

    fn reachable_point(
        agent: &mut Agent<'_, '_, '_, Self>,
        center: Vec3,
        radius: f32,
    ) -> Option<Vec3> {
        let direction = Vec2::from_angle(agent.random() * std::f32::consts::TAU);
        let point = center.xy() + direction * radius * agent.random().sqrt();
        Some(agent.shared.1.nearest(point)?.extend(0.0))
    }
}

/// The last event that a guard's tree has sent, which says what it is up to.
#[derive(Component, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Mood(pub String);

pub fn announce(event: On<FromTree>, mut moods: Query<&mut Mood>, mut outcome: ResMut<Outcome>) {
    if event.name == "Caught" {
        *outcome = Outcome::Caught;
    }
    if let Ok(mut mood) = moods.get_mut(event.entity) {
        mood.0 = event.name.to_string();
    }
}
