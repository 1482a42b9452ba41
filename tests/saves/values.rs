//! A load gives the values that were saved, in formats that cannot write them all.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;

use crate::formats::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Meters(f32);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Aim {
    At(f32),
    Between(Option<f32>, f64),
    Near { range: f32, foe: Option<u8> },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Odd {
    number: f32,
    newtype: Meters,
    aims: Vec<Aim>,
    list: Vec<Option<f32>>,
    pair: (Option<u8>, f64),
    map: BTreeMap<String, Option<f32>>,
    absent: Option<u8>,
    text: String,
}

impl Odd {
    fn of(number: f32) -> Self {
        Self {
            number,
            newtype: Meters(number),
            aims: vec![
                Aim::At(number),
                Aim::Between(None, number.into()),
                Aim::Near {
                    range: number,
                    foe: None,
                },
            ],
            list: vec![None, Some(number), None],
            pair: (None, number.into()),
            map: [("b".into(), Some(number))].into(),
            absent: None,
            text: "inf".into(),
        }
    }
}

impl Task<Game> for Odd {
    fn tick(&mut self, game: &mut Game, _: f32) -> Status {
        game.note(format!("{self:?}"));
        Running
    }
}

/// NaN equals nothing, so this compares the bits.
#[track_caller]
fn survives<T: Debug + Serialize + DeserializeOwned>(value: &T) {
    for format in Format::ALL.into_iter().chain([Format::Toml]) {
        let loaded = format.round_trip(value);
        let is_same = Format::Postcard.save(&loaded) == Format::Postcard.save(value);
        assert!(is_same, "{format:?}\n{value:?}\n{loaded:?}");
    }
}

const NOT_FINITE: [f32; 3] = [f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

#[test]
fn in_fields_keys_and_tasks() {
    behavior_tree! {
        #[derive(Debug, Serialize, Deserialize)]
        struct Hunter { nearest: f32, odd: Odd, grenade: Option<u32> = Some(1) }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            sequence { succeed { bb_compare("nearest", "<", 5.0) }, task::<Odd>(self.odd.clone()) }
        }
    }
    for number in NOT_FINITE {
        let mut hunter = Hunter::new();
        (hunter.nearest, hunter.odd, hunter.grenade) = (number, Odd::of(number), None);
        survives(&ticked(hunter));
    }
}

#[test]
fn in_bound_values_arguments_and_watched_fields() {
    behavior_tree! {
        #[derive(Debug, Serialize, Deserialize)]
        struct Scout { range: Option<f32>, foe: Option<u8> }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            @match self.range { Some(range) => look(Some(range), self.foe), None => false }
        }

        fn look(range: Option<f32>, foe: Option<u8>) {
            when(range.is_some() && foe.is_none(), aborts = own_branch, watch = [self.foe, self.range]) { Running }
        }
    }
    for number in NOT_FINITE {
        let mut scout = Scout::new();
        scout.range = Some(number);
        assert_eq!(scout.tick(&mut Game::default(), 1.0), Running);
        survives(&scout);
    }
}

#[test]
fn a_tree_may_be_generic() {
    behavior_tree! {
        #[derive(Debug, Serialize, Deserialize)]
        struct Carrier<T: Task<Game>> { #[arg] load: T, range: f32 = f32::INFINITY }
        fn tick(&mut self, cx: &mut Game, dt: f32) { sequence { once { true }, slot(self.load) } }
    }
    let carrier = ticked(Carrier::new(Job('a')));
    survives(&carrier);
    let mut game = Game::default();
    Format::Json.round_trip(&carrier).tick(&mut game, 1.0);
    assert_eq!(game.take_log(), "a");
}

#[test]
fn a_tree_may_hold_its_own_type() {
    behavior_tree! {
        #[derive(Debug, Serialize, Deserialize)]
        struct Squad { range: f32 = f32::INFINITY, members: Vec<Squad>, deputy: Option<Box<Squad>> }
        fn tick(&mut self, cx: &mut Game, dt: f32) { wait(3) }
    }
    let mut squad = ticked(Squad::new());
    for depth in 0..9 {
        let mut above = ticked(Squad::new());
        if depth % 2 == 0 {
            above.members.push(squad);
        } else {
            above.deputy = Some(Box::new(squad));
        }
        squad = above;
    }
    survives(&squad);
}

#[test]
fn a_none_does_not_become_a_default_or_vanish_from_a_map() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(default)]
    struct Belt {
        grenade: Option<u8>,
    }
    impl Default for Belt {
        fn default() -> Self {
            Self { grenade: Some(1) }
        }
    }
    #[derive(Debug, Default, Serialize, Deserialize)]
    struct Pack {
        #[serde(flatten)]
        spare: Spare,
    }
    #[derive(Debug, Default, Serialize, Deserialize)]
    struct Spare {
        rope: Option<u8>,
    }
    behavior_tree! {
        #[derive(Debug, Serialize, Deserialize)]
        struct Soldier {
            belt: Belt = Belt { grenade: None },
            motto: Option<String> = Some("NaN".into()),
            pouches: BTreeMap<String, Option<u8>> = [("left".into(), None)].into(),
            pack: Pack,
        }
        fn tick(&mut self, cx: &mut Game, dt: f32) { true }
    }
    let loaded = Format::Toml.round_trip(&Soldier::new());
    assert_eq!(format!("{loaded:?}"), format!("{:?}", Soldier::new()));
}
