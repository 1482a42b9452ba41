//! What the commands make of `param`, `key` and `local` lines.

use std::fs;

use crate::support::{Game, sequence};

fn game() -> Game {
    let main = sequence(&["subtree Nap.tbt Yawn 0.5", "subtree Nap.tbt Snore $rest"]);
    let nap = sequence(&[
        "log $sound",
        "wait $time",
        "bb.number naps 1 true",
        "bb.flag naps",
    ]);
    Game::with(&[
        ("Main.tbt", &format!("key rest number 2\n{main}")),
        (
            "Nap.tbt",
            &format!("{nap}PARAM sound  text // what\nparam time number\nlocal naps number 0\n"),
        ),
    ])
}

#[test]
fn a_subtree_is_checked_alone_without_its_arguments() {
    let run = game().bt("check . --deny-warnings");
    assert_eq!(run.code, 0, "{}", run.err);
}

#[test]
fn a_key_that_only_the_caller_writes_is_unknown_only_without_the_caller() {
    let game = Game::with(&[
        ("A.tbt", &sequence(&["wait $time"])),
        ("B.tbt", &sequence(&["bb.number time", "subtree A.tbt"])),
    ]);
    assert_eq!(game.bt("check . --deny-warnings").code, 0);
    assert!(
        game.bt("check A.tbt")
            .err
            .starts_with("warning[unknown_key]")
    );
}

#[test]
fn the_engine_lacks_the_lines() {
    let run = game().bt("check Main.tbt --engine");
    for word in ["param", "key", "local"] {
        let message = format!("the engine skips a `{word}` line");
        assert!(run.err.contains(&message), "{}", run.err);
    }
}

#[test]
fn formatting_moves_the_lines_to_the_top_and_keeps_the_meaning() {
    let game = game();
    let shown = game.bt("show Main.tbt").out;
    assert!(shown.starts_with("// The field `rest` starts as 2.\n"));
    assert!(shown.contains("wait(seconds = 0.5,") && shown.contains(r#"log(text = "Snore")"#));
    assert_eq!(game.bt("fmt .").code, 0);
    let nap = fs::read_to_string(game.0.path().join("Nap.tbt")).unwrap();
    let head = "// what\nparam sound text\nparam time number\nlocal naps number 0\nnode 1 root";
    assert!(nap.starts_with(head), "{nap}");
    assert_eq!(game.bt("show Main.tbt").out, shown);
    assert_eq!(game.bt("fmt . --check").code, 0);
}

#[test]
fn a_picture_shows_the_arguments() {
    let picture = game().bt("graph Main.tbt --format dot").out;
    for row in ["time = 0.5", "$rest", "nap.naps"] {
        assert!(picture.contains(row) && !picture.contains('@'), "{picture}");
    }
}

#[test]
fn a_run_gives_the_arguments() {
    let run = game().bt("run Main.tbt --seconds 1");
    assert!(
        run.out.contains("Yawn") && run.out.contains("Snore"),
        "{run:?}"
    );
    let alone = game().bt("run Nap.tbt");
    assert!(
        alone
            .err
            .contains("the parameter `sound` needs an argument")
    );
}

#[test]
fn a_subtree_may_go_to_a_state_of_the_file_that_runs_it() {
    let main = "node 1 root 0 0\nnode 2 states 0 1\nnode 3 state 0 2 \"calm\"\nnode 4 state 1 2 \"angry\"\n\
                node 5 subtree 0 3 \"Calm.tbt\"\nnode 6 idle 1 3\nlink 1 2\nlink 2 3\nlink 2 4\nlink 3 5\nlink 4 6\n";
    let check = |state: &str, paths: &str| {
        let calm = format!("node 1 root 0 0\nnode 2 goto 0 1 \"{state}\"\nlink 1 2\n");
        Game::with(&[("Main.tbt", main), ("Calm.tbt", &calm)]).bt(&format!("check {paths}"))
    };
    let together = check("angry", ".");
    assert!(
        together.err.contains("no errors, no warnings"),
        "{together:?}"
    );
    assert_eq!(check("angry", "Calm.tbt").code, 1);
    let misspelled = check("angyr", ".");
    assert!(
        misspelled.err.contains("did you mean `angry`?"),
        "{misspelled:?}"
    );
}
