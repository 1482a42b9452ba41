//! The files that `bt run` refuses to write or to read.

use std::fs;

use crate::support::{Game, sequence};

const SCENE: &str = "version = 1\nwidth = 20\ndepth = 20\n";
const AGENT: &str = "[[object]]\nname = \"Agent\"\nposition = [0, 0, 0]\n";

fn game(scene: &str) -> Game {
    Game::with(&[
        ("T.tbt", &sequence(&["subtree AI/Sub.tbt"])),
        ("AI/Sub.tbt", &sequence(&["wait 1"])),
        ("yard.toml", &format!("{SCENE}{AGENT}{scene}")),
    ])
}

#[test]
fn the_picture_never_replaces_an_input() {
    for input in ["T.tbt", "AI/Sub.tbt", "yard.toml"] {
        let game = game("");
        let path = |name: &str| game.0.path().join(name);
        let before = fs::read(path(input)).unwrap();
        fs::hard_link(path(input), path("hard.svg")).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(input, path("soft.svg")).unwrap();
        let roundabout = format!("./AI/../{input}");
        let soft = cfg!(unix).then_some("soft.svg");
        for svg in [input, &roundabout, "hard.svg"].into_iter().chain(soft) {
            let run = game.bt(&format!("run T.tbt --scene yard.toml --svg {svg}"));
            assert_eq!((run.code, &*run.out), (2, ""), "{svg}");
            assert!(run.err.contains("would overwrite"), "{run:?}");
            assert_eq!(fs::read(path(input)).unwrap(), before);
        }
    }
}

#[test]
fn the_pictures_path_is_checked_first_and_left_as_it_was() {
    let game = game("");
    for svg in ["none/a.svg", "AI", "T.tbt/a.svg"] {
        let run = game.bt(&format!("run T.tbt --svg {svg}"));
        assert_eq!((run.code, &*run.out), (2, ""), "{svg}");
        assert!(
            run.err.contains(&format!("cannot write `{svg}`")),
            "{run:?}"
        );
    }
    let path = game.0.path().join("a.svg");
    assert_eq!(game.bt("run T.tbt --svg a.svg --agent Nobody").code, 2);
    assert!(!path.exists());
    fs::write(&path, "old").unwrap();
    assert_eq!(game.bt("run T.tbt --svg a.svg --agent Nobody").code, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(game.bt("run T.tbt --svg a.svg --seconds 1").code, 0);
    assert!(fs::read_to_string(&path).unwrap().contains("<svg"));
}

#[test]
fn a_scene_over_a_limit_opens_only_with_the_option() {
    let padding = |size: usize| "#".repeat(size - SCENE.len() - AGENT.len());
    let command = "run T.tbt --scene yard.toml --seconds 0";
    assert_eq!(game(&padding(4_000_000)).bt(command).code, 0);

    let wall = "[[obstacle]]\nposition = [5, 0, 5]\nsize = [1, 1, 1]\n";
    for (scene, excess) in [
        (padding(4_000_001), "is larger than the limit of 4 MB"),
        (
            wall.repeat(5001),
            "has 5001 obstacles, and the limit is 5000",
        ),
    ] {
        let game = game(&scene);
        let run = game.bt(command);
        let error = format!("error: yard.toml: the scene {excess}; `--no-limits` runs it anyway\n");
        assert_eq!((run.code, run.err), (2, error));
        assert_eq!(game.bt(&format!("{command} --no-limits")).code, 0);
    }
}

#[test]
fn a_huge_crowd_with_a_huge_tree_is_refused() {
    let scene = SCENE.to_owned() + &AGENT.repeat(12_000);
    let game = Game::with(&[
        ("T.tbt", &sequence(&vec!["wait 1"; 9000])),
        ("yard.toml", &scene),
    ]);
    let run = game.bt("run T.tbt --scene yard.toml");
    let excess = "12000 agents with 9001 nodes each are over the limit";
    assert!(run.code == 2 && run.err.contains(excess), "{run:?}");
}
