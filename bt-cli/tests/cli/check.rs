use serde_json::{Value, json};

use crate::support::{Game, run, sequence};

#[test]
fn a_folder_is_searched_except_for_hidden_entries_and_caches() {
    let game = Game::with(&[
        ("AI/Guard.tbt", &sequence(&["subtree AI/town/Nap.TBT"])),
        ("AI/town/Nap.TBT", &sequence(&["wait"])),
        ("AI/._Guard.tbt", "junk"),
        ("AI/notes.txt", "junk"),
        ("target/CACHEDIR.TAG", ""),
        ("target/Old.tbt", "junk"),
    ]);
    let run = game.bt("check . AI/Guard.tbt --deny-warnings");
    assert_eq!(run.err, "checked 2 files: no errors, no warnings\n");
    assert_eq!((run.code, run.out.as_str()), (0, ""));
}

#[test]
fn an_error_in_a_shared_subtree_is_reported_once() {
    let game = Game::with(&[
        ("AI/A.tbt", &sequence(&["subtree AI/B.tbt"])),
        ("AI/B.tbt", &sequence(&["wait 1,000"])),
    ]);
    let expected = "\
error: bad `seconds` for `wait`: its comma is ambiguous; write `1000` or `1.000`
 --> AI/B.tbt:4:17
  |
4 | node 3 wait 3 0 1,000
  |                 ^^^^^
  |
  = note: run from AI/A.tbt:4:20
  = help: the default is `1`

checked 2 files: 1 error, no warnings
";
    let run = game.bt("check AI");
    assert_eq!((run.code, run.err.as_str()), (1, expected));
}

#[test]
fn warnings_fail_only_when_denied() {
    let game = Game::with(&[("A.tbt", &sequence(&["wait 1 2 3"]))]);
    let run = game.bt("check A.tbt");
    assert!(
        run.code == 0 && run.err.starts_with("warning[extra_settings]"),
        "{run:?}"
    );
    assert_eq!(game.bt("check A.tbt --deny-warnings").code, 1);
    assert_eq!(
        game.bt("check A.tbt --deny-warnings --allow extra_settings")
            .code,
        0
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    let game = Game::with(&[("A.tbt", &sequence(&["wait"])), ("art/a.png", "")]);
    for (arguments, cause) in [
        ("", "Usage"),
        ("check", "<PATH>"),
        ("check B.tbt", "there is no file or folder `B.tbt`"),
        ("check art", "there are no .tbt files in `art`"),
        ("check A.tbt --assets nowhere", "there is no such folder"),
        ("check A.tbt --allow same_y", "same_x"),
        ("show art", "`art` is not a file"),
        ("graph B.tbt", "cannot read `B.tbt`"),
        ("graph A.tbt --format png", "mermaid"),
    ] {
        let run = game.bt(arguments);
        assert!(
            run.code == 2 && run.err.contains(cause),
            "{arguments}: {run:?}"
        );
    }
}

#[test]
fn a_game_defined_kind_is_accepted_by_name() {
    let game = Game::with(&[(
        "A.tbt",
        &sequence(&["game.ammo 2 \"any text\"", "wait soon"]),
    )]);
    let run = game.bt("check A.tbt");
    assert!(
        run.code == 1 && run.err.contains("`--kind game.ammo` accepts it"),
        "{run:?}"
    );
    let run = game.bt("check A.tbt --deny-warnings --kind game.ammo --kind wait --kind wait");
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn the_asset_folder_settles_a_path() {
    let game = Game::with(&[
        ("assets/A.tbt", &sequence(&["subtree B.tbt"])),
        ("assets/B.tbt", &sequence(&["wait"])),
        ("B.tbt", "junk"),
    ]);
    assert!(
        game.bt("check assets/A.tbt")
            .err
            .contains("could mean several files")
    );
    assert_eq!(game.bt("check assets/A.tbt --assets assets").code, 0);
}

#[test]
fn subtrees_are_found_above_the_current_folder() {
    let game = Game::with(&[
        ("AI/A.tbt", &sequence(&["subtree AI/B.tbt"])),
        ("AI/B.tbt", &sequence(&["wait"])),
    ]);
    let run = run(game
        .command("check A.tbt")
        .current_dir(game.0.path().join("AI")));
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn json() {
    let game = Game::with(&[
        ("A.tbt", &sequence(&["subtree B.tbt"])),
        ("B.tbt", &sequence(&["wiat"])),
    ]);
    let run = game.bt("check A.tbt --format json");
    assert_eq!((run.code, run.err.as_str()), (1, ""));
    let mut report: Value = serde_json::from_str(&run.out).unwrap();
    let rendered = report["diagnostics"][0]["rendered"].take();
    assert!(rendered.as_str().unwrap().contains("--> B.tbt:4:8"));
    let expected = json!({
        "version": 1, "files": 1, "errors": 1, "warnings": 0,
        "diagnostics": [{
            "severity": "error", "lint": null, "rendered": null,
            "message": "unknown kind `wiat`",
            "help": "did you mean `wait`?\n`--kind wiat` accepts it as the game's own",
            "file": "B.tbt", "line": 4, "column": 8, "end_column": 12,
            "chain": [{ "file": "A.tbt", "line": 4, "column": 20, "end_column": 25 }],
        }],
    });
    assert_eq!(report, expected);
}

#[test]
fn no_color_wins_over_forced_color() {
    let game = Game::with(&[("A.tbt", "")]);
    for arguments in ["check A.tbt", "check B.tbt", "kinds"] {
        let mut command = game.command(arguments);
        let forced = run(command.env("CLICOLOR_FORCE", "1"));
        assert!((forced.out + &forced.err).contains('\x1B'), "{arguments}");
        let plain = run(command.env("NO_COLOR", "1"));
        assert!(!(plain.out + &plain.err).contains('\x1B'), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let game = Game::with(&[("A.tbt", &sequence(&["wait"])), ("B.tbt", "")]);
    for (arguments, code) in [
        ("kinds", 0),
        ("show A.tbt", 0),
        ("graph A.tbt", 0),
        ("check B.tbt", 1),
        ("check B.tbt --format json", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = game.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{arguments}");
    }
}

#[test]
fn a_subtree_is_not_looked_for_above_the_crate() {
    let game = Game::with(&[
        ("game/Cargo.toml", ""),
        ("game/Main.tbt", &sequence(&["subtree Stray.tbt"])),
        ("Stray.tbt", &sequence(&["wait 1"])),
    ]);
    let check = game.bt("check game");
    assert!(check.err.contains("looked for in `game`\n"), "{check:?}");
}
