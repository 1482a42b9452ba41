//! Start values, such as `ammo 3; alert false`.

use bt_core::KeyError;

use crate::run::*;

behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Guard {
        #[key] ammo: f32,
        #[key] alert: bool = true,
        #[key] post: Option<[f32; 3]>,
    }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence { bb_has("ammo box"), bb_has("any") }
    }
}

fn with(values: &str) -> Guard {
    let mut guard = Guard::new();
    guard.set_keys(values).unwrap();
    guard
}

#[test]
fn a_value_is_a_number_a_flag_or_a_position() {
    let guard = with("ammo 3; alert false; post 4 0 -2");
    let expected = (3.0, false, Some([4.0, 0.0, -2.0]));
    assert_eq!((guard.ammo, guard.alert, guard.post), expected);
    assert_eq!(with("any 1").any, Value::Number(1.0));
    assert_eq!(with("any true").any, Value::Flag(true));
    assert_eq!(with("any 1 2 3").any, Value::Position([1.0, 2.0, 3.0]));
}

#[test]
fn it_takes_what_people_type() {
    let typed = "\u{feff} ammo\t+3.0 ;;\r\nalert 0\npost 4, 0, -2;";
    assert_eq!(with(typed), with("ammo 3; alert False; post 4 0 -2"));
    assert_eq!(with(" ; "), Guard::new());
    assert_eq!(with("ammo 1; ammo 2").ammo, 2.0);
}

#[test]
fn a_key_may_hold_a_space() {
    let guard = with("ammo box 5");
    assert_eq!((guard.ammo, guard.ammo_box), (0.0, Value::Number(5.0)));
}

#[test]
fn a_bad_entry_is_named_and_nothing_is_applied() {
    let malformed = "expected a number, `true`, `false` or three numbers after the key";
    for (entry, why) in [
        ("amo 3", "the tree has no such key"),
        ("ammo3", "the tree has no such key"),
        ("ammo true", "the key holds a number"),
        ("alert 2", "the key holds a flag"),
        ("post 1", "the key holds a position"),
        ("ammo", malformed),
        ("ammo three", malformed),
        ("ammo NaN", malformed),
        ("ammo 1e99", malformed),
        ("post 1 2", malformed),
        ("post 1 2 3 4", malformed),
    ] {
        let mut guard = Guard::new();
        let result = guard.set_keys(&format!("ammo 7; any 1; {entry}; alert false"));
        let message = result.unwrap_err().to_string();
        assert_eq!(message, format!("bad start value `{entry}`: {why}"));
        assert_eq!(guard, Guard::new());
    }
}

#[test]
fn a_long_entry_is_cut_between_characters() {
    let error = Guard::new().set_keys(&"€".repeat(99)).unwrap_err();
    assert_eq!(error.entry(), "€".repeat(26));
    assert_eq!(error.key_error(), Some(KeyError::Unknown));
}

#[test]
fn the_lenient_form_stores_the_good_entries_and_reports_the_rest_in_order() {
    let (mut guard, mut skipped) = (Guard::new(), Vec::new());
    let tree: &mut dyn Tree = &mut guard;
    let values = "amo 3; ammo 7; ammo three;; post 1 2\nalert 0; alert 2; any 1";
    tree.set_keys_lenient(values, &mut |error| skipped.push(error));
    assert_eq!(guard, with("ammo 7; alert false; any 1"));

    let entries = ["amo 3", "ammo three", "post 1 2", "alert 2"];
    let strict = entries.map(|entry| Guard::new().set_keys(entry).unwrap_err());
    assert_eq!(skipped, strict);
}
