//! Enums and the game's other types, as keys and as settings.

use bt_core::prelude::*;
use bt_core::{AsKey, Word};

/// It has no trait that a key's type would have.
enum Mood {
    Calm,
    WaitingForReinforcements,
    Chasing(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

behavior_tree! {
    struct Soldier {
        #[words(Calm, WaitingForReinforcements)]
        mood: Mood = Mood::Calm,
        #[words(Left, Right)]
        flank: Option<Side>,
        #[key]
        ammo: f32,
    }

    fn tick(&mut self, turns: &mut Vec<Side>, dt: f32) {
        selector {
            sequence { bb_is("mood", "calm"), bb_choose("mood", "waiting_for_reinforcements") },
            sequence { bb_has("flank"), turn("$flank"), turn("left"), turn, bb_clear("flank") },
            event_take("Order", "flank"),
        }
    }

    fn turn(#[words(Left, Right)] side: Side = Side::Right) { turns.push(side) }
}

#[test]
fn nodes_read_and_write_an_enum() {
    let (mut soldier, mut turns) = (Soldier::new(), Vec::new());
    assert_eq!(soldier.tick(&mut turns, 0.1), Status::Success);
    assert!(matches!(soldier.mood, Mood::WaitingForReinforcements));

    soldier.send_event_with("Order", Word::new("up").into());
    assert_eq!(soldier.tick(&mut turns, 0.1), Status::Failure);
    soldier.send_event_with("Order", Word::new("RIGHT").into());
    assert_eq!(soldier.tick(&mut turns, 0.1), Status::Success);
    assert_eq!(soldier.flank, Some(Side::Right));
    assert!(soldier.explain().to_string().contains("key flank = right"));

    assert_eq!(soldier.tick(&mut turns, 0.1), Status::Success);
    assert_eq!(turns, [Side::Right, Side::Left, Side::Right]);
    assert_eq!(soldier.flank, None);
}

#[test]
fn a_bad_start_value_leaves_an_unlisted_variant_as_it_is() {
    let mut soldier = Soldier::new();
    soldier.mood = Mood::Chasing(4);
    let error = soldier.set_keys("mood calm; ammo three").unwrap_err();
    assert_eq!(error.entry(), "ammo three");
    assert_eq!(
        soldier.set_keys("mood chasing").unwrap_err().to_string(),
        "bad start value `mood chasing`: the key holds one of `Calm`, `WaitingForReinforcements`"
    );
    assert!(matches!(soldier.mood, Mood::Chasing(4)));

    soldier.set_keys("mood calm; flank \"left\"").unwrap();
    assert!(matches!(soldier.mood, Mood::Calm));
    assert_eq!(soldier.flank, Some(Side::Left));
}

#[test]
fn words_that_begin_alike_differ() {
    let texts = [
        "a",
        "a0",
        "999999999999999999",
        "9999999999999999999",
        "WaitingForReinforcements",
        "WaitingForReinforcementz",
        "müde",
        "möde",
    ];
    for first in texts {
        for second in texts {
            assert_eq!(Word::new(first) == Word::new(second), first == second);
        }
    }
    assert_eq!(Word::new(texts[2]).to_string(), texts[2]);
    assert_eq!(Word::new(texts[4]).to_string(), "waitingforr…");
    assert_eq!(size_of::<Value>(), 16);
}

#[test]
fn a_value_that_a_games_type_cannot_stand_for_is_not_stored() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Handle(u8);

    impl AsKey for Handle {
        type Stored = ObjectId;

        fn to_stored(self) -> ObjectId {
            ObjectId(self.0.into())
        }

        fn from_stored(object: ObjectId) -> Option<Self> {
            object.0.try_into().ok().map(Self)
        }
    }

    behavior_tree! {
        struct Hunter { foe: Option<Handle> }

        fn tick(&mut self, found: &mut Option<ObjectId>, dt: f32) { bb_store("foe", *found) }
    }

    let mut hunter = Hunter::new();
    for (mut found, status) in [
        (Some(ObjectId(7)), Status::Success),
        (Some(ObjectId(300)), Status::Failure),
        (None, Status::Failure),
    ] {
        assert_eq!(hunter.tick(&mut found, 0.1), status);
        assert_eq!(hunter.foe, Some(Handle(7)));
    }
}
