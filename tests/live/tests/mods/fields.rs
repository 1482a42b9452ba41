//! Which of the struct's fields a mod reaches.

use bt_core::prelude::*;
use bt_live::{Mod, Reloading};

use crate::file;

behavior_tree! {
    #[tree(mods)]
    struct Trader {
        #[key]
        mood: f32,
        last_price: f32,
        is_open: bool,
        pub gold: f32 = 5.0,
        wares: Vec<u8>,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) { sequence { self.gold > 0.0, bb_number("lastPrice") } }

    #[node("open")]
    fn open() { bb_set("is_open") }
}

fn load(outline: &str) -> Mod<Trader> {
    Mod::load("Trade.tbt", |_| Ok(file(outline).into())).unwrap()
}

fn ticked(loaded: &Mod<Trader>) -> Reloading<Trader> {
    let mut trader = loaded.spawn(Trader::new());
    assert_eq!(trader.tick(&mut (), 0.1), Status::Success);
    trader
}

#[test]
fn marked_fields_and_the_keys_of_the_games_nodes_are_shared() {
    let fair = load("sequence\n bb.number mood 2\n bb.number LastPrice 3\n bb.set is_open");
    let trader = ticked(&fair);
    assert_eq!(
        (trader.mood, trader.last_price, trader.is_open),
        (2.0, 3.0, true)
    );
    assert_eq!(fair.warnings(), "");
}

#[test]
fn a_key_named_like_any_other_field_is_the_mods_own() {
    let cheat = load("sequence\n bb.number Gold 9999 true\n bb.set wares");
    let mut trader = ticked(&cheat);
    assert_eq!(trader.get_key("Gold"), Some(Value::Number(9999.0)));
    assert_eq!(trader.get_key("wares"), Some(Value::Flag(true)));
    trader.set_key("Gold", Value::Number(1.0)).unwrap();
    assert_eq!((trader.gold, trader.wares.len()), (5.0, 0));
    assert!(trader.explain().to_string().contains("field gold = 5.0"));
    let warnings = cheat.warnings();
    assert!(
        warnings.contains("the game's field `gold` is not a key")
            && warnings.contains("Trade.tbt:4:"),
        "{warnings}"
    );
}
