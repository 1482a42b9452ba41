//! The rules of a small stealth game: reach the gem, and let no guard touch you.

pub mod guard;
pub mod level;
mod paths;
pub mod player;
pub mod save;

use avian2d::prelude::*;
use bevy::prelude::*;
use bt_bevy::prelude::*;

use guard::{GuardTree, Watch};

/// The world's units to a meter, which is a tile.
pub const METER: f32 = 40.0;

#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize,
)]
pub enum Outcome {
    #[default]
    Sneaking,
    Caught,
    Escaped,
}

pub fn rules(app: &mut App) {
    let play = (
        player::walk,
        paths::follow.after(BehaviorSystems),
        player::take_the_gem,
    );
    app.add_plugins(PhysicsPlugins::default().with_length_unit(METER))
        .insert_resource(Spatial2d::new(METER).with_forward(Dir2::X))
        .add_plugins(BehaviorPlugin::<GuardTree, Watch>::new())
        .insert_resource(paths::Paths::around(level::SIZE, level::walls()))
        .init_resource::<Outcome>()
        .init_resource::<player::Input>()
        .add_observer(guard::announce)
        .add_systems(Startup, (level::spawn, player::spawn).chain())
        .configure_sets(
            Update,
            BehaviorSystems.run_if(resource_equals(Outcome::Sneaking)),
        )
        .add_systems(Update, play.run_if(resource_equals(Outcome::Sneaking)));
}
