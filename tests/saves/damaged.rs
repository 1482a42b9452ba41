//! A save that is malformed, or names an impossible state, is an error and never a panic.

use bt_core::Ticket;
use bt_core::host::Random;
use serde_json::{Value as Json, json};

use crate::everything::{Save, Story};
use crate::formats::*;

behavior_tree! {
    #[derive(Debug, Serialize, Deserialize)]
    struct Sample;

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        parallel {                                                          // 0
            once { timeout(9.0) { wait(9.0) } },                            // 1, 2, 3
            selector { guarded(cx.yaw), event_received, task(Job('a')) },   // 4, 5 to 7, 8, 9
            utility_selector { 1.0 => Running, 2.0 => Running },            // 10, 11, 12
        }
    }

    fn guarded(yaw: f32) { when(yaw > 1.0, aborts = lower_priority) { Running } }
}

const CLOCK: usize = 3;
const EVENTS: usize = 5;
const RUNNING: usize = 6;
const MEMORY: usize = 7;

/// Damages the running state of a good save, and checks the error.
#[track_caller]
fn refused(why: &str, damage: impl FnOnce(&mut Json)) {
    let mut save = serde_json::to_value(ticked(Sample::new())).unwrap();
    damage(&mut save["__bt"]);
    let error = serde_json::from_value::<Sample>(save)
        .unwrap_err()
        .to_string();
    assert!(error.contains(why), "{error}");
}

fn list(json: &mut Json) -> &mut Vec<Json> {
    json.as_array_mut().unwrap()
}

#[test]
fn the_format_is_as_documented() {
    let save = serde_json::to_value(ticked(Sample::new())).unwrap();
    let state = save["__bt"].as_array().unwrap();
    let running = json!([
        [0, ["Running", "Running", "Running"]],
        [1, null],
        [2, 1.0_f32.to_bits()],
        [3, 8.0_f32.to_bits()],
        [4, null],
        [9, "a"],
        [10, null],
        [12, null],
    ]);
    let memory = json!([[1, "Running"], [5, [0]], [6, [false]], [10, [1, 0]]]);
    let expected = [
        json!(1.0_f64.to_bits()),
        json!(null),
        json!([]),
        running,
        memory,
    ];
    assert_eq!((&state[0], &state[CLOCK..]), (&json!(1), &expected[..]));
}

#[test]
fn a_malformed_save_is_refused() {
    refused("format version 2, but", |state| state[0] = json!(2));
    refused("a tree's running state", |state| *state = json!({}));
    refused("ends too soon", |state| list(state).truncate(MEMORY));
    refused("invalid length", |state| list(state).push(json!(0)));
    refused("characters of marks", |state| state[2] = json!("é"));
    refused("expected u32", |state| state[RUNNING][3][1] = json!("8"));
    refused("expected a character", |state| {
        state[RUNNING][5][1] = json!(null);
    });
    assert!(Format::Json.load::<Sample>(b"{}").is_err());
}

#[test]
fn impossible_times_are_refused() {
    for time in [-1.0, f32::NAN] {
        let moment = json!(f64::from(time).to_bits());
        refused("its clock", |state| state[CLOCK] = moment.clone());
        refused("event `Hit`", |state| {
            state[EVENTS] = json!([["Hit", { "Since": moment }]]);
        });
        refused("node 2 (`timeout(9.0)`)", |state| {
            state[RUNNING][2][1] = json!(time.to_bits());
        });
    }
    let tomorrow = json!([["Hit", { "Since": 86_400_f64.to_bits() }]]);
    refused("event `Hit`", |state| state[EVENTS] = tomorrow);
}

#[test]
fn an_impossible_set_of_running_nodes_is_refused() {
    let edit =
        |why, edit: fn(&mut Vec<Json>)| refused(why, |state| edit(list(&mut state[RUNNING])));
    edit("has no node 13", |nodes| nodes.push(json!([13, null])));
    edit("is out of order", |nodes| nodes.push(json!([12, null])));
    edit("runs without its parent", |nodes| _ = nodes.remove(0));
    edit("runs without its parent", |nodes| _ = nodes.remove(2));
    edit("runs without a running child", |nodes| _ = nodes.remove(3));
    edit("runs without a running child", |nodes| _ = nodes.pop());
    edit("has two running children", |nodes| {
        nodes.insert(7, json!([11, null]));
    });
    edit("never runs for more than a tick", |nodes| {
        nodes[5] = json!([8, null]);
    });
    edit("neither runs nor has finished", |nodes| {
        _ = nodes.drain(1..4);
    });
    edit("both runs and has finished", |nodes| {
        nodes[0][1][0] = json!("Success");
    });
    edit("more results than children", |nodes| {
        list(&mut nodes[0][1]).push(json!("Success"));
    });
    edit("node 5 lacks its state", |nodes| {
        nodes[5] = json!([5, null]);
    });
}

#[test]
fn impossible_memory_is_refused() {
    let edit = |why, edit: fn(&mut Vec<Json>)| refused(why, |state| edit(list(&mut state[MEMORY])));
    edit("lacks its memory", |nodes| _ = nodes.remove(0));
    edit("lacks its memory", |nodes| _ = nodes.pop());
    edit("a node that keeps none", |nodes| {
        nodes.push(json!([11, null]));
    });
    edit("runs although it has a result", |nodes| {
        nodes[0][1] = json!("Success");
    });
    edit("node 5 lacks its state", |nodes| nodes[1][1] = json!(null));
    edit("whose turn it is not", |nodes| nodes[3][1] = json!([0, 1]));
    edit("whose turn it is not", |nodes| nodes[3][1] = json!([]));
    edit("lists a child twice", |nodes| nodes[3][1] = json!([1, 1]));
    edit("one that it does not have", |nodes| {
        nodes[3][1] = json!([1, 2]);
    });
}

#[test]
fn a_runner_with_an_impossible_time_or_version_is_refused() {
    for (field, value, why) in [
        ("version", json!(2), "format version 2"),
        ("interval", json!(-1.0), "a time of 0 or more"),
        ("waited", json!("NaN"), "a time of 0 or more"),
    ] {
        let mut save = serde_json::to_value(Story::new(1).save()).unwrap();
        save[0][field] = value;
        let error = serde_json::from_value::<Save>(save).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
fn a_damaged_ticket_spoils_no_later_save() {
    let tree = tree!(|cx| latent(|ticket| cx.begin('a', ticket)));
    for number in [u64::MAX, u64::MAX / 2] {
        let damaged: Ticket = Format::Json.reload(&number);
        let mut loaded = Format::Json.round_trip(&ticked(tree.clone()));
        assert!(loaded.is_running(0) && !loaded.complete(damaged, true));
    }
}

fn below(dice: &mut Game, limit: usize) -> usize {
    dice.random();
    usize::try_from(dice.seed >> 33).unwrap() % limit
}

/// Changes one place in a save, and keeps it JSON.
fn mutate(json: &mut Json, dice: &mut Game) {
    let words = ["Success", "Failure", "Running", "Sent", "NaN"];
    match json {
        Json::Object(fields) if below(dice, 10) > 0 => {
            let index = below(dice, fields.len());
            mutate(fields.values_mut().nth(index).unwrap(), dice);
        }
        Json::Array(items) if !items.is_empty() => {
            let (one, other) = (below(dice, items.len()), below(dice, items.len()));
            match below(dice, 12) {
                0 => _ = items.remove(one),
                1 => items.insert(one, items[other].clone()),
                2 => items.swap(one, other),
                _ => mutate(&mut items[one], dice),
            }
        }
        Json::Number(number) if below(dice, 4) > 0 => {
            let width = [3, 32, 64][below(dice, 3)];
            let bit = 1 << below(dice, width);
            *json = json!(number.as_u64().unwrap_or(0) ^ bit);
        }
        Json::String(_) => *json = json!(words[below(dice, words.len())]),
        Json::Bool(flag) => *flag = !*flag,
        _ => *json = [json!(null), json!([]), json!(0)][below(dice, 3)].clone(),
    }
}

/// Loads many damaged saves, and plays on with those that load.
fn survives(format: Format, damage: impl Fn(&Save, &mut Game) -> Vec<u8>) {
    let (mut story, mut dice) = (Story::new(4), Game::default());
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..150 {
        story.play(2);
        for _ in 0..10 {
            let Ok(save) = format.load::<Save>(&damage(&story.save(), &mut dice)) else {
                refused += 1;
                continue;
            };
            loaded += 1;
            let mut story = story.with(save);
            assert!(
                story
                    .runner
                    .tree()
                    .explain()
                    .to_string()
                    .starts_with("Everything is")
            );
            story.play(6);
            // What the tree has made of it must be a good save again.
            format.round_trip(story.runner.tree());
            story.runner.disable(&mut story.game);
            assert_eq!(story.runner.tree().active_path().count(), 0);
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} and {refused}");
}

#[test]
fn no_changed_json_panics_on_load_or_after_it() {
    survives(Format::Json, |save, dice| {
        let mut json = serde_json::to_value(save).unwrap();
        for _ in 0..=below(dice, 2) {
            let part = ["/0", "/0/tree/__bt", "/0/tree/__bt/6", "/0/tree/__bt/7"][below(dice, 4)];
            if let Some(part) = json.pointer_mut(part) {
                mutate(part, dice);
            }
        }
        json.to_string().into()
    });
}

#[test]
fn no_changed_bytes_panic_on_load_or_after_it() {
    for format in [Format::Postcard, Format::Ron] {
        survives(format, |save, dice| {
            let mut bytes = format.save(save);
            let place = below(dice, bytes.len());
            match below(dice, 10) {
                0 => bytes.truncate(place),
                1 => _ = bytes.remove(place),
                _ => bytes[place] ^= 1 << below(dice, 8),
            }
            bytes
        });
    }
}
