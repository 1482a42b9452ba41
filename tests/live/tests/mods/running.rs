//! A mod sleeps, reloads and is asked what it does, as any tree is.

use bt_core::Crowd;
use bt_core::prelude::*;
use bt_live::{LoadError, Mod, Reloading};
use bt_live_tests::diary;

use crate::{Boxer, Ring, file, load};

fn reload(loaded: &Mod<Boxer>, outline: &str) -> Result<(), LoadError> {
    loaded.reload(|_| Ok(file(outline).into()))
}

/// Lets some seconds pass, and returns how many ticks that took.
fn ticks_in(crowd: &mut Crowd<Reloading<Boxer>>, seconds: u32) -> u32 {
    let mut ticks = 0;
    for _ in 0..seconds * 4 {
        crowd.tick(0.25, |_, boxer, dt| {
            ticks += 1;
            boxer.tick(&mut Ring, dt)
        });
    }
    ticks
}

#[test]
fn a_mod_that_waits_sleeps_in_a_crowd() {
    let patient = load(&[("Patient.tbt", "sequence\n wait 59.75\n punch 3")]).unwrap();
    let mut crowd = Crowd::new();
    crowd.insert(patient.spawn(Boxer::new()));
    assert_eq!((ticks_in(&mut crowd, 59), crowd.awake()), (1, 0));
    assert_eq!(
        (ticks_in(&mut crowd, 1), diary()),
        (2, vec!["jab 3".into()])
    );
}

#[test]
fn its_agents_go_over_to_a_new_version_with_their_keys() {
    let loaded = load(&[("Edited.tbt", "sequence\n bb.number count 1 true\n idle")]).unwrap();
    let mut veteran = loaded.spawn(Boxer::new());
    veteran.tick(&mut Ring, 1.0);
    reload(&loaded, "punch $count hook").unwrap();
    let mut recruit = loaded.spawn(Boxer::new());
    for boxer in [&mut veteran, &mut recruit] {
        assert_eq!(boxer.tick(&mut Ring, 1.0), Status::Success);
        assert_eq!(boxer.mod_path(), Some("Edited.tbt"));
    }
    assert_eq!(diary(), ["hook 1", "hook 0"]);
}

#[test]
fn an_unchanged_text_or_a_mistake_leaves_the_run_alone() {
    let outline = "sequence\n call Bow\n wait 3";
    let loaded = load(&[("Steady.tbt", outline)]).unwrap();
    let mut boxer = loaded.spawn(Boxer::new());
    boxer.tick(&mut Ring, 1.0);

    let error = reload(&loaded, "kick").unwrap_err();
    assert!(error.to_string().contains("unknown kind `kick`"), "{error}");
    assert_eq!(
        (boxer.tick(&mut Ring, 1.0), boxer.error()),
        (Status::Running, Some(error))
    );

    reload(&loaded, outline).unwrap();
    assert_eq!(
        (boxer.tick(&mut Ring, 1.0), boxer.error()),
        (Status::Success, None)
    );
    assert_eq!(diary(), ["bow"]);
}

#[test]
fn a_new_version_wakes_its_own_sleepers_and_no_others() {
    let [edited, other] = ["Woken.tbt", "Other.tbt"].map(|name| load(&[(name, "idle")]).unwrap());
    let mut crowd = Crowd::new();
    for loaded in [&edited, &other] {
        crowd.insert(loaded.spawn(Boxer::new()));
    }
    assert_eq!(ticks_in(&mut crowd, 10), 2);
    reload(&edited, "idle").unwrap();
    assert_eq!(ticks_in(&mut crowd, 10), 0);
    reload(&edited, "sequence\n call Bow\n idle").unwrap();
    assert_eq!((ticks_in(&mut crowd, 10), diary()), (1, vec!["bow".into()]));
}

#[test]
fn a_game_asks_for_a_kind_by_its_functions_name_or_its_key_under_any_wrapper() {
    behavior_tree! {
        struct Coach { pupil: Box<Reloading<Boxer>> }
        fn tick(&mut self, ring: &mut Ring, dt: f32) { sequence { wait(0.25), slot(self.pupil) } }
    }
    behavior_tree! {
        struct Promoter;
        fn tick(&mut self, ring: &mut Ring, dt: f32) { task::<Reloading<Boxer>>(Reloading::default()) }
    }
    let names = ["Boxer", "punch", "run_twice", "twice", "kick"];
    let ask = |tree: &dyn Tree| names.map(|name| tree.is_doing(name).ok());

    let mut promoter = Promoter::new();
    assert_eq!(ask(&promoter)[..2], [Some(false); 2]);
    promoter.tick(&mut Ring, 0.25);
    assert_eq!(ask(&promoter)[..2], [Some(true); 2]);

    let (combo, mut coach) = (
        load(&[("Combo.tbt", "twice\n punch 1")]).unwrap(),
        Coach::new(),
    );
    *coach.pupil = combo.spawn(Boxer::new());
    assert_eq!(
        ask(&coach),
        [Some(false), Some(false), Some(false), Some(false), None]
    );
    coach.tick(&mut Ring, 0.25);
    assert_eq!(
        ask(&coach),
        [Some(true), Some(true), Some(true), Some(true), None]
    );
}
