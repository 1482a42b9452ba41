//! A save of version 1 that is malformed, or names an impossible state, is an error.

use serde_json::{Value as Json, json};

use crate::damaged::{Sample, list};
use crate::formats::*;

const CLOCK: usize = 3;
const EVENTS: usize = 5;
const RUNNING: usize = 6;
const MEMORY: usize = 7;

/// `Sample` after a second.
fn good_save() -> Json {
    let (one, eight) = (1.0_f32.to_bits(), 8.0_f32.to_bits());
    let running = json!([
        [0, ["Running", "Running", "Running"]],
        [1, null],
        [2, one],
        [3, eight],
        [4, null],
        [9, "a"],
        [10, null],
        [12, null],
    ]);
    let memory = json!([[1, "Running"], [5, [0]], [6, [false]], [10, [1, 0]]]);
    let hashes: [u64; 3] = [216_169_462_741_119, 24_914_475_064_714, 32_725_389_282_393];
    let marks = "VSCiYRaKoOY8dPSHseOY8OY8:EifMeL";
    json!({ "__bt": [1, hashes, marks, 1.0_f64.to_bits(), null, [], running, memory] })
}

/// Damages the running state of a good save, and checks the error.
#[track_caller]
fn refused(why: &str, damage: impl FnOnce(&mut Json)) {
    let mut save = good_save();
    damage(&mut save["__bt"]);
    let error = serde_json::from_value::<Sample>(save)
        .unwrap_err()
        .to_string();
    assert!(error.contains(why), "{error}");
}

#[test]
fn the_undamaged_save_loads() {
    let loaded: Sample = serde_json::from_value(good_save()).unwrap();
    assert_eq!(loaded, ticked(Sample::new()));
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
