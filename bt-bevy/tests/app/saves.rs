use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use bt_bevy::object_of;
use bt_bevy::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{from_str, from_value, json, to_string, to_value};

use crate::support::{Game, Lookout, assert_near};

type Saved = (Behavior<Lookout>, Mover);

fn game() -> Game {
    Game::new(BehaviorPlugin::<Lookout>::new())
}

fn save(game: &Game, entity: Entity) -> (String, Transform) {
    let parts: (&Behavior<Lookout>, &Mover) = (game.get(entity), game.get(entity));
    (to_string(&parts).unwrap(), *game.get(entity))
}

fn track(game: &mut Game, entity: Entity) -> Vec<Vec3> {
    let step = |_| {
        game.run(1);
        game.position(entity)
    };
    (0..150).map(step).collect()
}

#[test]
fn a_tree_saved_in_mid_task_goes_on_exactly() {
    let mut first = game();
    let lookout = first.spawn(Behavior::new(Lookout::new()).with_interval(0.3));
    first.world().write_message(Noise::new(Vec3::X * 9.0, 20.0));
    first.run(7);
    assert_eq!(first.said(), ["Heard"]);
    assert!(first.get::<Mover>(lookout).destination().is_some());
    let (text, transform) = save(&first, lookout);
    let expected = track(&mut first, lookout);
    assert_ne!(expected[100], expected[149], "it draws places to wander to");

    let mut second = game();
    second.spawn(());
    let loaded = second.spawn((from_str::<Saved>(&text).unwrap(), transform));
    assert_eq!(track(&mut second, loaded), expected);
    assert_eq!(second.said(), [""; 0], "it did not start again");

    // A quick load, over the running tree.
    let restored = (from_str::<Saved>(&text).unwrap(), transform);
    first.world().entity_mut(lookout).insert(restored);
    assert_eq!(track(&mut first, lookout), expected);
}

/// A `hear` node remembers a serial, so later noises need greater ones even in a new process.
#[test]
fn a_version_1_save_loads_and_noises_count_on_from_it() {
    let mut game = game();
    let lookout = game.spawn(from_str::<Saved>(include_str!("save-v1.json")).unwrap());
    let behavior = game.get::<Behavior<Lookout>>(lookout);
    assert_eq!(behavior.interval().to_bits(), 0.3_f32.to_bits());
    let leaf = behavior.tree().active_path().last().unwrap();
    assert_eq!(leaf.kind(), "nav.target");
    let going = game.get::<Mover>(lookout).destination().unwrap();
    assert_near(going.position, [9.0, 0.0, 0.0]);
    game.run(32);
    assert_near(game.position(lookout), [8.0, 0.0, 0.0]);
    game.run(8);
    assert_eq!(game.said(), [""; 0], "it did not start again");

    game.world().write_message(Noise::new(Vec3::X * 5.0, 20.0));
    game.run(3);
    assert_eq!(game.said(), ["Heard"]);
    let again = to_value(game.get::<Behavior<Lookout>>(lookout)).unwrap();
    assert!(again["noises"].as_u64().unwrap() > 1_000_000);
}

#[test]
fn a_save_from_the_future_or_a_damaged_one_is_refused() {
    let cases = [
        ("/0/version", json!(3), "has version 3"),
        ("/1/version", json!(2), "has version 2"),
        ("/0/noises", json!(u64::MAX), "more noises"),
    ];
    for (field, value, complaint) in cases {
        let mut save = to_value(Saved::default()).unwrap();
        *save.pointer_mut(field).unwrap() = value;
        let error = from_value::<Saved>(save).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_patch_stops_a_lost_move_and_keeps_the_rest() {
    behavior_tree! {
        #[derive(Serialize)]
        struct Shipped;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence { event_send("Greeted"), nav_position([90.0, 0.0, 0.0]) }
        }
    }
    behavior_tree! {
        #[derive(Deserialize)]
        struct Patched;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence { event_send("Greeted"), event_send("Stayed"), wait(9.0), nav_wander }
        }
    }
    let mut first = Game::new(BehaviorPlugin::<Shipped>::new());
    let walker = first.spawn(Behavior::new(Shipped::new()));
    first.run(2);
    let parts: (&Behavior<Shipped>, &Mover) = (first.get(walker), first.get(walker));
    let saved: (Behavior<Patched>, Mover) = from_str(&to_string(&parts).unwrap()).unwrap();
    assert!(saved.0.tree().lost_on_load().run && saved.1.destination().is_some());

    let mut second = Game::new(BehaviorPlugin::<Patched>::new());
    let walker = second.spawn(saved);
    second.run(2);
    assert_eq!(second.said(), ["Stayed"]);
    assert_eq!(second.get::<Mover>(walker).destination(), None);
}

#[test]
fn the_entities_in_keys_can_be_mapped() {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let mut behavior = Behavior::new(Lookout::new());
    behavior.tree_mut().noise_source = object_of(old).into();
    let mut map = EntityHashMap::from_iter([(old, new)]);
    Component::map_entities(&mut behavior, &mut map);
    assert_eq!(behavior.tree().noise_source, object_of(new).into());
}

#[test]
fn recent_noises_are_saved_with_the_state() {
    let mut first = game();
    first
        .world()
        .write_message(Noise::new(Vec3::X * 9.0, f32::INFINITY));
    first.world().write_message(Noise::new(Vec3::NAN, 5.0));
    first.run(1);
    let state = first.world().resource::<BehaviorState>();
    let loaded: BehaviorState = from_str(&to_string(state).unwrap()).unwrap();
    assert_eq!(&loaded, state);

    let mut damaged = to_value(state).unwrap();
    damaged["noises"]["count"] = json!(0);
    let error = from_value::<BehaviorState>(damaged).unwrap_err();
    assert!(error.to_string().contains("out of order"), "{error}");

    for state in [loaded, from_str(include_str!("state-v1.json")).unwrap()] {
        let mut second = game();
        second.world().insert_resource(state);
        let lookout = second.spawn(Behavior::new(Lookout::new()));
        second.run(1);
        assert_eq!(second.said(), ["Heard"]);
        assert_near(
            second.get::<Mover>(lookout).destination().unwrap().position,
            [9.0, 0.0, 0.0],
        );
    }
}
