//! `Spatial2d`, against `Spatial` in the same scene laid on its side.

use bevy_ecs::prelude::*;
use bevy_math::{Dir2, Quat, Vec3};
use bevy_transform::prelude::*;
use bt_bevy::Space;
use bt_bevy::bt_core::host::Ray;
use bt_bevy::prelude::*;

use crate::support::*;

const METER: f32 = 16.0;
const LAYER: f32 = 7.0;

/// A wall stands 6 meters along x, and the way is barred beyond 3.
struct Walled<const IS_2D: bool>;

macro_rules! world {
    ($tree:ident, $is_2d:literal, $host:ty, $meter:expr) => {
        impl Context for Walled<$is_2d> {
            type Own = ();
            type Shared = Parallel;
            type Host = $host;

            fn is_clear(_: &mut Agent<'_, '_, '_, Self>, ray: Ray) -> bool {
                (ray.from[0] < 6.0 * $meter) == (ray.to[0] < 6.0 * $meter)
            }

            fn reachable_point(
                _: &mut Agent<'_, '_, '_, Self>,
                center: Vec3,
                radius: f32,
            ) -> Option<Vec3> {
                (radius > 3.0 * $meter).then_some(center + Vec3::X * radius)
            }
        }

        behavior_tree! {
            struct $tree;

            fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Walled<$is_2d>>, dt: f32) {
                sequence {
                    hear(), event_send("heard"),
                    invert { see("Prey") },
                    nav_face("noise"), see("Prey"), event_send("saw"),
                    invert { see("Hidden", 30.0, 360.0) },
                    near("#Loot", 9.0, "loot"), invert { within("loot", 1.5) },
                    nav_target("loot", 3.0), within("loot", 1.5), event_send("looted"),
                    bb_has("target"), bb_here("spot"), nav_stop(), nav_object("Prey"), nav_position([1.0, 0.0, -2.0]),
                    nav_wander(2.0), nav_wander(4.0), event_send("wandered"),
                    nav_patrol("Route"),
                }
            }
        }
    };
}

world!(Upright, false, Spatial, 1.0);
world!(Flat, true, Spatial2d, METER);

/// The agent, which is the child of a turned parent.
fn populate<T, C>(
    tree: T,
    setup: impl FnOnce(&mut World),
    place: fn(f32, f32, f32) -> Transform,
    meter: f32,
) -> (Game, Entity, Entity)
where
    T: Tree + Send + Sync + 'static + for<'a, 'w, 's> Task<Agent<'a, 'w, 's, C>>,
    C: Context<Host: Space>,
{
    let mut game = Game::new(BehaviorPlugin::<T, C>::new());
    setup(game.world());
    game.spawn((Name::new("Prey"), place(2.0, 5.0, 0.0)));
    game.spawn((Name::new("Hidden"), place(8.0, 1.0, 0.0)));
    game.spawn((Tags::new(["Loot"]), place(-4.0, 3.0, 0.0)));
    let route = children![place(1.0, 0.0, 0.0), place(-1.0, 3.0, 0.0)];
    game.spawn((Name::new("Route"), place(0.0, -3.0, 1.0), route));
    let deck = game.spawn(place(1.0, 1.0, 0.5));
    let agent = game.spawn((
        Behavior::new(tree).with_seed(3),
        place(0.0, 0.0, 0.0),
        ChildOf(deck),
    ));
    game.world()
        .write_message(Noise::new(place(2.0, 5.0, 0.0).translation, 5.0 * meter));
    game.world()
        .write_message(Noise::new(place(9.0, 9.0, 0.0).translation, 5.0 * meter));
    (game, deck, agent)
}

#[test]
fn every_world_kind_does_in_2d_what_it_does_in_3d() {
    let upright = |x, z, turn| at(x, z).with_rotation(Quat::from_rotation_y(turn));
    let flat = |x: f32, z: f32, turn| {
        Transform::from_xyz(x * METER, -z * METER, LAYER).with_rotation(Quat::from_rotation_z(turn))
    };
    for forward in [Dir2::Y, Dir2::NORTH_EAST] {
        let settle =
            |world: &mut World| world.insert_resource(Spatial2d::new(METER).with_forward(forward));
        let mut three = populate::<_, Walled<false>>(Upright::new(), |_| {}, upright, 1.0);
        let mut two = populate::<_, Walled<true>>(Flat::new(), settle, flat, METER);
        two.0
            .get_mut::<Transform>(two.2)
            .rotate_z(forward.angle_to(*Dir2::Y));
        let mut story = Vec::new();
        for _ in 0..400 {
            let [(upright, said), (flat, also_said)] =
                [&mut three, &mut two].map(|(game, deck, agent)| {
                    game.run(1);
                    (
                        *game.get::<Transform>(*deck) * *game.get::<Transform>(*agent),
                        game.said(),
                    )
                });
            let lay = |point: Vec3| Vec3::new(point.x, -point.z, 0.0);
            assert_near(
                flat.translation,
                lay(upright.translation) * METER + Vec3::Z * 2.0 * LAYER,
            );
            assert_near(flat.rotation * forward.extend(0.0), lay(*upright.forward()));
            assert_eq!(said, also_said);
            story.extend(said);
        }
        assert_eq!(story, ["heard", "saw", "looted", "wandered"]);
    }
}

#[test]
fn a_flat_world_under_the_3d_host_is_warned_of() {
    let count = || warnings("looks 2D, 321 high").len();
    let mut game = Game::new(BehaviorPlugin::<Lookout>::new());
    count();
    game.spawn(Behavior::new(Lookout::new()));
    let far = game.spawn((Name::new("Tower"), Transform::from_xyz(0.0, 321.0, 100.0)));
    game.run(1);
    assert_eq!(count(), 0);
    game.get_mut::<Transform>(far).translation.z = 1.0;
    game.run(200);
    assert_eq!(count(), 1);
}

#[test]
#[should_panic = "an app has one ground"]
fn the_two_hosts_do_not_mix() {
    Game::new((
        BehaviorPlugin::<Upright, Walled<false>>::new(),
        BehaviorPlugin::<Flat, Walled<true>>::new(),
    ));
}
