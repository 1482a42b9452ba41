//! Everything that can be saved, in every format, inside each of serde's wrappers.

use std::fmt::Debug;

use bt_core::host::{Destination, MoveToken};
use bt_core::{ObjectId, Runner};
use serde::de::DeserializeOwned;

use crate::everything::{Save, Story};
use crate::formats::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Plain<T> {
    saved: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal<T> {
    Npc { saved: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Npc { saved: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Npc { saved: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    inner: T,
}

trait Saved: Clone + Debug + PartialEq + Serialize + DeserializeOwned {}
impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned> Saved for T {}

#[track_caller]
fn survives<T: Debug + PartialEq + Serialize + DeserializeOwned>(format: Format, value: &T) {
    assert_eq!(&format.round_trip(value), value, "{format:?}");
}

/// The formats that serde's wrappers work in.
const WRAPPABLE: [Format; 5] = [
    Format::Json,
    Format::JsonValue,
    Format::Ron,
    Format::Cbor,
    Format::Toml,
];

fn survives_wrappers(format: Format, value: &impl Saved) {
    let saved = || value.clone();
    survives(format, &Plain { saved: saved() });
    survives(format, &Internal::Npc { saved: saved() });
    survives(format, &Adjacent::Npc { saved: saved() });
    survives(format, &Untagged::Npc { saved: saved() });
    let inner = Plain { saved: saved() };
    survives(format, &Flattened { inner });
}

#[test]
fn a_runner_with_every_kind_and_its_tickets() {
    let mut story = Story::new(1);
    for _ in 0..100 {
        for format in [Format::Json, Format::JsonValue, Format::Cbor, Format::Toml] {
            survives_wrappers(format, &story.save());
        }
        let saved = Format::Ron.save(&Internal::Npc {
            saved: story.save(),
        });
        match Format::Ron.load::<Internal<Save>>(&saved) {
            Ok(_) => survives_wrappers(Format::Ron, &story.save()),
            // Some of its tasks are newtypes of a `char`.
            Err(error) => assert!(error.contains("Expected a character"), "{error}"),
        }
        story.play(3);
    }
}

#[test]
fn values_and_destinations() {
    for format in WRAPPABLE {
        for number in [0.1, -2.0, f32::MAX, f32::INFINITY] {
            let values = vec![
                Value::Empty,
                Value::Flag(true),
                Value::Number(number),
                Value::Position([number; 3]),
                Value::Object(ObjectId(u64::MAX)),
            ];
            let destination = Destination::new([number; 3], number, number);
            survives_wrappers(format, &(values, destination, MoveToken(u32::MAX)));
        }
    }
}

#[test]
fn units_and_empty_state() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Unit;

    impl Task<Game> for Unit {
        fn tick(&mut self, _: &mut Game, _: f32) -> Status {
            Running
        }
    }
    let new = tree!(|cx| parallel {
        task(Unit),
        nav_wander,
        selector { when(cx.no_path, aborts = lower_priority) { true }, Running },
    });
    for inner in [new.clone(), ticked(new)] {
        for format in WRAPPABLE {
            survives_wrappers(format, &Runner::new(inner.clone()));
            let inner = inner.clone();
            survives(format, &Flattened { inner });
        }
    }
}

#[test]
fn an_edited_tree_restarts_in_every_wrapper() {
    let mut story = Story::new(1);
    story.play(20);
    let saved = story.runner.tree();
    for format in Format::SELF_DESCRIBING {
        let mut new = tree!(wait(3.0));
        assert!(!new.lost_on_load().run);
        Internal::Npc { saved: new } = format.reload(&Internal::Npc { saved });
        assert!(new.lost_on_load().run, "{format:?}");
    }
    let mut new = tree!(true);
    assert!(!new.lost_on_load().run);
    new = Format::Toml.reload(&ticked(tree!(invert { wait(3.0) })));
    assert!(new.lost_on_load().run);
}
