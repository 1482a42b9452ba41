//! The game's own types in mods, and keys that only a mod has.

use bt_core::prelude::*;
use bt_core::{Quiet, Word};
use bt_live::{LoadError, Mod, Reloading};
use bt_live_tests::types::{Mood, Spot};
use bt_live_tests::{diary, note};
use serde::{Deserialize, Serialize};

use crate::file;

/// It has the name of a type that files can give, and is no key.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entity;

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    #[tree(mods)]
    struct Ogre {
        #[words(Calm, Angry)]
        mood: Mood,
        #[key]
        lair: Option<Spot>,
        #[key]
        rage: f32,
        secret: f32,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) { idle }

    #[node("roar")]
    fn roar(#[words(Calm, Angry)] mood: Mood, #[setting(position)] at: Option<Spot> = None) {
        sequence { wait(1.0), note(format!("{mood:?} {at:?}")) }
    }

    #[node("count")]
    fn count(key: &'static str) { sequence { bb_number(key, add = true), note(format!("rage {}", self.rage)) } }

    #[node("around")]
    fn around(key: &'static str) { sequence { bb_number(key, 1), child, bb_compare(key, "==", 3) } }

    #[node("until")]
    fn until(key: &'static str) { reactive_selector { bb_flag(key), wait(9) } }

    #[node("while_calm")]
    fn while_calm(key: &'static str) { when(aborts = own_branch) { bb_is(key, "calm"), idle } }

    #[node("tally")]
    fn tally() { bb_number("tally", add = true) }

    #[node("greet")]
    fn greet(_who: Entity = Entity) { true }
}

fn load_text(text: &str) -> Result<Mod<Ogre>, LoadError> {
    Mod::load("Ogre.tbt", |_| Ok(text.into()))
}

fn load(outline: &str) -> Mod<Ogre> {
    load_text(&file(outline)).unwrap()
}

fn reloaded(ogre: &Reloading<Ogre>) -> Reloading<Ogre> {
    serde_json::from_str(&serde_json::to_string(ogre).unwrap()).unwrap()
}

#[test]
fn a_kind_keeps_the_converted_values_of_its_start_over_a_save() {
    let loaded = load("sequence\n bb.choose mood ANGRY\n roar $mood $lair\n roar calm \"1 2 3\"");
    let mut ogre = loaded.spawn(Ogre::new());
    assert_eq!(ogre.tick(&mut (), 0.5), Status::Running);
    assert_eq!(ogre.mood, Mood::Angry);
    (ogre.mood, ogre.lair) = (Mood::Calm, Some(Spot([9.0; 3])));
    let mut ogre = reloaded(&ogre);
    while ogre.tick(&mut (), 0.5) == Status::Running {}
    assert_eq!(diary(), ["Angry None", "Calm Some(Spot([1.0, 2.0, 3.0]))"]);
}

#[test]
fn a_kind_fails_if_its_key_holds_no_such_value() {
    let loaded = load("roar $mood");
    let mut ogre = loaded.spawn(Ogre::new());
    ogre.mood = Mood::Asleep;
    assert_eq!(ogre.tick(&mut (), 5.0), Status::Failure);
}

#[test]
fn a_kind_reads_and_writes_any_key_that_a_mod_reaches() {
    let loaded = load(
        "sequence\n count own\n count rage\n count secret\n tally\n around own2\n  bb.number own2 2 true",
    );
    let mut ogre = loaded.spawn(Ogre::new());
    assert_eq!(ogre.tick(&mut (), 0.1), Status::Success);
    assert_eq!(diary(), ["rage 0", "rage 1", "rage 1"]);
    let mut ogre = reloaded(&ogre);
    assert_eq!(ogre.tick(&mut (), 0.1), Status::Success);
    for key in ["own", "rage", "secret", "tally"] {
        assert_eq!(ogre.get_key(key), Some(Value::Number(2.0)), "{key}");
    }
    assert_eq!((ogre.rage, ogre.secret), (2.0, 0.0));
}

#[test]
fn a_kind_sleeps_and_watches_by_a_mods_key() {
    let mut ogre = load("until done").spawn(Ogre::new());
    ogre.tick(&mut (), 1.0);
    assert!(ogre.quiet_for() > 7.0);
    ogre.set_key("done", Value::Flag(true)).unwrap();
    assert!(ogre.quiet_for() <= 0.0);
    assert_eq!(ogre.tick(&mut (), 1.0), Status::Success);

    let text = "key temper word Calm\n".to_owned() + &file("while_calm temper");
    let mut ogre = load_text(&text).unwrap().spawn(Ogre::new());
    assert_eq!(ogre.tick(&mut (), 1.0), Status::Running);
    ogre.set_key("temper", Word::new("sour").into()).unwrap();
    assert_eq!(ogre.tick(&mut (), 1.0), Status::Failure);
}

#[test]
fn what_does_not_suit_the_games_types_is_refused_with_its_line() {
    for (node, words) in [
        ("bb.is mood asleep", "the key \"mood\" has no word `asleep`"),
        (
            "bb.choose own $mood",
            "takes a word, and cannot read `$mood`",
        ),
        ("bb.choose own \"\"", "\"\" is not a word"),
        ("bb.choose rage calm", "the field `rage` does not suit"),
        ("bb.number mood", "the field `mood` does not suit"),
        ("roar angy", "did you mean `Angry`?"),
        ("roar $rage", "the field `rage` does not suit"),
        ("roar calm 3", "a position is three numbers"),
        ("count lair", "`lair` does not suit what `count` does"),
        ("count \"...\"", "\"...\" cannot name a key for `count`"),
        ("greet $own", "bad `_who` for `greet`"),
    ] {
        let error = load_text(&file(node)).unwrap_err().to_string();
        assert!(
            error.contains(words) && error.contains("Ogre.tbt:2:"),
            "{error}"
        );
    }
}
