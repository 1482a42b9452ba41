//! A crowd of built-in nodes, in which everyone searches everyone on every frame.

use bevy_app::App;
use bevy_transform::components::Transform;
use bt_bevy::prelude::*;

behavior_tree! {
    struct Sheep;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        reactive_sequence { succeed { near("#Sheep", 3.0) }, nav_wander(4.0) }
    }
}

/// Builds an app with a square of sheep, four units apart.
#[expect(clippy::cast_precision_loss, reason = "the numbers are small")]
pub fn app(agents: u32) -> App {
    let mut app = super::empty_app();
    app.add_plugins(BehaviorPlugin::<Sheep>::new());
    let side = agents.isqrt();
    app.world_mut().spawn_batch((0..agents).map(|index| {
        let (x, z) = ((index % side * 4) as f32, (index / side * 4) as f32);
        let place = Transform::from_xyz(x, 0.0, z);
        (Behavior::new(Sheep::new()), Tags::new(["Sheep"]), place)
    }));
    app
}
