use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::diary;
use serde_json::Value as Json;

use crate::{Boxer, Ring, load};

/// It has every kind of state that needs no host.
const BUSY: &str = "parallel
 service 0.75
  bb.number count 1 true
  twice
   round.robin
    punch $count
    cooldown.on end 1.5 arms
     punch 2 hook
 timeout 600
  repeat 100
   selector
    when both
     bb.compare count > 3
     once
      wait 0.6
    throttle 0.5
     event.take Hit blow 5
    utility_selector
     score $count
      wait 0.3
 wait 100";

fn story(boxer: &mut Reloading<Boxer>, ticks: std::ops::Range<u8>) -> Vec<String> {
    let mut story = Vec::new();
    for tick in ticks {
        if tick % 7 == 0 {
            boxer.send_event_with("Hit", Value::Number(tick.into()));
        }
        story.push(format!(
            "{:?} {}",
            boxer.tick(&mut Ring, 0.2),
            boxer.explain()
        ));
        story.extend(diary());
    }
    story
}

#[test]
fn a_run_goes_on_from_a_save_at_any_tick() {
    let busy = load(&[("Busy.tbt", BUSY)]).unwrap();
    for saved_at in 0..30 {
        let mut boxer = busy.spawn(Boxer::new());
        story(&mut boxer, 0..saved_at);
        let copies: [Reloading<Boxer>; 2] = [
            serde_json::from_str(&serde_json::to_string(&boxer).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_allocvec(&boxer).unwrap()).unwrap(),
        ];
        let expected = story(&mut boxer, saved_at..40);
        for mut copy in copies {
            assert!(!copy.lost_on_load().run);
            assert_eq!(story(&mut copy, saved_at..40), expected);
        }
    }
}

#[test]
fn version_1_still_loads() {
    let busy = load(&[("Fixture.tbt", BUSY)]).unwrap();
    let mut boxer = busy.spawn(Boxer::new());
    story(&mut boxer, 0..15);
    let mut loaded: Reloading<Boxer> = serde_json::from_str(include_str!("v1.json")).unwrap();
    assert_eq!(story(&mut loaded, 15..40), story(&mut boxer, 15..40));
}

#[test]
fn a_tuned_mod_goes_on_and_an_edited_one_restarts_with_its_keys() {
    let version = |outline| load(&[("Patched.tbt", outline)]).unwrap();
    let mut boxer = version("sequence\n bb.number count 1 true\n wait 2").spawn(Boxer::new());
    boxer.tick(&mut Ring, 0.5);
    let save = serde_json::to_string(&boxer).unwrap();
    drop(boxer);
    let error = serde_json::from_str::<Reloading<Boxer>>(&save)
        .err()
        .unwrap();
    assert!(
        error
            .to_string()
            .contains("`Patched.tbt`, which is not loaded")
    );

    for (outline, restarts) in [
        ("sequence\n bb.number count 1 true\n wait 9", false),
        (
            "sequence\n bb.number count 1 true\n wait 2\n call Bow",
            false,
        ),
        (
            "sequence\n call Bow\n bb.number count 1 true\n wait 2",
            true,
        ),
    ] {
        let _held = version(outline);
        let loaded: Reloading<Boxer> = serde_json::from_str(&save).unwrap();
        assert_eq!(
            (loaded.lost_on_load().run, loaded.is_running(0)),
            (restarts, !restarts)
        );
        assert_eq!(loaded.get_key("count"), Some(Value::Number(1.0)));
    }
}

#[test]
fn a_lost_task_ends_though_the_mod_no_longer_uses_its_kind() {
    let version = |outline| load(&[("Dropped.tbt", outline)]).unwrap();
    let mut boxer = version("clinch").spawn(Boxer::new());
    boxer.tick(&mut Ring, 0.5);
    let save = serde_json::to_string(&boxer).unwrap();
    drop((boxer, diary()));

    let _held = version("call Bow");
    let mut loaded: Reloading<Boxer> = serde_json::from_str(&save).unwrap();
    assert_eq!(loaded.lost_on_load().to_string(), "lost: some of the run");
    loaded.tick(&mut Ring, 0.5);
    loaded.tick(&mut Ring, 0.5);
    assert_eq!(diary(), ["abort clinch", "bow", "bow"]);
}

/// Where the numbers in a save are.
fn numbers(json: &Json, at: &str) -> Vec<String> {
    let within = |(key, inner): (String, &Json)| numbers(inner, &format!("{at}/{key}"));
    match json {
        Json::Number(_) => vec![at.into()],
        Json::Array(items) => (0..)
            .map(|index: u32| index.to_string())
            .zip(items)
            .flat_map(within)
            .collect(),
        Json::Object(fields) => fields
            .keys()
            .cloned()
            .zip(fields.values())
            .flat_map(within)
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_damaged_save_is_refused_or_runs() {
    let busy = load(&[("Damaged.tbt", BUSY)]).unwrap();
    let mut boxer = busy.spawn(Boxer::new());
    story(&mut boxer, 0..6);
    let (save, mut refused) = (serde_json::to_value(&boxer).unwrap(), 0);
    for place in numbers(&save, "") {
        for number in [0, 1, 2, 5, 9, 65_535] {
            let mut damaged = save.clone();
            *damaged.pointer_mut(&place).unwrap() = number.into();
            match serde_json::from_value(damaged) {
                Ok(mut loaded) => assert!(!story(&mut loaded, 6..12).is_empty()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 10);
}
