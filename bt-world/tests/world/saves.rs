use bt_core::host::{Body, Random};
use bt_world::World;
use serde_json::{Value, json};

use crate::scenes::FIXTURE;
use crate::{run, story};

const SAVE: &str = include_str!("../fixtures/save-v1.json");

/// The fixture's scene after this many steps.
fn played(steps: usize) -> World {
    let mut world = World::new(&FIXTURE.parse().unwrap()).unwrap();
    world.agent(world.first("Player").unwrap()).random();
    run(&mut world, steps);
    world
}

/// What can be seen of the world ten seconds later.
fn sequel(mut world: World) -> impl PartialEq + std::fmt::Debug {
    run(&mut world, 200);
    let id = world.first("Player").unwrap();
    let found = world.nearby("*", [0.0; 3], 99.0).len();
    let body = (world.agent(id).position(), world.agent(id).random());
    let noises: Vec<_> = world.noises().collect();
    (story(&world), noises, world.take_events(id), body, found)
}

#[test]
fn a_world_saved_at_any_moment_goes_on_the_same() {
    for steps in (0..200).step_by(9) {
        let world = played(steps);
        let json = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
        let binary = postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap();
        let expected = sequel(world);
        assert_eq!(sequel(json), expected);
        assert_eq!(sequel(binary), expected);
    }
}

#[test]
fn version_1_is_loaded() {
    let binary = include_bytes!("../fixtures/save-v1.postcard");
    let expected = sequel(played(60));
    assert_eq!(sequel(serde_json::from_str(SAVE).unwrap()), expected);
    assert_eq!(sequel(postcard::from_bytes(binary).unwrap()), expected);
}

fn load_with(pointer: &str, value: Value) -> Result<World, serde_json::Error> {
    let mut save: Value = serde_json::from_str(SAVE).unwrap();
    *save.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value(save)
}

#[test]
fn an_impossible_save_is_refused() {
    let cases = [
        ("/version", json!(2), "saved in version 2, but only 1"),
        (
            "/scene/width",
            json!(-1),
            "scene.width: width must be from 1",
        ),
        ("/cue_times", json!([]), "one entry for each cue"),
        (
            "/objects/0/position/0",
            json!(1e30),
            "objects[0] has an impossible",
        ),
        (
            "/objects/0/details/children",
            json!([0]),
            "objects[0] has an impossible",
        ),
        (
            "/objects/0/mover/trip/speed",
            json!(-1),
            "objects[0] has an impossible",
        ),
    ];
    for (pointer, value, expected) in cases {
        let error = load_with(pointer, value).unwrap_err().to_string();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn no_damaged_number_causes_a_panic() {
    fn numbers(value: &Value, pointer: &str) -> Vec<String> {
        let inner =
            |key: &dyn std::fmt::Display, value| numbers(value, &format!("{pointer}/{key}"));
        match value {
            Value::Number(_) => vec![pointer.to_owned()],
            Value::Array(items) => (0..)
                .zip(items)
                .flat_map(|(index, item)| inner(&index, item))
                .collect(),
            Value::Object(fields) => fields
                .iter()
                .flat_map(|(key, field)| inner(key, field))
                .collect(),
            _ => Vec::new(),
        }
    }

    let mut loaded = 0;
    for pointer in numbers(&serde_json::from_str(SAVE).unwrap(), "") {
        for value in [json!(0), json!(-3), json!(u64::MAX), json!(1e300)] {
            if let Ok(mut world) = load_with(&pointer, value) {
                world.nearby("*", [0.0; 3], 99.0);
                (0..20).for_each(|_| world.step(1.0));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 100);
}
