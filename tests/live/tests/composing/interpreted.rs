use std::io;

use bt_core::prelude::*;
use bt_live::{LoadError, Mod, Reloading};
use bt_live_tests::editing::{Edited, file, switch};
use bt_live_tests::include_copy;
use serde::{Deserialize, Serialize};

macro_rules! clerk {
    ($path:tt) => {
        behavior_tree! {
            #[tree(allow(unread_key))]
            struct Clerk { pace: f32 = 2.0 }

            fn tick(&mut self, cx: &mut (), dt: f32) {
                parallel { subtree($path, "left", 3), subtree($path, "right", step = self.pace) }
            }
        }
    };
}

bt_live_tests::with_copy!(clerk "Tally.tbt");

fn numbers(tree: &impl Tree, keys: [&str; 2]) -> [f64; 2] {
    keys.map(|key| match tree.get_key(key) {
        Some(Value::Number(number)) => number.into(),
        other => panic!("`{key}` is {other:?}"),
    })
}

#[test]
fn a_reloaded_file_keeps_its_locals_and_gets_its_arguments_from_rust() {
    let (edited, mut clerk) = (Edited::new("Tally.tbt"), Reloading::new(Clerk::new()));
    clerk.tick(&mut (), 1.0);
    clerk.tick(&mut (), 0.5);
    let lines = "param step number\nparam sum key\nlocal turns number\nlocal bonus number 100\n";
    let nodes = file(
        "sequence\n wait 1\n bb.number sum $turns\n bb.number sum $step true\n bb.number sum $bonus true",
    );
    switch::<Reloading<Clerk>>(|| edited.write(&format!("{lines}{nodes}")));

    clerk.pace = 7.0;
    assert_eq!(clerk.tick(&mut (), 0.5), Status::Success);
    assert_eq!(numbers(&clerk, ["left", "right"]), [114.0, 113.0]);
    clerk.tick(&mut (), 1.0);
    assert_eq!(numbers(&clerk, ["left", "right"]), [114.0, 118.0]);
}

include_copy! {
    "Stocked.tbt",
    #[derive(Serialize, Deserialize)]
    #[tree(mods)]
    struct Stocked { ammo: u32, rage: f32 = 9.0, #[key] luck: f32 }

    fn tick(&mut self, cx: &mut (), dt: f32);
}

#[test]
fn a_field_takes_the_start_in_the_file_unless_it_has_its_own() {
    let stocked = Stocked::new();
    assert_eq!(numbers(&stocked, ["ammo", "rage"]), [3.0, 9.0]);
    assert_eq!(stocked.post, Value::Position([1.0, 0.0, 2.0]));
}

fn load(lines: &str, outline: &str) -> Result<Mod<Stocked>, LoadError> {
    let text = format!("{lines}\n{}", file(outline));
    Mod::load(outline, |_| io::Result::Ok(text.clone().into()))
}

#[test]
fn a_mod_gives_its_starts_to_the_keys_that_the_game_has_not_set() {
    let lines = "key ammo number 5\nkey luck number 4\nkey rage number 1\nkey own number 6";
    let stocked = load(lines, "idle").unwrap();
    let agent = stocked.spawn(Stocked::new());
    assert_eq!(numbers(&agent, ["ammo", "luck"]), [5.0, 4.0]);
    assert_eq!(numbers(&agent, ["rage", "own"]), [9.0, 6.0]);

    let mut veteran = Stocked::new();
    (veteran.ammo, veteran.luck) = (0, 8.0);
    assert_eq!(
        numbers(&stocked.spawn(veteran), ["ammo", "luck"]),
        [0.0, 8.0]
    );
}

#[test]
fn a_key_that_was_emptied_stays_empty_through_a_save() {
    let clearing = load("key own number 6", "bb.clear own").unwrap();
    let mut agent = clearing.spawn(Stocked::new());
    agent.tick(&mut (), 0.1);
    let save = serde_json::to_string(&agent).unwrap();
    let loaded: Reloading<Stocked> = serde_json::from_str(&save).unwrap();
    assert_eq!(loaded.get_key("own"), Some(Value::Empty));
}

#[test]
fn a_mod_is_checked_against_the_fields_of_the_game() {
    let error = load("key ammo number 0.5", "wait").unwrap_err().to_string();
    assert!(error.contains("the game's field `ammo` cannot hold this key"));
    assert_eq!(load("", "wait $luck").unwrap().warnings(), "");
    let unknown = load("", "wait $lock").unwrap();
    assert!(
        unknown
            .warnings()
            .contains("nothing declares or writes `$lock`")
    );
}
