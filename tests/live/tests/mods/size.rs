//! Mods that are as deep or as wide as the limits allow.

use std::thread;

use bt_core::prelude::*;
use bt_core::{Quiet, Trace};
use bt_live::{Mod, Reloading};

use crate::{Boxer, Ring, file, load};

const LEVELS: usize = 128;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    let thread = thread::Builder::new().stack_size(256 << 10).spawn(test);
    thread.unwrap().join().unwrap();
}

/// A `wait` under a level repeated down to the limit. The last line of a level takes the next.
fn nested(level: &str) -> String {
    let step = 1 + level
        .lines()
        .last()
        .unwrap()
        .find(char::is_alphabetic)
        .unwrap();
    let mut outline = String::new();
    for depth in (0..LEVELS).step_by(step) {
        outline.extend(level.lines().map(|line| " ".repeat(depth) + line + "\n"));
    }
    outline + &" ".repeat(LEVELS) + "wait 5"
}

/// Does all that walks down a running tree.
fn exercise(deep: &Mod<Boxer>) {
    let mut boxer = deep.spawn(Boxer::new());
    assert_eq!(boxer.tick(&mut Ring, 1.0), Status::Running);
    assert!(boxer.active_path().count() > LEVELS);
    assert!(boxer.explain().to_string().contains("wait(5)"));
    boxer.sleep(boxer.quiet_for().min(1.0));
    let save = serde_json::to_string(&boxer).unwrap();
    let mut loaded: Reloading<Boxer> = serde_json::from_str(&save).unwrap();
    loaded.abort(&mut Ring);
    let mut events = 0;
    boxer.abort_traced(&mut Ring, |_, _| events += 1);
    let mut boxer = deep.spawn(Boxer::new());
    boxer.tick_traced(&mut Ring, 1.0, |_, _| events += 1);
    assert!(events > 2 * LEVELS);
    // A `timeout` at the top aborts from within a tick.
    boxer.tick_traced(&mut Ring, 9.0, |_, _| {});
}

#[test]
fn the_deepest_mods_run_on_a_small_stack() {
    for level in [
        "sequence",
        "reactive.selector",
        "round.robin",
        "parallel",
        "race",
        "repeat",
        "timeout 8",
        "cooldown.on end",
        "throttle",
        "once",
        "twice",
        "utility_selector\n score",
        "reactive.utility\n score",
        "selector\n when both\n  invert\n   bb.flag calm\n  sequence\n   sequence",
    ] {
        on_a_small_stack(move || {
            println!("{level}");
            exercise(&load(&[("Deep.tbt", &nested(level))]).unwrap());
        });
    }
}

#[test]
fn the_deepest_mods_are_patched_on_a_small_stack() {
    for level in ["sequence", "parallel", "once", "twice", "round.robin"] {
        on_a_small_stack(move || {
            let deep = load(&[("Patched deep.tbt", &nested(level))]).unwrap();
            let mut boxer = deep.spawn(Boxer::new());
            boxer.tick(&mut Ring, 1.0);
            let save = serde_json::to_string(&boxer).unwrap();
            let patched = file(&nested(level).replace("wait 5", "idle"));
            deep.reload(|_| Ok(patched.clone().into())).unwrap();
            let loaded: Reloading<Boxer> = serde_json::from_str(&save).unwrap();
            for mut boxer in [loaded, boxer] {
                assert_eq!(boxer.tick(&mut Ring, 9.0), Status::Running, "{level}");
                assert_eq!(boxer.active_path().last().unwrap().kind(), "idle");
                assert!(boxer.lost_on_load().run);
            }
        });
    }
}

#[test]
fn so_does_the_longest_chain_of_subtrees() {
    let chain = |length: usize| {
        Mod::<Boxer>::load("0", |path| {
            let next = path.parse::<usize>().unwrap() + 1;
            let call = format!("subtree {next}");
            // The last file is read at the deepest point, and is itself as deep as one can be.
            let last = if length > LEVELS {
                nested("invert")
            } else {
                "wait 5".into()
            };
            Ok(file(if next <= length.min(LEVELS) {
                &call
            } else {
                &last
            })
            .into())
        })
    };
    on_a_small_stack(move || {
        exercise(&chain(LEVELS).unwrap());
        let error = chain(LEVELS + 1).unwrap_err().to_string();
        assert!(error.contains("more than 128 levels deep"), "{error}");
    });
}

#[test]
fn so_does_the_deepest_condition() {
    on_a_small_stack(|| {
        let levels = (1..LEVELS).map(|depth| " ".repeat(depth) + "selector\n");
        let guard = levels.collect::<String>() + &" ".repeat(LEVELS) + "bb.flag alert";
        let outline = format!("reactive.selector\n{guard}\n wait 5");
        let mut boxer = load(&[("Guarded.tbt", &outline)])
            .unwrap()
            .spawn(Boxer::new());
        boxer.tick(&mut Ring, 1.0);
        assert!((boxer.quiet_for() - 4.0).abs() < 1e-6);
    });
}

#[test]
fn a_when_watches_thousands_of_keys() {
    let flags: Vec<_> = (0..9000).map(|key| format!("   bb.flag k{key}")).collect();
    let outline = format!(
        "when own_branch\n invert\n  selector\n{}\n idle",
        flags.join("\n")
    );
    let mut boxer = load(&[("Wary.tbt", &outline)]).unwrap().spawn(Boxer::new());
    for _ in 0..3 {
        assert_eq!(boxer.tick(&mut Ring, 0.1), Status::Running);
    }
    assert!(boxer.quiet_for().is_infinite());
    boxer.set_key("k8999", Value::Flag(true)).unwrap();
    assert!(boxer.quiet_for() <= 0.0);
    assert_eq!(boxer.tick(&mut Ring, 0.1), Status::Failure);
}
