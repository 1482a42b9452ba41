//! `call`, and kinds that the game defines for its files.

use bt_core::prelude::*;

use crate::support::{Chore, Diary, answers, story};

#[derive(Default)]
struct Npc {
    ammo: u32,
    reloading: bool,
}

impl Npc {
    fn has_ammo(&self) -> bool {
        self.ammo > 0
    }

    fn open_fire(&mut self) {
        self.ammo -= 1;
    }

    fn reload(&mut self) -> Status {
        self.reloading = !self.reloading;
        self.ammo += 1;
        if self.reloading {
            Status::Running
        } else {
            Status::Success
        }
    }
}

#[test]
fn call_names_a_method_in_snake_case() {
    include_tree! {
        "trees/Gunner.tbt",
        fn tick(&mut self, npc: &mut Npc, dt: f32);
    }
    behavior_tree! {
        struct Inline;
        fn tick(&mut self, npc: &mut Npc, dt: f32) { sequence { call("HasAmmo"), call("open_fire") } }
    }
    let mut npc = Npc::default();
    assert_eq!(answers(&mut Gunner::new(), &mut npc, 3), "RSS");
    assert_eq!(answers(&mut Inline::new(), &mut npc, 2), "SF");
}

#[test]
fn call_finds_methods_of_traits_and_behind_references() {
    trait Armed {
        fn has_ammo(&mut self) -> Option<bool>;
        fn open_fire(&self) {}
        fn reload(&mut self) -> Result<(), ()> {
            Err(())
        }
    }
    impl Armed for u8 {
        fn has_ammo(&mut self) -> Option<bool> {
            *self = self.checked_sub(1)?;
            Some(true)
        }
    }
    include_tree!(
        "trees/Gunner.tbt",
        struct Concrete;,
        fn tick(&mut self, cx: &mut u8, dt: f32);
    );
    include_tree!(
        "trees/Gunner.tbt",
        struct Generic;,
        fn tick(&mut self, cx: &mut impl Armed, dt: f32);
    );
    include_tree!(
        "trees/Gunner.tbt",
        struct Dynamic;,
        fn tick(&mut self, cx: &mut dyn Armed, dt: f32);
    );
    include_tree!(
        "trees/Gunner.tbt",
        struct Boxed;,
        fn tick(&mut self, cx: &mut Box<Npc>, dt: f32);
    );
    assert_eq!(answers(&mut Concrete::new(), &mut 1, 2), "SF");
    assert_eq!(answers(&mut Generic::new(), &mut 1_u8, 2), "SF");
    assert_eq!(
        answers::<dyn Armed>(&mut Dynamic::new(), &mut 1_u8, 2),
        "SF"
    );
    assert_eq!(answers(&mut Boxed::new(), &mut Box::default(), 3), "RSS");
}

#[test]
fn a_files_settings_are_parsed_into_parameters() {
    include_tree! {
        "trees/Parameters.tbt",
        fn tick(&mut self, diary: &mut Diary, dt: f32);

        #[node("game.integers")]
        fn integers(a: u8, b: i8, c: u16, d: i16, e: u32, f: i32, g: u64, h: i64, i: usize, j: isize, k: u128, l: i128) {
            diary.say(format!("{a} {b} {c} {d} {e} {f} {g} {h} {i} {j} {k} {l}"))
        }

        #[node("Game.Others")]
        #[node("game.alias")]
        fn others(rough: f32, fine: f64 = 1, flag: bool = false, text: &'static str = "none", spot: [f32; 3] = [0.0; 3]) {
            diary.say(format!("{rough} {fine} {flag} {text} {spot:?}"))
        }
    }
    let expected = [
        "255 -128 3 -4 5 -6 18446744073709551615 -9223372036854775808 9 -10 11 -12",
        "0.1 0.123456789012 true two words [4.0, 0.0, -2.5]",
        "-2 1 false none [0.0, 0.0, 0.0]",
    ];
    assert_eq!(
        story(&mut Parameters::new(), &mut Diary::default(), 1),
        [expected.join(", ")]
    );
}

#[test]
fn a_games_kind_wins_over_a_built_in_and_may_run_on() {
    behavior_tree! {
        struct Replaced;
        fn tick(&mut self, cx: &mut Diary, dt: f32) { subtree("trees/Count.tbt") }

        #[node("bb.number")]
        fn tally(key: &str, ticks: u32, _: bool) { task(Chore::new(key, ticks + 1)) }
    }
    let mut replaced = Replaced::new();
    let told = story(&mut replaced, &mut Diary::default(), 2);
    assert_eq!(told, ["start count, count", "count, end count"]);
    assert!(replaced.keys().is_empty());
}

#[test]
fn the_serde_feature_asks_nothing_of_the_tasks_of_a_tree_with_no_struct() {
    include_tree! {
        "trees/Count.tbt",
        fn tick(&mut self, cx: &mut Diary, dt: f32);

        #[node("bb.number")]
        fn tally(key: &str, ticks: u32, _: bool) { task(Chore::new(key, ticks + 1)) }
    }
    assert_eq!(answers(&mut Count::new(), &mut Diary::default(), 2), "RS");
}
