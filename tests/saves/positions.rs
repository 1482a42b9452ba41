//! postcard reads by position, so a patch that moves a value must be an error.

use serde::de::DeserializeOwned;

use crate::formats::*;

fn patched<T: DeserializeOwned>(format: Format, old: impl Task<Game> + Serialize) -> Option<T> {
    format.load(&format.save(&ticked(old))).ok()
}

macro_rules! with_fields {
    ($name:ident $fields:tt) => {
        behavior_tree! {
            #[derive(Serialize, Deserialize)]
            struct $name $fields
            fn tick(&mut self, cx: &mut Game, dt: f32) { wait(3) }
        }
    };
}

#[test]
fn fields_that_move_or_change_their_type_are_an_error() {
    with_fields!(Old {
        health: u32 = 100,
        ammo: u32 = 3
    });
    with_fields!(Moved {
        ammo: u32,
        health: u32
    });
    with_fields!(Signed {
        health: i32,
        ammo: u32
    });
    with_fields!(Same {
        health: u32,
        ammo: u32
    });
    assert!(patched::<Moved>(Format::Postcard, Old::new()).is_none());
    assert!(patched::<Signed>(Format::Postcard, Old::new()).is_none());
    let same: Same = patched(Format::Postcard, Old::new()).unwrap();
    let moved: Moved = patched(Format::Cbor, Old::new()).unwrap();
    assert_eq!(
        [(same.health, same.ammo), (moved.health, moved.ammo)],
        [(100, 3); 2]
    );
}

#[test]
fn keys_that_move_are_never_exchanged() {
    version!(Old |cx| { sequence { bb_number("a", 1), bb_number("b", 2) } });
    version!(Edited |cx| { sequence { bb_number("b", 2), bb_number("a", 1) } });
    let keys = |format| patched::<Edited>(format, Old::new()).map(|new| [new.a, new.b]);
    let saved = Some([1.0, 2.0].map(Value::Number));
    assert_eq!(keys(Format::Json), saved);
    assert!([None, saved].contains(&keys(Format::Postcard)));
}

macro_rules! with_task {
    ($name:ident { $($fields:tt)* }) => {
        mod $name {
            use crate::formats::*;

            #[derive(Default, Serialize, Deserialize)]
            pub struct Haul { $($fields)* }

            impl Task<Game> for Haul {
                fn tick(&mut self, game: &mut Game, _: f32) -> Status {
                    self.wood += 1;
                    game.note(format!("{} {}", self.wood, self.stone));
                    Running
                }
            }
            version!(Hauler |cx| { task(Haul::default()) });
        }
    };
}

with_task!(old {
    wood: u32,
    stone: u32
});
with_task!(moved {
    stone: u32,
    wood: u32
});
with_task!(grown {
    wood: u32,
    stone: u32,
    iron: u32
});
with_task!(defaulted {
    wood: u32,
    stone: u32,
    #[serde(default)]
    iron: u32
});

#[test]
fn a_task_whose_fields_move_is_an_error() {
    assert!(patched::<moved::Hauler>(Format::Postcard, old::Hauler::new()).is_none());
    let mut game = Game::default();
    let loaded = patched::<moved::Hauler>(Format::Cbor, old::Hauler::new());
    loaded.unwrap().tick(&mut game, 1.0);
    assert_eq!(game.take_log(), "2 0");
}

#[test]
fn a_new_field_in_a_running_task_needs_a_default() {
    assert!(patched::<grown::Hauler>(Format::Json, old::Hauler::new()).is_none());
    assert!(patched::<defaulted::Hauler>(Format::Json, old::Hauler::new()).is_some());
    assert!(patched::<defaulted::Hauler>(Format::Postcard, old::Hauler::new()).is_none());
}

#[test]
fn a_lost_task_is_an_error_only_if_its_type_is_gone() {
    version!(Old |cx| { sequence { once { cx.note("gift") }, task(Job('a')) } });
    version!(Kept |cx| { sequence { true, once { cx.note("gift") }, task(Job('b')) } });
    version!(Gone |cx| { sequence { once { cx.note("gift") }, wait(3) } });
    assert!(patched::<Gone>(Format::Postcard, Old::new()).is_none());
    let mut game = Game::default();
    patched::<Kept>(Format::Postcard, Old::new())
        .unwrap()
        .tick(&mut game, 1.0);
    assert_eq!(game.take_log(), "!a +b b");
}
