//! Trees from files, mods, nested trees and runners.

use bt_core::prelude::*;
use bt_core::{Runner, Trace};
use bt_explore::{Explorer, Report};
use bt_live::{Mod, Reloading};
use serde::Serialize;

use crate::{frames, never_started, tree};

include_tree!("tests/trees/Sentry.tbt");

behavior_tree! {
    #[derive(Clone, Serialize)]
    #[tree(mods)]
    struct Recruit;

    fn tick(&mut self, cx: &mut (), dt: f32) { drill() }

    #[node("drill")]
    fn drill() { selector { cooldown(1.0) { wait(0.5) }, dt > 0.0, wait(9.0) } }
}

fn on_watch<T: Tree + Task<()> + Clone + Serialize + Send + 'static>(sentry: T) -> Report<'static> {
    Explorer::new(sentry, (), |sentry, cx, choice| {
        sentry.set_key("alert", Value::Flag(choice.flag())).unwrap();
        let _ = sentry.tick(cx, 0.25);
    })
    .always("at ease", |sentry, ()| {
        sentry.active_path().all(|node| node.kind() != "cooldown")
    })
    .limit(500)
    .run()
}

#[test]
fn a_file_gives_one_report_compiled_reloading_and_as_a_mod() {
    let text = include_str!("../trees/Sentry.tbt");
    let loaded = Mod::<Recruit>::load("Sentry.tbt", |_| Ok(text.into())).unwrap();
    let compiled = on_watch(Sentry::new());
    assert_eq!(never_started(&compiled), ["wait(3)"]);
    for report in [
        on_watch(Reloading::new(Sentry::new())),
        on_watch(loaded.spawn(Recruit::new())),
    ] {
        assert!(report.is_complete(), "{report}");
        assert_eq!(
            (report.states(), report.frames()),
            (compiled.states(), compiled.frames())
        );
        assert_eq!(
            (frames(&report, "at ease"), never_started(&report)),
            (Some(1), vec!["wait(3)"])
        );
    }
}

#[test]
fn a_mod_is_explored_within_the_games_kinds() {
    let text = "node 1 root 0 0\nnode 2 drill 0 100\nlink 1 2";
    let loaded = Mod::<Recruit>::load("Drill.tbt", |_| Ok(text.into())).unwrap();
    let [compiled, modded] =
        [Reloading::new(Recruit::new()), loaded.spawn(Recruit::new())].map(|recruit| {
            Explorer::new(recruit, (), |recruit, cx, _| _ = recruit.tick(cx, 0.25))
                .limit(500)
                .run()
        });
    assert_eq!((compiled.states(), modded.states()), (6, 6));
    assert_eq!(
        [never_started(&compiled), never_started(&modded)],
        [["wait(9.0)"]; 2]
    );
}

tree!(Reflex, |count: u8| selector { *count < 9, *count = 0 });
tree!(Chore, |count: u8| sequence { wait(0.5), *count = 1, selector { *count == 1, *count = 7 } });

behavior_tree! {
    #[derive(Clone, Serialize)]
    struct Servant { chore: Chore }

    fn tick(&mut self, count: &mut u8, is_allowed: &bool, dt: f32) {
        sequence { *is_allowed, task(Reflex::new(), with = *count), slot(self.chore, with = *count) }
    }
}

#[test]
fn nested_trees_are_seen_however_the_frame_ticks() {
    let ways: [fn(&mut Runner<Servant>, &mut u8); 3] = [
        |runner, count| _ = runner.tree_mut().tick(count, &true, 0.25),
        |runner, count| _ = runner.tick(&mut (count, &true), 0.25),
        |runner, count| {
            let mut events = 0;
            let _ = runner
                .tree_mut()
                .tick_traced(&mut (count, &true), 0.25, |_, _| events += 1);
            assert!(events > 0);
        },
    ];
    for tick in ways {
        let report = Explorer::new(Runner::new(Servant::new()), 0, |runner, count, _| {
            tick(runner, count);
        })
        .always("idle", |_, count| *count == 0)
        .run();
        assert_eq!(never_started(&report), ["*count = 7", "*count = 0"]);
        assert_eq!(frames(&report, "idle"), Some(2));
    }
}

tree!(Gunner, |shots: u8| cooldown(2.0) { *shots = (*shots + 1) % 3 });

#[test]
fn a_runner_with_an_interval_has_finitely_many_states() {
    let runner = Runner::new(Gunner::new()).with_interval(0.5);
    let report = Explorer::new(runner, 0, |runner, shots, choice| {
        if choice.flag() {
            runner.enable();
        } else {
            runner.disable(shots);
        }
        runner.tick(shots, 0.25);
    })
    .always("one shot", |_, shots| *shots < 2)
    .limit(500)
    .run();
    assert!(report.is_complete(), "{report}");
    assert_eq!(frames(&report, "one shot"), Some(2 + 8));
}
