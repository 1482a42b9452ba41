//! What `bt run` says of a tree that fails.

use crate::support::{Game, sequence};

/// The story of the first tick in the built-in scene, without the time and the agent's name.
fn first_tick(tree: &str) -> String {
    let run = Game::with(&[("T.tbt", tree)]).bt("run T.tbt --seconds 0.01");
    assert_eq!(run.code, 0, "{run:?}");
    run.out.replace("  0.02s  T ", "").trim_end().to_owned()
}

#[test]
fn the_story_names_the_leaf_and_the_reason() {
    assert_eq!(
        first_tick(&sequence(&["nav.stop", "nav.object Plaeyr"])),
        r#"fails at nav.object("Plaeyr") (T.tbt:6): no object is named "Plaeyr"; did you mean "Player"?"#
    );
    for (leaf, reason) in [
        (
            "see \"#Traget\"",
            r##"no object is tagged "Traget"; did you mean "#Target"?"##,
        ),
        (
            "near Target",
            r##"no object is named "Target"; did you mean "#Target"?"##,
        ),
        (
            "near Cart*",
            r#"no object's name begins with "Cart"; did you mean "Crat*"?"#,
        ),
        ("nav.patrol Dragon", r#"no object is named "Dragon""#),
        ("near", r#"no "Player" is within 3"#),
        (
            "nav.target",
            r#"the key "target" is empty, and not a position or an object"#,
        ),
        ("bb.flag armed", r#"the key "armed" is empty"#),
        ("event.received Call", r#"no event "Call" has come lately"#),
        (
            "event.take Call",
            r#"no event "Call" has come lately, or its value does not fit the key"#,
        ),
        ("nav.position \"99 0 0\"", "there is no way there"),
    ] {
        let story = first_tick(&sequence(&[leaf]));
        assert!(story.ends_with(&format!("(T.tbt:4): {reason}")), "{story}");
    }
}

#[test]
fn the_blame_goes_to_a_failure_that_reached_the_top() {
    let under = |parent: &str, leaves: &[&str]| sequence(leaves).replace("sequence", parent);
    let forgiven = "node 9 succeed 0 0\nnode 10 near 0 0 Dragon\nlink 2 9\nlink 9 10\n";
    for (tree, blamed) in [
        (under("selector", &["near", "hear"]), "hear"),
        (
            under("selector", &["near Dragon", "hear"]),
            "near(\"Dragon\")",
        ),
        (under("parallel", &["wait 9", "hear", "nav.stop"]), "hear"),
        (under("invert", &["nav.stop"]), "invert"),
        (
            under("timeout", &["wait 9"]).replace("timeout 0 0", "timeout 0 0 0.01"),
            "timeout(0.01)",
        ),
        (sequence(&["hear"]) + forgiven, "hear"),
    ] {
        let story = first_tick(&tree);
        assert!(
            story.starts_with(&format!("fails at {blamed} (T.tbt:")),
            "{story}"
        );
    }
}

#[test]
fn a_move_that_another_replaces_does_not_just_blame_the_way() {
    let moves = sequence(&["nav.position \"-9 0 0\"", "nav.position \"0 0 -9\""]);
    let game = Game::with(&[("T.tbt", &moves.replace("sequence", "parallel"))]);
    let run = game.bt("run T.tbt --seconds 0.1");
    assert!(run.out.contains("has sent the agent elsewhere"), "{run:?}");
}

#[test]
fn a_live_run_explains_as_much() {
    let game = Game::with(&[("T.tbt", &sequence(&["nav.object Plaeyr"]))]);
    let run = game.bt("run T.tbt --seconds 0.01 --live --port 0");
    assert!(run.out.contains("did you mean \"Player\"?"), "{run:?}");
}

#[test]
fn a_closed_cooldown_is_named_and_so_is_its_group() {
    for (settings, reason) in [
        ("success 9", "it has not cooled down yet"),
        (
            "success 9 voice",
            "the group \"voice\" has not cooled down yet",
        ),
    ] {
        let tree = format!(
            "node 1 root 0 0\nnode 2 cooldown.on 0 0 {settings}\nnode 3 nav.stop 0 0\nlink 1 2\nlink 2 3\n"
        );
        let run = Game::with(&[("T.tbt", &tree)]).bt("run T.tbt --seconds 1");
        assert!(
            run.out.contains(&format!("(T.tbt:2): {reason}\n")),
            "{run:?}"
        );
        assert_eq!(run.err, "");
    }
}

#[test]
fn a_misspelled_agent_gets_the_nearest_name() {
    let run = Game::with(&[("T.tbt", &sequence(&["wait 1"]))]).bt("run T.tbt --agent Plaeyr");
    let error = "error: no object in the scene matches `Plaeyr`; did you mean `Player`?\n";
    assert_eq!((run.code, &*run.err), (2, error));
}

#[test]
fn a_move_into_a_wall_is_no_failure() {
    let scene = "version = 1\nwidth = 20\ndepth = 20
        obstacle = [{ position = [3, 0, 0], size = [2, 1, 2] }]
        object = [{ name = \"Agent\", position = [0, 0, 0] }]";
    let tree = sequence(&["nav.position \"3 0 0\"", "log There", "wait 9"]);
    let game = Game::with(&[("T.tbt", &tree), ("yard.toml", scene)]);
    let run = game.bt("run T.tbt --scene yard.toml --seconds 5");
    assert!(run.out.contains("Agent logs \"There\""), "{run:?}");
}
