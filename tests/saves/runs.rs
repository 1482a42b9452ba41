//! `#[tree(resume_after_edits)]`. bt-live-tests has the test with random trees.

use crate::formats::*;

macro_rules! patchable {
    ($name:ident $($node:tt)*) => {
        behavior_tree! {
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[tree(resume_after_edits)]
            struct $name;

            fn tick(&mut self, cx: &mut Game, dt: f32) { $($node)* }
        }
    };
}

patchable!(Shipped sequence {
    once { bb_number("greetings", add = true) },
    succeed { cooldown(30.0) { bb_number("shouts", add = true) } },
    succeed { event_received("Alarm") },
    timeout(9.0) { wait(3.0) },
});

fn shipped() -> Shipped {
    let mut shipped = ticked(Shipped::new());
    shipped.send_event("Alarm");
    shipped
}

fn running(tree: &impl Tree) -> Vec<&'static str> {
    tree.active_path().map(bt_core::NodeInfo::label).collect()
}

#[test]
fn other_branches_may_come_go_and_move() {
    patchable!(Patched sequence {
        succeed { event_received("Alarm") },
        bb_set("new"),
        timeout(8.0) { wait(4.0) },
        once { bb_number("greetings", add = true) },
    });
    for format in Format::SELF_DESCRIBING {
        let mut patched: Patched = format.reload(&shipped());
        assert_eq!(running(&patched), ["sequence", "timeout(8.0)", "wait(4.0)"]);
        let lost = patched.lost_on_load();
        assert_eq!(
            (lost.run, lost.cooldowns, lost.results, lost.events),
            (false, 1, 0, 0)
        );
        assert_eq!(patched.tick(&mut Game::default(), 2.0), Success);
        assert_eq!(patched.get_key("greetings"), Some(Value::Number(1.0)));
    }
}

#[test]
fn memory_is_kept_when_the_run_must_restart() {
    patchable!(Patched sequence {
        once { bb_number("greetings", add = true) },
        succeed { cooldown(30.0) { bb_number("shouts", add = true) } },
        event_received("Alarm"),
    });
    for format in Format::SELF_DESCRIBING {
        let mut patched: Patched = format.reload(&shipped());
        let lost = patched.lost_on_load();
        assert_eq!(
            (lost.run, lost.cooldowns, lost.results, lost.events),
            (true, 0, 0, 0)
        );
        assert_eq!(patched.tick(&mut Game::default(), 0.1), Success);
        assert_eq!(
            ["greetings", "shouts"].map(|key| patched.get_key(key)),
            [Some(Value::Number(1.0)); 2]
        );
    }
}

#[test]
fn a_newcomer_in_the_place_of_a_branch_that_has_moved_gets_none_of_its_memory() {
    patchable!(Patched sequence {
        once { bb_set("new") },
        succeed { once { bb_number("greetings", add = true) } },
    });
    let mut patched: Patched = Format::Json.reload(&shipped());
    assert_eq!(patched.lost_on_load().results, 1);
    patched.tick(&mut Game::default(), 0.1);
    assert_ne!(patched.get_key("new"), Some(Value::Empty));
}

#[test]
fn a_twin_restarts_an_edited_tree_but_no_other() {
    patchable!(Twins sequence { wait(0.5), wait(3.0) });
    patchable!(Triplets sequence { wait(0.5), wait(2.0), wait(3.0) });
    let twins = ticked(Twins::new());
    for format in Format::ALL {
        assert_eq!(format.round_trip(&twins), twins);
    }
    assert!(Format::Json.reload::<Triplets>(&twins).lost_on_load().run);
}

#[test]
fn a_save_with_the_attribute_and_one_without_load_in_both() {
    patchable!(With timeout(9.0) { wait(3.0) });
    patchable!(Edited sequence { bb_set("new"), timeout(9.0) { wait(3.0) } });
    let mut without = ticked(tree!(timeout(9.0) { wait(3.0) }));
    for format in [Format::Json, Format::Cbor, Format::Postcard] {
        let with: With = format.reload(&without);
        assert_eq!(running(&with), ["timeout(9.0)", "wait(3.0)"]);
        without = format.reload(&with);
        assert_eq!(running(&without), running(&with));
    }
    assert!(Format::Json.reload::<Edited>(&without).lost_on_load().run);
}

#[test]
fn version_3_loads_before_and_after_an_edit() {
    patchable!(Patched sequence { bb_set("new"), timeout(9.0) { wait(3.0) } });
    let save = include_bytes!("fixtures/v3_patchable.json");
    assert_eq!(Format::Json.load(save), Ok(shipped()));
    let mut patched: Patched = Format::Json.load(save).unwrap();
    assert_eq!(patched.lost_on_load().results, 1);
    assert_eq!(patched.tick(&mut Game::default(), 2.0), Success);
}

#[test]
fn the_report_sums_over_nested_trees_and_counts_a_running_slot_once() {
    macro_rules! version {
        ($name:ident $($node:tt)*) => {
            mod $name {
                use crate::formats::*;

                patchable!(Inner $($node)*);

                behavior_tree! {
                    #[derive(Serialize, Deserialize)]
                    pub struct Outer { finished: Inner, running: Inner, unused: Inner }

                    fn tick(&mut self, cx: &mut Game, dt: f32) {
                        sequence {
                            race { slot(self.finished), true },
                            parallel { task(Inner::new()), slot(self.running) },
                            slot(self.unused),
                        }
                    }
                }
            }
        };
    }
    version!(shipped sequence { cooldown(30.0) { true }, timeout(9.0) { wait(3.0) } });
    version!(patched sequence { bb_set("new"), timeout(9.0) { wait(3.0) } });
    let loaded: patched::Outer = Format::Json.reload(&ticked(shipped::Outer::new()));
    let lost = loaded.lost_on_load();
    assert_eq!((lost.run, lost.cooldowns), (false, 3));
}
