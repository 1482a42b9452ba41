//! A save that is malformed, or names an impossible state, is an error.

use bt_core::Ticket;
use serde_json::{Value as Json, json};

use crate::everything::{Save, Story};
use crate::formats::*;

behavior_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub struct Sample;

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
const EVENTS: usize = 6;
const MEMORY: usize = 9;
const RUNNING: usize = 10;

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

pub fn list(json: &mut Json) -> &mut Vec<Json> {
    json.as_array_mut().unwrap()
}

#[test]
fn the_format_is_as_documented() {
    let save = serde_json::to_value(ticked(Sample::new())).unwrap();
    let state = save["__bt"].as_array().unwrap();
    assert_eq!((state.len(), &state[0]), (11, &json!(4)));
    assert_eq!(
        json!(state[CLOCK..8]),
        json!([1.0_f64.to_bits(), [], 0, [], []])
    );
    let entries = state[RUNNING].as_array().unwrap();
    let heads: Vec<_> = entries
        .iter()
        .map(|entry| format!("{}:{}:{}", entry[0], entry[1], entry[2]))
        .collect();
    assert_eq!(
        heads.join(" "),
        "0:0:0 1:1:0 2:2:0 3:3:0 4:1:0 5:2:4 6:3:4 9:2:0 10:1:0 12:2:0 11:2:5"
    );
    assert_eq!(entries[3][4], json!([8.0_f32.to_bits()]));
    assert_eq!(
        (&entries[7][6], &entries[7][8]),
        (&json!("Job"), &json!("a"))
    );
}

#[test]
fn a_malformed_save_is_refused() {
    refused("format version 5, but", |state| state[0] = json!(5));
    refused("a tree's running state", |state| *state = json!({}));
    refused("ends too soon", |state| list(state).truncate(RUNNING));
    refused("invalid length", |state| list(state).push(json!(0)));
    refused("unknown standing", |state| state[RUNNING][3][2] = json!(8));
    refused("expected a character", |state| {
        state[RUNNING][7][8] = json!(null);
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
            state[RUNNING][2][4] = json!([time.to_bits()]);
        });
    }
    let tomorrow = json!([["Hit", { "Since": 86_400_f64.to_bits() }]]);
    refused("event `Hit`", |state| state[EVENTS] = tomorrow);
}

#[test]
fn an_impossible_set_of_running_nodes_is_refused() {
    let edit =
        |why, edit: fn(&mut Vec<Json>)| refused(why, |state| edit(list(&mut state[RUNNING])));
    edit("a node that the tree lacks", |nodes| {
        nodes[3][0] = json!(13);
    });
    edit("is not where the save has it", |nodes| {
        nodes[3][0] = json!(12);
    });
    edit("is listed twice", |nodes| nodes.push(nodes[10].clone()));
    edit("runs without its parent", |nodes| _ = nodes.remove(0));
    edit("runs without its parent", |nodes| _ = nodes.remove(2));
    edit("runs without a running child", |nodes| _ = nodes.remove(3));
    edit("runs beside another child", |nodes| nodes[10][2] = json!(0));
    edit("cannot be in that state", |nodes| {
        nodes[7] = json!([8, 2, 0, [], []]);
    });
    edit("cannot be in that state", |nodes| nodes[3][2] = json!(2));
    edit("lacks its state", |nodes| list(&mut nodes[7]).truncate(5));
    edit("one of another type", |nodes| nodes[7][5] = json!(1));
}

#[test]
fn impossible_memory_is_refused() {
    for node in [3, 13] {
        refused("a node that keeps none", |state| {
            state[MEMORY] = json!([[node, 0, [], [1]]]);
        });
    }
    refused("runs although it is closed", |state| {
        state[MEMORY] = json!([[1, 2, [], [1]]]);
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
