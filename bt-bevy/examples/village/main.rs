//! A wolf comes to a village. The villagers are a `.tbt` file, and the guards are written in Rust.

#![expect(
    clippy::needless_pass_by_value,
    reason = "systems take their parameters by value"
)]

mod guard;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bt_bevy::prelude::*;

use guard::{Arrows, Bell, Guard, Health, Watch};

include_tree!("AI/Villager.tbt");

behavior_tree! {
    struct Wolf;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { wait(2.0), event_send("leaves the woods"), nav_object("Hall", speed = 1.5) }
    }
}

#[derive(Resource, Default)]
struct Story(Vec<String>);

impl Story {
    fn tell(&mut self, time: &Time, who: &Name, what: &str) {
        let seconds = time.elapsed_secs();
        self.0.push(format!("{seconds:5.1} s  {who} {what}"));
    }
}

fn main() {
    for line in run() {
        println!("{line}");
    }
}

/// Half a minute, at 20 frames a second and as fast as it will go.
fn run() -> Vec<String> {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        BehaviorPlugin::<Villager>::new(),
        BehaviorPlugin::<Wolf>::new(),
        BehaviorPlugin::<Guard, Watch>::new(),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
        50,
    )))
    .init_resource::<Story>()
    .init_resource::<Bell>()
    .add_systems(Startup, build_village)
    .add_systems(Update, bury_the_dead.after(BehaviorSystems))
    .add_observer(narrate);
    for _ in 0..600 {
        app.update();
    }
    std::mem::take(&mut app.world_mut().resource_mut::<Story>().0)
}

fn build_village(mut commands: Commands) {
    let at = |x, z| Transform::from_xyz(x, 0.0, z);
    commands.spawn((Name::new("Hall"), at(0.0, 0.0)));
    let corners = children![at(9.0, -9.0), at(9.0, 9.0), at(-9.0, 9.0), at(-9.0, -9.0)];
    commands.spawn((Name::new("Walls"), at(0.0, 0.0), corners));

    for (name, x, z) in [
        ("Miller", 6.0, 2.0),
        ("Baker", -7.0, 5.0),
        ("Smith", 1.0, -4.0),
    ] {
        let behavior = Behavior::new(Villager::new()).with_interval(0.2);
        commands.spawn((Name::new(name), at(x, z), behavior));
    }
    for (name, x, z) in [("North guard", -9.0, -9.0), ("East guard", 9.0, 9.0)] {
        let behavior = Behavior::new(Guard::new());
        commands.spawn((Name::new(name), at(x, z), behavior, Arrows(5)));
    }
    let behavior = Behavior::new(Wolf::new()).with_restart(false);
    let wolf = (Name::new("Wolf"), Tags::new(["Wolf"]), Health(5));
    commands.spawn((wolf, at(12.0, -26.0), behavior));
}

fn narrate(event: On<FromTree>, names: Query<&Name>, time: Res<Time>, mut story: ResMut<Story>) {
    if let Ok(name) = names.get(event.entity) {
        story.tell(&time, name, &event.name);
    }
}

fn bury_the_dead(
    mut commands: Commands,
    mortals: Query<(Entity, &Name, &Health)>,
    villagers: Query<Entity, With<Behavior<Villager>>>,
    time: Res<Time>,
    mut story: ResMut<Story>,
) {
    for (entity, name, _) in mortals.iter().filter(|(.., health)| health.0 == 0) {
        story.tell(&time, name, "falls");
        commands.entity(entity).despawn();
        for villager in &villagers {
            commands.trigger(ToTree::new(villager, "All clear"));
        }
    }
}

#[test]
fn the_village_is_saved() {
    let story = run();
    let count = |what| story.iter().filter(|line| line.ends_with(what)).count();
    let deeds = [
        "rings the bell",
        "hides",
        "shoots",
        "falls",
        "goes back to work",
    ];
    assert_eq!(deeds.map(count), [1, 3, 5, 1, 3], "{story:#?}");
}
