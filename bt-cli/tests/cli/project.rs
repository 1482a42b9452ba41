//! A game's own vocabulary, from its project file and manifests.

use std::fs;

use crate::support::{CommandOutput, Game, run, sequence};

const MANIFEST: &str = include_str!("manifest_v1.txt");

fn game(files: &[(&str, &str)]) -> Game {
    let project = [("bt.toml", "version = 1"), ("bt-manifests/a.txt", MANIFEST)];
    Game::with(&[&project, files].concat())
}

fn in_arena(arguments: &str) -> CommandOutput {
    let arena = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena");
    run(Game::with(&[]).command(arguments).current_dir(arena))
}

#[test]
fn every_command_knows_the_example_games_kinds_with_no_flag() {
    for (arguments, words) in [
        ("check . --deny-warnings", "4 files: no errors, no warnings"),
        ("fmt . --check", "would change no files"),
        ("kinds", "arena.while_fit (one child)"),
        (
            "kinds --format markdown",
            "`style = \"jab\"` (one of jab, swing)",
        ),
        (
            "show mods/berserker/Main.tbt",
            r#"strike(style = "swing", force = "$rage")"#,
        ),
        ("graph assets/Champion.tbt --format dot", "least = 2.0"),
        (
            "run mods/turtle/Main.tbt --seconds 1",
            r#"does arena.strike("jab", 2), whose stand-in succeeds"#,
        ),
    ] {
        let run = in_arena(arguments);
        assert!(
            run.code == 0 && (run.out.clone() + &run.err).contains(words),
            "{run:?}"
        );
    }
}

#[test]
fn a_games_settings_keys_and_methods_are_checked() {
    for (node, code, words) in [
        ("arena.strike kick", 1, "expected one of `jab`, `swing`"),
        ("arena.strike jab hard", 1, "bad `force` for `arena.strike`"),
        ("arena.strik", 1, "did you mean `arena.strike`?"),
        ("arena.while_fit", 1, "needs a child"),
        ("bb.set stamina", 1, "declares the key \"stamina\" as `f32`"),
        (
            "nav.position $stamina",
            1,
            "declares the key \"stamina\" as `f32`",
        ),
        ("call Taunts", 0, "did you mean `taunt`?"),
    ] {
        let run = game(&[("AI/A.tbt", &sequence(&[node]))]).bt("check AI");
        assert!(
            run.code == code && run.err.contains(words) && run.err.contains("A.tbt:4:"),
            "{run:?}"
        );
    }
}

#[test]
fn the_project_file_holds_the_assets_and_the_allowed_lints() {
    let game = game(&[
        (
            "bt.toml",
            "\u{FEFF}version = 1\r\nassets = 'data'\r\nallow = ['extra_settings']\r\n",
        ),
        ("data/B.tbt", &sequence(&["wait 1 2 3"])),
        ("AI/A.tbt", &sequence(&["subtree B.tbt"])),
    ]);
    assert_eq!(game.bt("check AI/A.tbt --deny-warnings").code, 0);
}

#[test]
fn a_manifest_means_the_same_however_it_was_saved() {
    let kinds = |text: &str| game(&[("bt-manifests/a.txt", text)]).bt("kinds").out;
    let clean = kinds(MANIFEST);
    assert!(clean.contains("arena.while_fit"), "{clean}");
    for (mark, line_end) in [("", "\r\n"), ("", "\r"), ("\u{FEFF}", "\n")] {
        let saved = format!("{mark}{}", MANIFEST.replace('\n', line_end));
        assert_eq!(kinds(&saved), clean, "{mark:?} {line_end:?}");
    }
}

#[test]
fn a_mistake_in_either_is_named_with_its_line() {
    for (file, text, words) in [
        (
            "bt.toml",
            "",
            "bt.toml:1: a project file must begin with `version = 1`",
        ),
        (
            "bt.toml",
            "version = 2\nnew = 1",
            "bt.toml:1: it has version 2",
        ),
        (
            "bt.toml",
            "version = 1\nasset = 'a'",
            "bt.toml:2: unknown field `asset`",
        ),
        (
            "bt.toml",
            "version = 1\nassets = 'a'",
            "bt.toml:2: there is no folder `a`",
        ),
        (
            "bt.toml",
            "version = 1\nallow = ['samex']",
            "did you mean `same_x`?",
        ),
        (
            "bt-manifests/a.txt",
            "manifest 2",
            "a.txt:1: it has version 2",
        ),
        (
            "bt-manifests/a.txt",
            "manifest 1\n<<<<<<< HEAD",
            "a.txt:2: this is not a line",
        ),
    ] {
        let run = game(&[("A.tbt", &sequence(&["idle"])), (file, text)]).bt("check A.tbt");
        assert!(run.code == 2 && run.err.contains(words), "{run:?}");
    }
}

#[test]
fn a_stand_in_succeeds_unless_a_flag_or_the_scene_says_otherwise() {
    let scene = "version = 1\nwidth = 9\ndepth = 9\n[[object]]\nname = 'Agent'\nposition = [0, 0, 0]\n\
                 [[stand_in]]\nname = 'arena.block'\nseconds = 0.5\n[[stand_in]]\nname = 'Taunt'\nfails = true";
    let tree = sequence(&["bb.compare stamina == 6", "arena.block", "call Taunt"]);
    let game = game(&[("A.tbt", &tree), ("yard.toml", scene)]);
    let story = |options: &str| game.bt(&format!("run A.tbt --seconds 0.7 {options}")).out;

    assert_eq!(story("").matches("whose stand-in succeeds").count(), 2);
    let slow = story("--scene yard.toml");
    assert!(
        slow.contains("starts arena.block") && slow.contains("set to fail"),
        "{slow}"
    );
    let told = slow
        .lines()
        .find(|line| line.contains("does arena.block"))
        .unwrap();
    assert!(told.trim_start().starts_with("0.5"), "{told}");
    assert!(!story("--scene yard.toml --stand-in taunt=succeed").contains("fail"));
    assert!(
        story("--stand-in arena.block=fail:0.1").contains("does arena.block, whose stand-in fails")
    );

    let slip = game.bt("run A.tbt --stand-in arena.blok=fail");
    assert!(slip.code == 2 && slip.err.contains("did you mean `arena.block`?"));
    assert_eq!(game.bt("run A.tbt --stand-in taunt=-1").code, 2);
    fs::write(game.0.path().join("yard.toml"), scene.replace("0.5", "-1")).unwrap();
    assert!(
        game.bt("run A.tbt --scene yard.toml")
            .err
            .contains("yard.toml:9")
    );
}

#[test]
fn without_a_project_calls_and_named_kinds_stand_in_too() {
    let game = Game::with(&[("A.tbt", &sequence(&["call Shoot", "game.duck 1"]))]);
    let run = game.bt("run A.tbt --seconds 0.1 --kind game.duck");
    assert_eq!(
        (run.code, run.out.matches("stand-in succeeds").count()),
        (0, 2)
    );
}

#[test]
fn a_games_words_and_engine_types_are_checked_and_run() {
    let manifest = "manifest 1
        key foe Option<Entity>
        key mood Mood = Angry
          word Calm
          word Angry
        key post Vec3
        kind go go leaf instant
          setting to Tile
            holds position
          setting foe Entity optional
          setting pace Pace optional
            word SlowWalk";
    let game = |nodes: &[&str]| {
        Game::with(&[
            ("bt.toml", "version = 1"),
            ("bt-manifests/a.txt", manifest),
            ("A.tbt", &sequence(nodes)),
        ])
    };
    for (node, words) in [
        ("bb.is mood angy", "the key \"mood\" has no word `angy`"),
        ("bb.number mood", "declares the key \"mood\" as `Mood`"),
        ("bb.choose post calm", "declares the key \"post\" as `Vec3`"),
        ("bb.here foe", "as `Option<Entity>`"),
        ("go 1", "a position is three numbers"),
        ("go $post 7", "an object comes from a key"),
        ("go $post $post", "declares the key \"post\" as `Vec3`"),
        ("go $post $foe run", "expected one of `SlowWalk`"),
    ] {
        let run = game(&[node]).bt("check A.tbt");
        assert!(run.code == 1 && run.err.contains(words), "{node}: {run:?}");
    }
    let sound = game(&[
        "bb.is mood angry",
        "bb.here post",
        "go $post $foe slow_walk",
        "bb.choose mood calm",
        "bb.is mood angry",
    ]);
    let run = sound.bt("run A.tbt --seconds 0.1");
    assert!(run.out.contains("the key \"mood\" is calm"), "{run:?}");
}
