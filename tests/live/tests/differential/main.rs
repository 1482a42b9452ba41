//! Holds every form of an agent to the plain compiled tree, on the random trees of the build script.
//! `BT_SEED=100 cargo test -p bt-live-tests --test differential` tries other trees.
//!
//! A form is a way to run the nodes ([`code`]), a place for the tree ([`nesting`]), what ticks it
//! ([`driver`]) and who listens. Each is saved and loaded as it goes.

#![allow(deprecated, reason = "random trees trip the lints")]

#[macro_use]
mod kinds;
mod code;
mod driver;
mod nesting;
mod script;
mod story;

use std::collections::{BTreeMap, BTreeSet};

use bt_compiler::catalog::{Availability, KINDS};
use bt_core::TraceEvent;
use bt_core::prelude::*;
use bt_live_tests::note;

use code::{Code, Donors, Engine};
use driver::Ticking;
use nesting::Nesting;
use script::{Form, Listening, Script};

/// A random tree.
struct Sample {
    path: &'static str,
    has_rust: bool,
    compiled: fn() -> Code,
}

macro_rules! trees {
    (@false $path:tt) => { include_without_rust!(include_tree $path); };
    (@true $path:tt) => { include_with_rust!(include_tree $path); };
    ($($has_rust:tt $name:ident $path:tt)*) => {
        $(mod $name {
            use super::*;

            trees!(@$has_rust $path);
        })*

        const SAMPLES: &[Sample] = &[$(Sample {
            path: $path,
            has_rust: $has_rust,
            compiled: || Code::saved(Engine::Compiled, $name::Compiled::new),
        }),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/random.rs"));

/// How many ticks each form has left out.
type Slept = BTreeMap<Form, usize>;

#[test]
fn every_form_does_what_the_plain_compiled_tree_does() {
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let (donors, mut seen, mut slept) = (Donors::new(), BTreeSet::new(), Slept::new());
    // Every tree meets every engine and nesting. The rest is dealt round, so that all pairs come up.
    let mut turn = 0;
    for (sample, seed) in SAMPLES.iter().zip(0..) {
        let codes = donors.codes(sample);
        for script in Script::all(seed, &codes[0]) {
            let expected = [false, true].map(|renews| script.expected(&codes[0], renews));
            seen.extend(expected[0].events.iter().cloned());
            for nesting in Nesting::ALL {
                turn += 1;
                let tickings = script.tickings();
                let ticking = tickings[(turn + turn / 3) % tickings.len()];
                let listening = Listening::ALL[turn % 7 % Listening::ALL.len()];
                for code in &codes {
                    let form = Form {
                        engine: code.engine,
                        nesting,
                        ticking,
                        listening,
                    };
                    println!("{} {form:?} {script:?}", sample.path);
                    let expected = &expected[usize::from(nesting == Nesting::Task)];
                    *slept.entry(form).or_default() += script.play(code, form).compare(expected);
                }
            }
        }
    }
    assert_every_kind_has_run(&seen);
    assert_every_form_has_slept(&slept);
}

/// Trees that never reached a kind would prove nothing about it.
fn assert_every_kind_has_run(seen: &BTreeSet<(&str, String)>) {
    let in_files = KINDS
        .iter()
        .filter(|kind| kind.availability != Availability::RustOnly);
    let keys = in_files.map(|kind| kind.key).filter(|&key| key != "root");
    for key in keys.chain(["local", "child", "latent", "task", "slot"]) {
        let had = |event: TraceEvent| seen.contains(&(key, format!("{event:?}")));
        assert!(
            had(TraceEvent::Succeeded)
                || had(TraceEvent::Failed)
                || ["idle", "goto"].contains(&key),
            "no `{key}` ever finished"
        );
        let runs_on = key.starts_with("nav.") && key != "nav.stop"
            || [
                "local",
                "idle",
                "child",
                "when",
                "score",
                "slot",
                "goto",
                "pause.while",
                "uninterruptible",
            ]
            .contains(&key);
        assert!(
            had(TraceEvent::Aborted) || !runs_on,
            "no `{key}` was ever aborted"
        );
    }
}

fn assert_every_form_has_slept(slept: &Slept) {
    let total = |counts: &dyn Fn(&Form) -> bool| -> usize {
        slept
            .iter()
            .filter(|(form, _)| counts(form))
            .map(|(_, ticks)| ticks)
            .sum()
    };
    for ticking in Ticking::ASLEEP {
        for nesting in Nesting::ALL {
            let [compiled, reloaded, modded] = [Engine::Compiled, Engine::Reloaded, Engine::Mod]
                .map(|engine| {
                    total(&|form| {
                        (form.engine, form.nesting, form.ticking) == (engine, nesting, ticking)
                    })
                });
            let report = format!("{ticking:?} {nesting:?}: {compiled}, {reloaded}, {modded}");
            println!("{report}");
            assert!(compiled > 100, "{report}");
            assert!(
                compiled.abs_diff(reloaded) * 10 <= compiled && modded == reloaded,
                "{report}"
            );
        }
    }
    assert!(total(&|form| form.engine == Engine::Interpreter) > 100);
    for listening in Listening::ALL {
        assert!(
            total(&|form| form.listening == listening) > 100,
            "{listening:?}"
        );
    }
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        note(record.args().to_string());
    }

    fn flush(&self) {}
}
