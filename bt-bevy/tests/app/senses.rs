use std::f32::consts::FRAC_PI_2;

use bevy_app::{FixedUpdate, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use bt_bevy::bt_core::ObjectId;
use bt_bevy::bt_core::host::Ray;
use bt_bevy::entity_of;
use bt_bevy::prelude::*;

use crate::support::{Game, Lookout, assert_near, at};

behavior_tree! {
    struct Sentry;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        reactive_selector {
            sequence { see("Intruder"), event_send("Halt") },
            nav_position([0.0, 0.0, -100.0], speed = 0.0),
        }
    }
}

#[test]
fn an_intruder_is_met_in_the_frame_that_spawns_it() {
    let mut game = Game::new(BehaviorPlugin::<Sentry>::new());
    let sentry = game.spawn(Behavior::new(Sentry::new()));
    game.run(3);
    assert!(game.get::<Mover>(sentry).destination().is_some());

    let intrude =
        |mut commands: Commands| _ = commands.spawn((Name::new("Intruder"), at(0.0, -5.0)));
    game.0.add_systems(Update, intrude.before(BehaviorSystems));
    game.run(1);
    assert_eq!(game.said(), ["Halt"]);
    assert_eq!(game.get::<Mover>(sentry).destination(), None);
}

#[test]
fn an_agent_sees_along_its_forward() {
    let left = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let cases = [
        (Transform::IDENTITY, Transform::IDENTITY, Vec3::NEG_Z),
        (Transform::IDENTITY, left, Vec3::NEG_X),
        (left, left, Vec3::Z),
    ];
    for (parent, own, forward) in cases {
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            let mut game = Game::new(BehaviorPlugin::<Sentry>::new());
            game.spawn((parent, children![(Behavior::new(Sentry::new()), own)]));
            game.spawn((
                Name::new("Intruder"),
                Transform::from_translation(side * 5.0),
            ));
            game.run(1);
            assert_eq!(!game.said().is_empty(), side == forward, "{forward} {side}");
        }
    }
}

#[test]
fn a_game_casts_its_own_rays() {
    #[derive(Component)]
    struct Wall;

    struct Walled;

    impl Context for Walled {
        type Own = ();
        type Shared = Parallel<Query<'static, 'static, &'static Transform, With<Wall>>>;
        type Host = Spatial;

        fn is_clear(agent: &mut Agent<'_, '_, '_, Self>, ray: Ray) -> bool {
            let between = |wall: &Transform| (ray.to[2]..ray.from[2]).contains(&wall.translation.z);
            !agent.shared.iter().any(between)
        }
    }

    behavior_tree! {
        struct Peeker;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Walled>, dt: f32) {
            sequence { see("Intruder"), event_send("Halt") }
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Peeker, Walled>::new());
    game.spawn(Behavior::new(Peeker::new()));
    game.spawn((Name::new("Intruder"), at(0.0, -5.0)));
    let wall = game.spawn((Wall, at(0.0, -2.0)));
    game.run(1);
    assert_eq!(game.said(), [""; 0]);
    game.world().despawn(wall);
    game.run(1);
    assert_eq!(game.said(), ["Halt"]);
}

behavior_tree! {
    struct Finder {
        name: Option<ObjectId>,
        prefix: Option<ObjectId>,
        tag: Option<ObjectId>,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence {
            selector { near("Orc", 5.0, "name"), bb_clear("name") },
            selector { near("Orc*", 5.0, "prefix"), bb_clear("prefix") },
            selector { near("#Orc", 5.0, "tag"), bb_clear("tag") },
        }
    }
}

/// By name, by prefix and by tag.
fn finds(game: &Game, finder: Entity) -> [Option<Entity>; 3] {
    let tree = game.get::<Behavior<Finder>>(finder).tree();
    [tree.name, tree.prefix, tree.tag].map(|object| entity_of(object?))
}

#[test]
fn searches_follow_every_change_of_name_and_tag() {
    let mut game = Game::new(BehaviorPlugin::<Finder>::new());
    let finder = game.spawn(Behavior::new(Finder::new()));
    let orc = game.spawn((Name::new("Orc"), at(5.0, 0.0)));
    let mut after = |change: fn(&mut EntityWorldMut), expected: [bool; 3]| {
        change(&mut game.world().entity_mut(orc));
        game.run(1);
        assert_eq!(
            finds(&game, finder),
            expected.map(|found| found.then_some(orc))
        );
    };
    after(|_| {}, [true, true, false]);
    after(
        |orc| orc.get_mut::<Name>().unwrap().set("Orc Chief"),
        [false, true, false],
    );
    after(
        |orc| _ = orc.insert(Tags::new(["Big", "Orc"])),
        [false, true, true],
    );
    after(
        |orc| _ = orc.insert((Disabled, Name::new("Ore"))),
        [false; 3],
    );
    after(|orc| _ = orc.remove::<Disabled>(), [false, false, true]);
    after(
        |orc| _ = orc.get_mut::<Tags>().unwrap().remove("Orc"),
        [false; 3],
    );
    after(
        |orc| _ = orc.insert((Name::new("Orc"), Tags::new(["Orc"]))),
        [true; 3],
    );
    after(|orc| _ = orc.remove::<(Name, Tags)>(), [false; 3]);
}

#[test]
fn a_crowd_finds_what_a_full_scan_finds() {
    let mut game = Game::new(BehaviorPlugin::<Finder>::new());
    game.spawn((Tags::new(["Orc"]), at(f32::NAN, 0.0)));
    let crowd: Vec<_> = (0..300_u16)
        .map(|index| {
            let place = at(
                f32::from(index * 37 % 101) - 50.0,
                f32::from(index * 53 % 89),
            );
            let finder = (Behavior::new(Finder::new()), Tags::new(["Orc"]), place);
            (game.spawn(finder), place.translation)
        })
        .collect();
    game.run(1);
    let mut lonely = 0;
    for &(finder, here) in &crowd {
        let others = crowd.iter().filter(|&&(other, _)| other != finder);
        let nearest = others
            .map(|&(other, there)| (here.distance(there), bt_bevy::object_of(other)))
            .filter(|&(distance, _)| distance <= 5.0)
            .min_by(|a, b| a.partial_cmp(b).unwrap());
        lonely += usize::from(nearest.is_none());
        assert_eq!(
            finds(&game, finder)[2],
            nearest.and_then(|(_, id)| entity_of(id))
        );
    }
    assert!(lonely < crowd.len() / 2, "{lonely} found nobody");
}

/// From its second frame on, such a crowd has its neighbors worked out all at once.
#[test]
fn a_crowd_that_searches_itself_keeps_to_the_range_as_it_moves_and_thins_out() {
    struct InOneBatch;

    impl Context for InOneBatch {
        type Own = ();
        type Shared = Serial;
        type Host = Spatial;
    }

    behavior_tree! {
        struct Orc { friend: Option<ObjectId> }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, InOneBatch>, dt: f32) {
            selector { near("#Orc", 2.5, "friend"), bb_clear("friend") }
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Orc, InOneBatch>::new());
    let orc = || (Behavior::new(Orc::new()), Tags::new(["Orc"]));
    let mut crowd: Vec<_> = (0..400).map(|_| game.spawn(orc())).collect();
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..5 {
        game.world().despawn(crowd.swap_remove(0));
        for &orc in &crowd {
            let place = at(dice.f32() * 100.0, dice.f32() * 100.0);
            game.world().entity_mut(orc).insert(place);
        }
        game.run(1);
        let place = |orc| game.get::<Transform>(orc).translation;
        for &orc in &crowd {
            let gap = |other: &Entity| place(orc).distance(place(*other));
            let others = crowd
                .iter()
                .copied()
                .filter(|other| *other != orc && gap(other) <= 2.5);
            let friend = game.get::<Behavior<Orc>>(orc).tree().friend;
            assert_eq!(
                friend.and_then(entity_of),
                others.min_by(|a, b| gap(a).total_cmp(&gap(b)))
            );
        }
    }
}

#[test]
fn a_noise_is_heard_once_by_those_in_earshot_but_not_by_its_maker() {
    let mut game = Game::new((
        BehaviorPlugin::<Lookout>::new(),
        // A second schedule must not take the noise in again.
        BehaviorPlugin::<Sentry>::new().in_schedule(FixedUpdate),
    ));
    let [near, _far, maker] =
        [0.0, 50.0, 9.0].map(|x| game.spawn((Behavior::new(Lookout::new()), at(x, 0.0))));
    let bang = Noise::new(Vec3::new(10.0, 0.0, 0.0), 20.0);
    game.world().write_message(bang.made_by(maker));
    game.run(1);
    assert_eq!(game.sent(), [(near, "Heard".to_owned())]);
    let going = game.get::<Mover>(near).destination().unwrap();
    assert_near(going.position, bang.position);
    game.run(60);
    assert_eq!(game.sent(), []);
}

#[test]
fn a_noise_grows_old() {
    for (frames, heard) in [(4, 1), (5, 0)] {
        let mut game = Game::new(BehaviorPlugin::<Lookout>::new());
        game.world().write_message(Noise::new(Vec3::X * 9.0, 20.0));
        game.run(frames);
        game.spawn(Behavior::new(Lookout::new()));
        game.run(1);
        assert_eq!(game.said().len(), heard, "after {frames} frames");
    }
}

#[test]
fn see_and_near_pass_over_the_agents_descendants_but_a_move_does_not() {
    behavior_tree! {
        struct Knight { seen: Option<ObjectId>, close: Option<ObjectId> }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence {
                see("Sword", store_as = "seen"),
                near("Sword", f32::INFINITY, "close"),
                nav_object("Sword", stop_distance = 0.0),
            }
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Knight>::new());
    let knight = game.spawn(Behavior::new(Knight::new()));
    let rival = game.spawn(at(0.0, -5.0));
    let arm = game.spawn((Disabled, ChildOf(knight)));
    let [.., theirs] = [knight, arm, rival]
        .map(|holder| game.spawn((Name::new("Sword"), at(0.0, -1.0), ChildOf(holder))));
    game.run(1);
    let tree = game.get::<Behavior<Knight>>(knight).tree();
    assert_eq!(
        [tree.seen, tree.close],
        [Some(bt_bevy::object_of(theirs)); 2]
    );
    let going = game.get::<Mover>(knight).destination().unwrap();
    assert_near(going.position, [0.0, 0.0, -1.0]);
}
