//! What the saves of earlier releases keep through a patch.

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::formats::*;
use crate::patching::Agent;

fn load<T: Task<Game> + Tree + Serialize + DeserializeOwned>(save: &[u8]) -> Agent<T> {
    Agent::new(serde_json::from_slice(save).unwrap())
}

/// A save of `sequence { cooldown(5.0) { true }, wait(2.0), event_received("Hit", 9.0) }` after a
/// second, with an event.
fn version_1() -> Vec<u8> {
    let hero: Json = Format::Json
        .load(include_bytes!("fixtures/v1_slot.json"))
        .unwrap();
    Format::Json.save(&hero["skill"])
}

#[test]
fn version_1_keeps_everything_if_only_numbers_differ() {
    version!(Edited |cx| { sequence { cooldown(1.0) { true }, wait(60.0), event_received("Hit", 5.0) } });
    let mut tree = load::<Edited>(&version_1()).tree;
    assert_eq!(tree.lost_on_load().to_string(), "nothing is lost");
    assert_eq!(
        [1.0, 1.0].map(|dt| tree.tick(&mut Game::default(), dt)),
        [Success, Failure]
    );
}

#[test]
fn version_1_goes_on_if_only_a_later_leaf_differs() {
    version!(Edited |cx| { sequence { cooldown(5.0) { true }, wait(2.0), event_received("Hit", 9.0, false) } });
    assert!(load::<Edited>(&version_1()).keeps_all().tree.is_running(3));
}

#[test]
fn version_1_restarts_if_a_passed_leaf_differs() {
    version!(Edited |cx| { sequence { cooldown(5.0) { cx.check('x') }, wait(2.0), event_received("Hit", 9.0) } });
    let mut agent = load::<Edited>(&version_1());
    assert!(!agent.is_cut().tree.is_running(0));
    agent.does(1.0, "").does(9.0, "x");
}

#[test]
fn version_1_keeps_only_its_events_in_another_shape() {
    version!(Edited |cx| { sequence { event_received("Hit", 9.0), cooldown(5.0) { true }, cx.act('a') } });
    load::<Edited>(&version_1()).is_cut().does(1.0, "a");
}

/// A save of `Shipped` after a second, with an event.
const VERSION_3: &[u8] = include_bytes!("fixtures/v3_patchable.json");

#[test]
fn version_3_keeps_everything_in_its_own_tree() {
    behavior_tree! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Shipped;

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence {
                once { bb_number("greetings", add = true) },
                succeed { cooldown(30.0) { bb_number("shouts", add = true) } },
                succeed { event_received("Alarm") },
                timeout(9.0) { wait(3.0) },
            }
        }
    }
    let mut shipped = ticked(Shipped::new());
    shipped.send_event("Alarm");
    assert_eq!(serde_json::from_slice(VERSION_3).ok(), Some(shipped));
}

#[test]
fn version_3_keeps_memory_under_the_same_ancestors_in_another_shape() {
    version!(Edited |cx| { sequence {
        cx.act('p'),
        once { bb_number("greetings", add = true) },
        invert { cooldown(30.0) { bb_number("shouts", add = true) } },
        timeout(9.0) { wait(3.0) },
    } });
    let mut agent = load::<Edited>(VERSION_3);
    agent
        .loses("some of the run, 1 cooldown, 1 event")
        .does(1.0, "p");
    assert_eq!(
        [agent.tree.greetings, agent.tree.shouts],
        [1.0, 2.0].map(Value::Number)
    );
}

#[test]
fn version_3_gives_no_memory_to_a_newcomer() {
    version!(Edited |cx| { sequence { once { cx.act('p') }, succeed { cooldown(30.0) { cx.act('q') } } } });
    load::<Edited>(VERSION_3).does(1.0, "p q");
}
