//! Times whole frames in which every unit looks for its nearest neighbor: with `near`, and with a
//! hand-written grid. The contenders take turns on one thread, and each one's fastest frame counts.

mod baseline;

use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_math::Vec3;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::TimePlugin;
use bevy_transform::components::Transform;
use bt_bevy::bt_core::ObjectId;
use bt_bevy::entity_of;
use bt_bevy::prelude::*;

use baseline::{Neighbor, RANGE};

const AREA_PER_UNIT: f32 = 25.0;
const ROUNDS: u32 = 40;
const FRAMES_PER_ROUND: u32 = 4;

behavior_tree! {
    struct Unit { neighbor: Option<ObjectId> }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        selector { near("#Unit", RANGE, "neighbor"), bb_clear("neighbor") }
    }
}

#[derive(Component)]
struct Drift(Vec3);

fn main() {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
    // `cargo test --benches` runs it too, without this argument.
    let timed = std::env::args().any(|argument| argument == "--bench");
    let (share, rounds) = if timed { (1, ROUNDS) } else { (20, 1) };
    println!("Nanoseconds per unit and frame");
    compare("square", 10_000 / share, f32::sqrt, rounds);
    compare("square", 100_000 / share, f32::sqrt, rounds);
    compare("road", 10_000 / share, |_| 20.0, rounds);
}

#[expect(clippy::cast_precision_loss, reason = "the numbers are small")]
fn compare(map: &str, units: u32, width_for: fn(f32) -> f32, rounds: u32) {
    let area = units as f32 * AREA_PER_UNIT;
    let size = Vec3::new(width_for(area), 0.0, area / width_for(area));
    let (mut by_hand, mut plugin) = (App::new(), App::new());
    by_hand.add_systems(Update, baseline::find_neighbors);
    plugin.add_plugins(BehaviorPlugin::<Unit>::new());
    let mut contenders = [
        populate::<Neighbor>(by_hand, units, size),
        populate::<Behavior<Unit>>(plugin, units, size),
    ];

    let mut fastest = [f64::INFINITY; 2];
    for _ in 0..rounds {
        for ((app, _), fastest) in contenders.iter_mut().zip(&mut fastest) {
            for _ in 0..FRAMES_PER_ROUND {
                let start = Instant::now();
                app.update();
                *fastest = fastest.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(units));
            }
        }
        let [by_hand, plugin] = &contenders;
        let expected = neighbors(by_hand, |neighbor: &Neighbor| neighbor.0);
        let found = neighbors(plugin, |unit: &Behavior<Unit>| {
            entity_of(unit.tree().neighbor?)
        });
        for (expected, found) in expected.into_iter().zip(found) {
            // The baseline breaks ties in no set order.
            let is_as_near = expected.map(|(_, distance)| distance.to_bits())
                == found.map(|(_, distance)| distance.to_bits());
            assert!(
                is_as_near,
                "the baseline found {expected:?}, and `near` {found:?}"
            );
        }
    }
    let [by_hand, plugin] = fastest;
    let ratio = plugin / by_hand;
    println!("{map} of {units}: grid by hand {by_hand:.0}, plugin {plugin:.0} ({ratio:.2} times)");
}

fn populate<B: Component + Default>(mut app: App, units: u32, size: Vec3) -> (App, Vec<Entity>) {
    fn drift(mut units: Query<(&mut Transform, &Drift)>) {
        let units = units.iter_mut();
        units.for_each(|(mut transform, drift)| transform.translation += drift.0);
    }
    app.add_plugins(TimePlugin).add_systems(PreUpdate, drift);
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut draw = || Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5);
    let unit = |_| {
        let place = Transform::from_translation(draw() * size);
        (
            B::default(),
            Tags::new(["Unit"]),
            place,
            Drift(draw() * 0.01),
        )
    };
    let entities = app.world_mut().spawn_batch((0..units).map(unit)).collect();
    (app, entities)
}

/// Where each unit's neighbor is, and how far away.
fn neighbors<B: Component>(
    (app, units): &(App, Vec<Entity>),
    neighbor: impl Fn(&B) -> Option<Entity>,
) -> Vec<Option<(Vec3, f32)>> {
    let position = |unit| Some(app.world().get::<Transform>(unit)?.translation);
    let find = |&unit| {
        let there = position(neighbor(app.world().get(unit)?)?)?;
        Some((there, there.distance(position(unit)?)))
    };
    units.iter().map(find).collect()
}
