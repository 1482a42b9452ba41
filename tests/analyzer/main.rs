//! The macros in a real rust-analyzer. It takes a minute, so it runs only when it is named.

mod client;

use std::path::Path;

use client::{Client, end_of};
use serde_json::json;

const LIB: &str = include_str!("game/src/lib.rs");

#[test]
fn an_editor_understands_a_tree() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/analyzer/game");
    let client = &mut Client::start(&root);
    completes_members(client);
    hovers(client);
    goes_to_definitions(client);
    finds_no_fault_with_a_sound_tree(client);
}

fn ask(client: &mut Client, method: &str, old: &str, typed: &str) -> serde_json::Value {
    assert!(LIB.contains(old), "{old}");
    client.ask(method, "src/lib.rs", &LIB.replacen(old, typed, 1))
}

fn completes_members(client: &mut Client) {
    for (old, typed, offered, absent) in [
        ("cx.shoot(),", "cx.¦,", "shoot", "ammo"),
        ("cx.shoot(),", "cx.¦", "enemy", "ammo"),
        ("cx.shoot(),", "cx.sh¦,", "shoot", "ammo"),
        ("cx.shoot(),", "self.¦,", "ammo", "shoot"),
        ("cx.shoot(),", "self.¦ > 0 && cx.shoot(),", "ammo", "shoot"),
        ("1; cx.shoot()", "1; cx.¦", "shoot", "ammo"),
        ("self.ammo -= 1;", "self.¦;", "alert", "volley"),
        ("wait(1.0,", "wait(self.¦,", "ammo", "shoot"),
        ("enemy.distance < 3.0", "enemy.¦", "distance", "shoot"),
        ("@match self.ammo", "@match self.¦", "ammo", "shoot"),
    ] {
        let list = ask(client, "completion", old, typed);
        let items = list["items"].as_array().into_iter().flatten();
        let names: Vec<_> = items
            .filter_map(|item| item["filterText"].as_str())
            .collect();
        assert!(
            names.contains(&offered) && !names.contains(&absent),
            "{typed}: {names:?}"
        );
    }
}

fn hovers(client: &mut Client) {
    for (typed, words) in [
        ("cx.sh¦oot()", "Fires one round."),
        ("self.am¦mo -=", "ammo: u32"),
        ("wa¦it(", "Succeeds after"),
        ("0 => id¦le", "Runs until it is aborted."),
        ("vol¦ley(2)", "Several shots in a row."),
    ] {
        let hover = ask(client, "hover", &typed.replace('¦', ""), typed).to_string();
        assert!(hover.contains(words), "{typed}: {hover}");
    }
    let beside = include_str!("game/src/ai/mod.rs").replace(".laps", ".la¦ps");
    let hover = client.ask("hover", "src/ai/mod.rs", &beside).to_string();
    assert!(hover.contains("laps: Value"), "{hover}");
}

fn goes_to_definitions(client: &mut Client) {
    for (typed, definition) in [
        ("vol¦ley(2)", "volley(count"),
        ("cx.sh¦oot()", "shoot(&mut"),
        ("self.am¦mo -=", "ammo: u32"),
    ] {
        let places = ask(client, "definition", &typed.replace('¦', ""), typed);
        let expected = end_of(LIB.split_once(definition).unwrap().0);
        assert_eq!(places[0]["range"]["start"], expected, "{typed}: {places}");
    }
}

fn finds_no_fault_with_a_sound_tree(client: &mut Client) {
    assert_eq!(
        client.ask("diagnostic", "src/lib.rs", LIB)["items"],
        json!([])
    );
    let faults = ask(client, "diagnostic", "wait(1.0,", "wait(\"soon\",").to_string();
    assert!(faults.contains("bad `seconds`"), "{faults}");
}
