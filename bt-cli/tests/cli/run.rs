use std::fs;
use std::net::TcpListener;

use crate::support::{Game, sequence};

fn guard() -> Game {
    Game::with(&[
        (
            "AI/Guard.tbt",
            include_str!("../../../examples/AI/Guard.tbt"),
        ),
        (
            "AI/Wander.tbt",
            include_str!("../../../examples/AI/Wander.tbt"),
        ),
    ])
}

const SCENE: &str = r#"
version = 1
width = 20
depth = 20
object = [
    { name = "Cat", tags = ["Pet"], position = [1, 0, 2] },
    { name = "Dog", tags = ["Pet"], position = [3, 0, 4] },
]
cue = [{ at = 0.5, object = "Dog", do.event = "Call" }]
"#;

#[test]
fn the_guard_hears_the_crate_and_goes_to_look() {
    let run = guard().bt("run AI/Guard.tbt --seconds 13");
    assert_eq!((run.code, &*run.err), (0, ""));
    let lines = run
        .out
        .lines()
        .skip_while(|line| !line.ends_with("Crate makes a noise"));
    let lines: Vec<_> = lines.map(|line| &line[9..]).collect();
    assert_eq!(lines[1], "Guard sends Heard");
    assert!(
        lines[2].starts_with("Guard starts nav.target(\"noise\""),
        "{lines:?}"
    );

    // The crate is at (7, -3).
    let place = lines[3].strip_prefix("Guard starts wait(2) at (").unwrap();
    let (x, z) = place.trim_end_matches(')').split_once(", ").unwrap();
    let [x, z] = [x, z].map(|coordinate| coordinate.parse::<f32>().unwrap());
    assert!((x - 7.0).hypot(z + 3.0) < 1.1, "{place}");
}

#[test]
fn the_seed_decides_the_story() {
    let game = guard();
    let [first, again, other] =
        [1, 1, 2].map(|seed| game.bt(&format!("run AI/Guard.tbt --seed {seed}")).out);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn every_match_in_a_scene_runs_the_tree() {
    let tree = sequence(&["event.received Call", "log Woof", "wait 9"]);
    let game = Game::with(&[("Dog.tbt", &tree), ("yard.toml", SCENE)]);
    let story = [
        r#"  0.02s  Cat fails at event.received("Call") (Dog.tbt:4): no event "Call" has come lately"#,
        r#"  0.02s  Dog fails at event.received("Call") (Dog.tbt:4): no event "Call" has come lately"#,
        "  0.50s  Dog receives Call",
        "  0.50s  Dog logs \"Woof\"",
        "  0.50s  Dog starts wait(9) at (3.0, 4.0)",
    ];
    let run = game.bt("run Dog.tbt --scene yard.toml --seconds 2 --agent #Pet");
    assert_eq!(run.out.lines().collect::<Vec<_>>(), story, "{}", run.err);
    let run = game.bt("run Dog.tbt --scene yard.toml --seconds 2");
    assert_eq!(run.out.lines().collect::<Vec<_>>(), story[1..]);
}

#[test]
fn a_live_run_tells_the_same_story() {
    let game = guard();
    let plain = game.bt("run AI/Guard.tbt --seconds 0.3");
    let live = game.bt("run AI/Guard.tbt --seconds 0.3 --live --port 0");
    let (first, story) = live.out.split_once('\n').unwrap();
    assert!(first.starts_with("Watch at http://127.0.0.1:") && !first.ends_with(":0/"));
    assert!(story.contains("nav.wander"));
    assert_eq!(story, plain.out);
}

#[test]
fn it_draws_the_run() {
    let game = guard();
    assert_eq!(
        game.bt("run AI/Guard.tbt --seconds 5 --svg run.svg").code,
        0
    );
    let svg = fs::read_to_string(game.0.path().join("run.svg")).unwrap();
    roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.contains("Guard sends Heard") && svg.contains("nav.target"));
}

#[test]
fn mistakes_are_named() {
    let game = Game::with(&[
        ("Good.tbt", &sequence(&["wait 1"])),
        ("Bad.tbt", &sequence(&["wait soon"])),
        ("Rust.tbt", &sequence(&["game.shoot"])),
        ("yard.toml", SCENE),
        ("bad.toml", "version = 1\nwidth = \"wide\""),
    ]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = format!(
        "Good.tbt --live --port {}",
        taken.local_addr().unwrap().port()
    );
    for (arguments, code, words) in [
        ("Bad.tbt", 1, "Bad.tbt:4:"),
        ("Rust.tbt", 1, "Rust.tbt:4:"),
        ("None.tbt", 2, "cannot read `None.tbt`"),
        ("Good.tbt --scene none.toml", 2, "none.toml"),
        ("Good.tbt --scene bad.toml", 2, "bad.toml:2"),
        (
            "Good.tbt --scene yard.toml",
            2,
            "no object named `Agent` or `Good`",
        ),
        ("Good.tbt --agent Cow", 2, "matches `Cow`"),
        ("Good.tbt --seconds -1", 2, "0 or more"),
        ("Good.tbt --seconds nan", 2, "0 or more"),
        ("Good.tbt --port 1", 2, "--live"),
        ("Good.tbt --live --svg a.svg", 2, "needs `--seconds`"),
        ("Good.tbt --svg no/a.svg", 2, "cannot write `no/a.svg`"),
        (&busy, 2, "`--port 0` picks a free one"),
    ] {
        let run = game.bt(&format!("run {arguments}"));
        assert!(
            run.code == code && run.err.contains(words),
            "{arguments}: {run:?}"
        );
    }
}
