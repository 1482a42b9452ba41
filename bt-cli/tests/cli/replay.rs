//! Recordings that cannot be made or opened. The browser tests play those that can.

use crate::support::{Game, sequence};

const GOOD: &str = include_str!("../browser/v1.btrec");

#[test]
fn a_file_that_cannot_be_replayed_says_why() {
    let head = GOOD.lines().next().unwrap();
    for (text, why) in [
        (sequence(&["wait"]), "it is not a recording"),
        (
            GOOD.replacen("\"version\":1", "\"version\":2", 1),
            "it has version 2, and this release reads 1",
        ),
        (format!("{head}\n{{\"chap"), "it ends before its first tick"),
        (GOOD.replacen("{\"frame\"", "{\"fr", 1), "line 4 is damaged"),
        (
            format!("\u{FEFF}{head}\r\n"),
            "it ends before its first tick",
        ),
        (
            GOOD.replacen("\"parent\":0", "\"parent\":5", 1),
            "line 3 is damaged: a node comes before its parent",
        ),
    ] {
        let run = Game::with(&[("run.btrec", &text)]).bt("replay run.btrec --port 0");
        assert!(run.code == 2 && run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn a_recording_never_replaces_an_input() {
    let game = Game::with(&[("A.tbt", &sequence(&["wait"]))]);
    assert!(
        game.bt("run A.tbt --record A.tbt")
            .err
            .contains("would overwrite")
    );
    assert_eq!(game.bt("check A.tbt").code, 0);
}

#[test]
fn a_cut_is_noticed_wherever_it_falls() {
    let summary = GOOD.find("{\"summary\"").unwrap();
    for (text, is_cut) in [
        (GOOD.to_owned(), false),
        (GOOD[..summary].to_owned(), true),
        (GOOD[..summary + 5].to_owned(), true),
        (format!("{GOOD}{{\"chap"), true),
    ] {
        let game = Game::with(&[("run.btrec", &text)]);
        let replay = bt_live::__private::Replay::open(&game.0.path().join("run.btrec"));
        assert_eq!(replay.unwrap().is_cut, is_cut);
    }
}
