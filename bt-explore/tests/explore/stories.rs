//! A counterexample in words, and as a recording.

use std::panic::catch_unwind;

use bt_explore::{Explorer, Report};
use bt_live::__private::Replay;
use serde::Serialize;

use crate::tree;

#[derive(Clone, Default, Serialize)]
struct Field {
    is_hot: bool,
    spot: Spot,
}

#[derive(Clone, Default, Serialize)]
struct Spot {
    claims: u8,
}

tree!(Rifleman, |field: Field| reactive_sequence {
    field.is_hot,
    sequence { wait(1.0), field.spot.claims = 1, wait(1.0), field.spot.claims = 0 },
});

fn leak() -> Report<'static> {
    Explorer::new(
        Rifleman::new(),
        Field::default(),
        |rifleman, field, choice| {
            field.is_hot = choice.flag();
            let _ = rifleman.tick(field, 0.25);
        },
    )
    .always("released", |_, field| {
        field.is_hot || field.spot.claims == 0
    })
    .always("hot", |_, field| field.is_hot)
    .run()
}

#[test]
fn a_run_is_told_frame_by_frame() {
    let told = "  at the start
    world: is_hot = false, spot.claims = 0
  frame 1
    choices: true
    Rifleman: `field.is_hot` succeeds; `wait(1.0)` starts
    world: is_hot = true
  frames 2 to 3
    choices: true
    Rifleman: `field.is_hot` succeeds
  frame 4
    choices: true
    Rifleman: `field.is_hot` succeeds; `wait(1.0)` succeeds; `field.spot.claims = 1` succeeds; `wait(1.0)` starts
    world: spot.claims = 1
  frame 5
    choices: false
    Rifleman: `field.is_hot` fails; `wait(1.0)` is aborted
    world: is_hot = false
  after its last tick
";
    let story = leak().failure("released").unwrap().to_string();
    assert!(story.starts_with(told), "{story}");
}

fn lines_with(path: &std::path::Path, start: &str) -> Vec<String> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines()
        .filter(|line| line.starts_with(start))
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_run_is_recorded_for_bt_replay() {
    let (folder, report) = (tempfile::tempdir().unwrap(), leak());
    let path = folder.path().join("leak.btrec");
    report.failure("released").unwrap().record(&path).unwrap();
    assert!(!Replay::open(&path).unwrap().is_cut);
    assert_eq!(lines_with(&path, r#"{"frame""#).len(), 5);

    let error = report.failure("hot").unwrap().record(&path).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the run ticks 0 trees, so it has no tree 0 to record"
    );
    assert_eq!(
        lines_with(&path, r#"{"frame""#).len(),
        5,
        "the file is left alone"
    );
}

tree!(Scout, |steps: u8| *steps += 1);

#[test]
fn a_recording_follows_one_of_several_trees() {
    let report = Explorer::new(
        (Rifleman::new(), Scout::new()),
        0,
        |(rifleman, scout), steps, _| {
            rifleman.abort(&mut Field::default());
            let _ = scout.tick(steps, 0.25);
        },
    )
    .always("near", |_, steps| *steps < 3)
    .limit(9)
    .run();
    let (folder, run) = (
        tempfile::tempdir().unwrap(),
        report.failure("near").unwrap(),
    );
    assert!(
        run.to_string()
            .contains("Rifleman: the game aborts it\n    Scout (tree 1): "),
        "{run}"
    );
    let path = folder.path().join("scout.btrec");
    run.record_tree(1, &path).unwrap();
    let trees = lines_with(&path, r#"{"tree""#);
    assert!(trees.len() == 1 && trees[0].contains("Scout"), "{trees:?}");
}

tree!(Spender, |coins: u8| sequence { wait(0.5), *coins = coins.checked_sub(1).expect("no coins") });

#[test]
fn a_panic_comes_with_its_run_and_leaves_the_thread_clean() {
    let explore = || {
        Explorer::new(Spender::new(), 1, |spender, coins, _| {
            _ = spender.tick(coins, 0.25);
        })
        .run()
        .states()
    };
    let message = *catch_unwind(explore)
        .unwrap_err()
        .downcast::<String>()
        .unwrap();
    assert!(
        message.starts_with("no coins\nThe panic came in the last frame"),
        "{message}"
    );
    assert!(
        message.contains("frame 4\n") && !message.contains("frame 5"),
        "{message}"
    );
    assert!(leak().is_complete());
}

#[test]
fn a_long_story_leaves_out_its_middle() {
    let report = Explorer::new(Scout::new(), 0, |scout, steps, _| {
        _ = scout.tick(steps, 0.25);
    })
    .always("near", |_, steps| *steps < 200)
    .limit(210)
    .run();
    let story = report.failure("near").unwrap().to_string();
    assert!(
        story.contains("frame 200\n")
            && story.contains("left out")
            && !story.contains("frame 100\n")
    );
}
