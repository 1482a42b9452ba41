use std::f32::consts::FRAC_PI_2;

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use bt_bevy::object_of;
use bt_bevy::prelude::*;

use crate::support::{Game, assert_near, at, warnings};

behavior_tree! {
    struct Walker {
        #[arg]
        to: [f32; 3],
        speed: f32 = 8.0,
        stop: f32,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        nav_position(self.to, self.speed, self.stop)
    }
}

fn walker(to: [f32; 3]) -> Behavior<Walker> {
    Behavior::new(Walker::new(to)).with_restart(false)
}

fn status(game: &Game, walker: Entity) -> Status {
    game.get::<Behavior<Walker>>(walker).status().unwrap()
}

#[test]
fn a_mover_walks_straight_on_the_ground_facing_ahead() {
    let mut game = Game::new(BehaviorPlugin::<Walker>::new());
    let entity = game.spawn(walker([2.7, 7.0, 3.6]));
    game.run(1);
    assert_near(game.position(entity), [0.6, 0.0, 0.8]);
    assert_near(game.get::<Transform>(entity).forward(), [0.6, 0.0, 0.8]);
    game.run(4);
    assert_near(game.position(entity), [2.7, 0.0, 3.6]);
    assert_eq!(status(&game, entity), Status::Running);
    game.run(1);
    assert_eq!(status(&game, entity), Status::Success);
}

#[test]
fn a_child_walks_in_world_space() {
    let mut game = Game::new(BehaviorPlugin::<Walker>::new());
    let outer = at(10.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let inner = at(0.0, 2.0).with_scale(Vec3::splat(2.0));
    let grandparent = game.spawn(outer);
    let parent = game.spawn((inner, ChildOf(grandparent)));
    let entity = game.spawn((walker([12.0, 0.0, 9.0]), ChildOf(parent)));
    game.run(3);
    let world = outer * inner * *game.get::<Transform>(entity);
    assert_near(world.translation, [12.0, 0.0, 3.0]);
    assert_near(world.forward(), Vec3::Z);
}

#[test]
fn odd_numbers_never_reach_the_transform() {
    let cases = [
        (f32::NAN, 8.0, Status::Failure, 0.0),
        (f32::INFINITY, 8.0, Status::Failure, 0.0),
        (f32::MAX, 8.0, Status::Failure, 0.0),
        (5.0, f32::NAN, Status::Running, 0.0),
        (5.0, -8.0, Status::Running, 0.0),
        (5.0, f32::INFINITY, Status::Success, 5.0),
    ];
    for (x, speed, answer, reached) in cases {
        let mut game = Game::new(BehaviorPlugin::<Walker>::new());
        let mut behavior = walker([x, 0.0, 0.0]);
        behavior.tree_mut().speed = speed;
        let entity = game.spawn(behavior);
        game.run(3);
        assert_eq!(status(&game, entity), answer, "to {x} at {speed}");
        assert_near(game.position(entity), [reached, 0.0, 0.0]);
        assert!(game.get::<Transform>(entity).is_finite());
    }
}

#[test]
fn an_entity_with_two_trees_walks_no_faster() {
    behavior_tree! {
        struct Idler;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            true
        }
    }
    let idlers = BehaviorPlugin::<Idler>::new;
    for idlers in [idlers(), idlers().in_schedule(FixedUpdate)] {
        let mut game = Game::new((BehaviorPlugin::<Walker>::new(), idlers));
        let entity = game.spawn((walker([90.0, 0.0, 0.0]), Behavior::new(Idler::new())));
        game.run(8);
        assert_near(game.position(entity), [8.0, 0.0, 0.0]);
    }
}

#[test]
fn arriving_near_a_place_is_not_arriving_at_it() {
    behavior_tree! {
        struct Shy {
            bold: bool,
        }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            reactive_selector {
                sequence { self.bold, nav_position([6.0, 0.0, 0.0], 8.0, 0.0) },
                nav_position([6.0, 0.0, 0.0], 8.0, 5.5),
            }
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Shy>::new());
    let shy = game.spawn(Behavior::new(Shy::new()).with_restart(false));
    game.run(1);
    game.get_mut::<Behavior<Shy>>(shy).tree_mut().bold = true;
    game.run(8);
    assert_near(game.position(shy), [6.0, 0.0, 0.0]);
}

behavior_tree! {
    struct Chaser;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        selector {
            sequence { nav_target("target", speed = 8.0), event_send("Caught") },
            event_send("Lost"),
        }
    }
}

fn chase(mover: Mover) -> (Game, Entity, Entity) {
    let mut game = Game::new(BehaviorPlugin::<Chaser>::new());
    let prey = game.spawn(at(20.0, 0.0));
    let mut tree = Chaser::new();
    tree.target = object_of(prey).into();
    let chaser = game.spawn((Behavior::new(tree), mover));
    game.run(2);
    (game, chaser, prey)
}

#[test]
fn a_despawned_target_ends_the_chase_even_if_its_index_is_reused() {
    let (mut game, chaser, prey) = chase(Mover::default());
    game.world().despawn(prey);
    let reused = (0..1000).any(|_| {
        let filler = game.spawn(at(20.0, 0.0));
        // Bevy hands freed indices out again only in batches.
        filler.index() == prey.index() || !game.world().despawn(filler)
    });
    assert!(reused);
    game.run(1);
    assert_eq!(game.said(), ["Lost"]);
    assert_near(game.position(chaser), [2.0, 0.0, 0.0]);
}

#[test]
fn a_manual_mover_is_the_games_to_walk() {
    let (mut game, chaser, prey) = chase(Mover::manual());
    assert_near(game.position(chaser), Vec3::ZERO);
    let going = game.get::<Mover>(chaser).destination().unwrap();
    assert_near(going.position, game.position(prey));
    game.get_mut::<Transform>(chaser).translation.x = 19.5;
    game.run(1);
    assert_eq!(game.said(), ["Caught"]);
}

#[test]
fn a_follower_hears_the_games_verdict_once() {
    let verdicts: [(fn(&mut Mover), _); 2] = [(Mover::fail, "Lost"), (Mover::arrive, "Caught")];
    for (verdict, said) in verdicts {
        let (mut game, chaser, prey) = chase(Mover::manual());
        verdict(&mut game.get_mut::<Mover>(chaser));
        game.get_mut::<Transform>(prey).translation.x += 0.1;
        game.run(3);
        assert_eq!(game.said(), [said]);
        assert!(game.get::<Mover>(chaser).destination().is_some());
    }
}

#[test]
fn a_patrol_visits_the_routes_children_in_order() {
    behavior_tree! {
        struct Watchman;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            nav_patrol("Route", speed = 1000.0, stop_distance = 0.0)
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Watchman>::new());
    let stops = children![at(1.0, 0.0), Name::new("Not a place"), at(0.0, 2.0)];
    game.spawn((Name::new("Route"), at(10.0, 0.0), stops));
    let watchman = game.spawn(Behavior::new(Watchman::new()));
    for stop in [[11.0, 0.0, 0.0], [10.0, 0.0, 2.0], [11.0, 0.0, 0.0]] {
        game.run(2);
        assert_near(game.position(watchman), stop);
    }
}

#[test]
fn facing_turns_the_transform_within_the_frame() {
    behavior_tree! {
        struct Turner {
            target: [f32; 3] = [5.0, 0.0, 0.0],
        }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            nav_face("target", turn_speed = 360.0)
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Turner>::new());
    let turner = game.spawn(Behavior::new(Turner::new()));
    for forward in [Vec3::new(1.0, 0.0, -1.0).normalize(), Vec3::X, Vec3::X] {
        game.run(1);
        assert_near(game.get::<Transform>(turner).forward(), forward);
    }
}

#[test]
fn a_game_picks_where_to_wander() {
    struct Island;

    impl Context for Island {
        type Own = ();
        type Shared = Parallel;
        type Host = Spatial;

        fn reachable_point(_: &mut Agent<'_, '_, '_, Self>, at: Vec3, radius: f32) -> Option<Vec3> {
            Some(at + Vec3::X * radius)
        }
    }

    behavior_tree! {
        struct Castaway;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Island>, dt: f32) {
            nav_wander(7.0)
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Castaway, Island>::new());
    let castaway = game.spawn((Behavior::new(Castaway::new()), at(1.0, 1.0)));
    game.run(1);
    let going = game.get::<Mover>(castaway).destination().unwrap();
    assert_near(going.position, [8.0, 0.0, 1.0]);
}

/// A tree with a name of its own, since all tests share one log.
macro_rules! tree {
    ($name:ident, $($node:tt)*) => {
        behavior_tree! {
            struct $name;

            fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) { $($node)* }
        }
    };
}

#[test]
fn two_trees_that_drive_one_mover_are_each_reported_once() {
    tree!(Eastward, nav_position([50.0, 0.0, 0.0]));
    tree!(Westward, sequence { wait(0.25), nav_position([-50.0, 0.0, 0.0]) });
    tree!(Halting, sequence { wait(0.25), nav_stop });
    warnings("Eastward");
    let mut game = Game::new((
        BehaviorPlugin::<Eastward>::new(),
        BehaviorPlugin::<Westward>::new(),
    ));
    let both = || {
        (
            Behavior::new(Eastward::new()),
            Behavior::new(Westward::new()),
        )
    };
    let [first, _] = [(); 2].map(|()| game.spawn(both()));
    game.run(8);
    // Each move fails when the other takes the mover, and its tree starts it again.
    let both_ways: [String; 2] = warnings("Eastward").try_into().unwrap();
    for rival in ["Westward", "Eastward"] {
        let text = format!("{rival}` both drive the `Mover` of entity {first}:");
        assert!(both_ways.iter().any(|warning| warning.contains(&text)));
    }

    let halting = BehaviorPlugin::<Halting>::new().in_schedule(FixedUpdate);
    let mut game = Game::new((BehaviorPlugin::<Eastward>::new(), halting));
    game.spawn((
        Behavior::new(Eastward::new()),
        Behavior::new(Halting::new()),
    ));
    game.run(4);
    assert_eq!(warnings("Halting` both drive").len(), 1);
}

#[test]
fn two_trees_may_take_turns_with_one_mover() {
    tree!(DayShift, nav_position([50.0, 0.0, 0.0], speed = 8.0));
    tree!(NightShift, nav_position([-50.0, 0.0, 0.0], speed = 8.0));
    warnings("DayShift");
    let mut game = Game::new((
        BehaviorPlugin::<DayShift>::new(),
        BehaviorPlugin::<NightShift>::new(),
    ));
    let entity = game.spawn((
        Behavior::new(DayShift::new()),
        Behavior::new(NightShift::new()),
    ));
    for (is_day, x) in [(true, 2.0), (false, 0.0), (true, 2.0), (false, 0.0)] {
        game.get_mut::<Behavior<DayShift>>(entity)
            .set_enabled(is_day);
        game.get_mut::<Behavior<NightShift>>(entity)
            .set_enabled(!is_day);
        game.run(2);
        assert_near(game.position(entity), [x, 0.0, 0.0]);
    }
    assert_eq!(warnings("DayShift"), [""; 0]);
}
