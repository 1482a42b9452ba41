//! The `bb.*` kinds, and keys by name.

use bt_core::Value::{Empty, Flag, Number, Object, Position};
use bt_core::{KeyError, ObjectId};

use crate::run::*;

#[test]
fn has_fails_on_an_empty_key_and_on_an_object_that_is_gone() {
    let mut run = run!(bb_has);
    run.game.add(1, "Player", [0.0; 3]);
    for (value, answer) in [
        (Empty, "F"),
        (Flag(false), "S"),
        (Number(0.0), "S"),
        (Position([0.0; 3]), "S"),
        (Object(ObjectId(1)), "S"),
        (Object(ObjectId(2)), "F"),
    ] {
        run.tree.target = value;
        run.answers(answer);
    }
}

#[test]
fn clear_empties_the_key() {
    let mut run = run!(bb_clear);
    run.tree.target = Number(1.0);
    assert_eq!(run.answers("SS").tree.target, Empty);
}

#[test]
fn set_stores_a_flag() {
    let mut run = run!(sequence { bb_set, bb_set("calm", false) });
    run.answers("S");
    assert_eq!((run.tree.alert, run.tree.calm), (Flag(true), Flag(false)));
}

#[test]
fn flag_reads_the_key_as_a_number() {
    let mut run = run!(bb_flag);
    for (value, answer) in [
        (Flag(true), "S"),
        (Number(-0.000_01), "S"),
        (Flag(false), "F"),
        (Number(0.0), "F"),
        (Empty, "F"),
        (Position([1.0; 3]), "F"),
        (Object(ObjectId(1)), "F"),
    ] {
        run.tree.alert = value;
        run.answers(answer);
    }
}

#[test]
fn number_stores_or_adds() {
    assert_eq!(run!(bb_number).answers("SS").tree.count, Number(1.0));
    let mut run = run!(bb_number("count", 2.5, add = true));
    for (before, after) in [
        (Empty, 2.5),
        (Number(-1.0), 1.5),
        (Flag(true), 3.5),
        (Position([1.0; 3]), 2.5),
    ] {
        run.tree.count = before;
        assert_eq!(run.answers("S").tree.count, Number(after));
    }
}

#[test]
fn compare_has_six_tests_and_fails_on_an_empty_key() {
    let mut run = run!(|cx| sequence {
        succeed { sequence { bb_compare("count", "<"), cx.note("<") } },
        succeed { sequence { bb_compare("count", "<="), cx.note("<=") } },
        succeed { sequence { bb_compare("count", ">"), cx.note(">") } },
        succeed { sequence { bb_compare, cx.note(">=") } },
        succeed { sequence { bb_compare("count", "=="), cx.note("==") } },
        succeed { sequence { bb_compare("count", "!="), cx.note("!=") } },
    });
    for (value, passed) in [
        (Empty, ""),
        (Number(3.0), "<= >= =="),
        (Number(3.000_05), "> >= =="),
        (Number(3.000_2), "> >= !="),
        (Number(2.999_95), "< <= =="),
        (Flag(true), "< <= !="),
        (Position([9.0; 3]), "< <= !="),
    ] {
        run.tree.count = value;
        run.expect(Success, passed);
    }
}

#[test]
fn here_stores_the_agents_position() {
    let mut run = run!(bb_here);
    run.game.position = [1.0, 2.0, 3.0];
    assert_eq!(run.answers("S").tree.post, Position([1.0, 2.0, 3.0]));
}

behavior_tree! {
    #[derive(Clone)]
    struct Typed {
        alert: bool,
        count: f32 = 2.0,
        post: Option<[f32; 3]>,
        #[key]
        leader: Option<ObjectId>,
        #[expect(dead_code, reason = "it is there to be missed")]
        secret: f32,
    }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence {
            bb_set,
            bb_number(add = true),
            selector { sequence { bb_has("post"), bb_clear("post") }, bb_here },
            bb_set("door.open"),
        }
    }
}

#[test]
fn declared_fields_stand_in_for_keys() {
    let mut run = Trial::new(Typed::new());
    let tree = &run.answers("S").tree;
    assert_eq!((tree.alert, tree.count), (true, 3.0));
    assert_eq!((tree.post, tree.door_open), (Some([0.0; 3]), Flag(true)));
    assert_eq!(run.answers("S").tree.post, None);
}

#[test]
fn keys_are_reached_by_name() {
    let mut tree = Typed::new();
    let names = ["alert", "count", "post", "door.open", "leader"];
    assert_eq!(tree.keys(), names);
    assert_eq!(tree.get_key("count"), Some(Number(2.0)));
    assert_eq!(tree.get_key("leader"), Some(Empty));
    assert_eq!(tree.get_key("secret"), None);

    assert_eq!(tree.set_key("leader", Object(ObjectId(7))), Ok(()));
    assert_eq!(tree.set_key("door.open", Number(1.0)), Ok(()));
    assert_eq!(tree.leader, Some(ObjectId(7)));
    assert_eq!(tree.door_open, Number(1.0));

    assert_eq!(tree.set_key("secret", Empty), Err(KeyError::Unknown));
    for value in [Empty, Flag(true)] {
        let error = tree.set_key("count", value).unwrap_err();
        assert_eq!(error.to_string(), "the key holds a number");
    }
    assert_eq!(tree.count, 2.0);
}
