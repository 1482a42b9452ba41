//! Holds the interpreter to compiled code, event for event, on the random trees of the build script.
//! `BT_SEED=100 cargo test -p bt-live-tests --test differential` tries other trees.

#![allow(deprecated, reason = "random trees trip the lints")]

#[macro_use]
mod kinds;

use std::collections::BTreeSet;
use std::path::Path;

use bt_compiler::catalog::{Availability, KINDS};
use bt_core::prelude::*;
use bt_core::{ObjectId, Trace, TraceEvent};
use bt_live::{Interpreter, Reloading};
use bt_live_tests::{Npc, diary, note};
use fastrand::Rng;

const RUNS: u64 = 2;
const TICKS: usize = 150;

/// Compiled from another file, so that the settings and most keys of the random trees are new to it.
mod donor {
    use bt_core::prelude::*;

    include_with_rust!(include_tree "Donor.tbt");
}

/// Which kinds, by key, have had which events.
type Seen = BTreeSet<(&'static str, String)>;

macro_rules! trees {
    (@without_rust $path:tt) => {
        include_tree!($path, struct Compiled;);

        pub fn compare() -> Seen {
            let interpreted = Interpreter::load($path).unwrap();
            compare_runs(Compiled::new, &interpreted, false)
        }
    };
    (@with_rust $path:tt) => {
        include_with_rust!(include_tree $path);

        pub fn compare() -> Seen {
            let interpreted = Reloading::__interpreting::<Npc>(donor::Compiled::new(), $path);
            compare_runs(Compiled::new, &interpreted.unwrap(), true)
        }
    };
    ($($sort:ident $name:ident $path:tt)*) => {
        $(mod $name {
            use super::*;

            trees!(@$sort $path);
        })*

        const TREES: &[(&str, fn() -> Seen)] = &[$(($path, $name::compare)),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/random.rs"));

#[test]
fn the_interpreter_does_what_compiled_code_does() {
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let mut seen = Seen::new();
    for (path, compare) in TREES {
        println!("{path}");
        seen.extend(compare());
    }

    // Trees that never reached a kind would prove nothing about it.
    let in_files = KINDS
        .iter()
        .filter(|it| it.availability != Availability::RustOnly);
    let keys = in_files.filter(|it| it.key != "root").map(|it| it.key);
    for key in keys.chain(["local", "child", "latent", "task"]) {
        let had = |event: TraceEvent| seen.contains(&(key, format!("{event:?}")));
        assert!(
            had(TraceEvent::Succeeded) || had(TraceEvent::Failed) || key == "idle",
            "no `{key}` ever finished"
        );
        let runs_on = key.starts_with("nav.") && key != "nav.stop"
            || ["local", "idle", "child", "when", "score"].contains(&key);
        assert!(
            had(TraceEvent::Aborted) || !runs_on,
            "no `{key}` was ever aborted"
        );
    }
}

fn compare_runs<T, I>(compiled: fn() -> T, interpreted: &I, has_donor: bool) -> Seen
where
    T: Task<Npc> + Trace<Npc>,
    I: Task<Npc> + Trace<Npc> + Clone,
{
    assert_same(&table(&compiled()), &table(interpreted));
    let (mut seen, keys) = (Seen::new(), compiled().keys());
    for seed in 0..RUNS {
        for traced in [true, false] {
            let run = Run {
                seed,
                keys,
                traced,
                has_donor,
            };
            let expected = run.of(compiled(), &mut seen);
            let actual = run.of(interpreted.clone(), &mut Seen::new());
            assert_same(&expected, &actual);
        }
    }
    seen
}

fn assert_same(compiled: &[String], interpreted: &[String]) {
    for at in 0..compiled.len().max(interpreted.len()) {
        let before = &compiled[at.saturating_sub(20)..at];
        assert_eq!(compiled.get(at), interpreted.get(at), "after {before:#?}");
    }
}

fn table(tree: &impl Tree) -> Vec<String> {
    let rows = tree.nodes().iter().map(|it| {
        // The Rust of the two trees stands in different files.
        let file = Path::new(it.file().strip_suffix(".tbt").unwrap_or("")).file_name();
        let parent = it.parent();
        format!(
            "{} {parent:?} {} {it} {file:?}:{}",
            it.id(),
            it.kind(),
            it.line()
        )
    });
    rows.collect()
}

struct Run {
    seed: u64,
    keys: &'static [&'static str],
    traced: bool,
    has_donor: bool,
}

impl Run {
    /// Everything that can be seen of a tree while a game that is up to anything plays with it.
    fn of(&self, mut tree: impl Task<Npc> + Trace<Npc>, seen: &mut Seen) -> Vec<String> {
        let (mut npc, mut rng) = (Npc::new(self.seed), Rng::with_seed(!self.seed));
        let mut listener = |node: &'static bt_core::NodeInfo, event| {
            note(format!("{event:?} #{} {node}", node.id()));
            seen.insert((node.kind(), format!("{event:?}")));
        };
        _ = diary();
        for tick in 0..TICKS {
            self.meddle(&mut tree, &npc, &mut rng);
            let dt = [0.1, 0.25, 0.25, 0.25, 0.5, 1.0, 0.0, -1.0, f32::NAN][rng.usize(..9)];
            note(format!("tick {tick} {dt}"));
            match (rng.u8(..15), self.traced) {
                (0, true) => tree.abort_traced(&mut npc, &mut listener),
                (0, false) => tree.end(&mut npc, true),
                (_, true) => note(format!(
                    "{:?}",
                    tree.tick_traced(&mut npc, dt, &mut listener)
                )),
                (_, false) => note(format!("{:?}", tree.tick(&mut npc, dt))),
            }
            let keys: Vec<_> = self.keys.iter().map(|key| tree.get_key(key)).collect();
            let path: Vec<_> = tree.active_path().map(bt_core::NodeInfo::id).collect();
            note(format!("{keys:?} {path:?}"));
            if tick % 10 == 0 {
                note_explanation(&tree, self.has_donor);
            }
        }
        diary()
    }

    fn meddle(&self, tree: &mut impl Tree, npc: &Npc, rng: &mut Rng) {
        if rng.u8(..3) == 0 {
            let values = [Value::Empty, Value::Number(2.0), Value::Object(ObjectId(1))];
            let (event, value) = (["Hit", "Alarm"][rng.usize(..2)], values[rng.usize(..3)]);
            let listens = tree.send_event_with(event, value);
            note(format!("listens {listens}"));
        }
        if let Some(key) = rng.choice(self.keys) {
            let values = [
                Value::Empty,
                Value::Flag(rng.bool()),
                Value::Number(rng.u8(..4).into()),
                Value::Position([1.0, 0.0, rng.i8(-3..3).into()]),
                Value::Object(ObjectId(3)),
            ];
            note(format!("{:?}", tree.set_key(key, values[rng.usize(..5)])));
        }
        if let Some(&ticket) = npc.tickets.iter().rev().nth(rng.usize(..6)) {
            note(format!("completed {}", tree.complete(ticket, rng.bool())));
        }
    }
}

/// The two know the tree and its folder by different names.
fn note_explanation(tree: &impl Tree, has_donor: bool) {
    let text = tree.explain().to_string().replacen(tree.tree_name(), "", 1);
    let mut lines: Vec<_> = text.lines().collect();
    if has_donor {
        // The donor has more keys, and the events of its kinds come last.
        lines.retain(|line| !line.starts_with("key "));
        lines.sort_by_key(|line| line.starts_with("event ").then_some(*line));
    }
    for line in lines {
        // It counts even an endless loop's runs if `times` comes when it runs.
        let line = line.split_inclusive("repeat(times)").next().unwrap_or(line);
        // Which of a kind's arguments are kept depends on what was known when it was compiled.
        let is_call = line.trim_start().starts_with("game.");
        let line = line
            .split(" with ")
            .next()
            .filter(|_| is_call)
            .unwrap_or(line);
        note(line.split_once("  (").map_or(line, |(line, _)| line));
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
