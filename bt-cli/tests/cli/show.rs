use crate::support::{Game, sequence};

#[test]
fn files_that_mean_the_same_show_the_same() {
    let clean = [
        r#"nav.position "4 0 -2" "3" "0.5""#,
        r#"bb.set "alert" "true""#,
    ];
    let sloppy = sequence(&[r#"NAV.Position "4, -0, -2e0" 3,0 0,5"#, "bb.set alert TRUE"]);
    let game = Game::with(&[
        ("Clean.tbt", &sequence(&clean)),
        (
            "my ai/Sloppy.tbt",
            &format!("\u{FEFF}Draft\n{sloppy}").replace('\n', "\r\n"),
        ),
        (
            "Split.tbt",
            "link 7 5\nnode 5 subtree 0 0 \"My AI\\sloppy.tbt\"\nnode 7 root 0 0",
        ),
    ]);
    let expected = r#"sequence {
    nav_position(position = [4.0, 0.0, -2.0], speed = 3.0, stop_distance = 0.5),
    bb_set(key = "alert", value = true),
}
"#;
    assert_eq!(game.bt("show Clean.tbt").out, expected);
    let split = game.bt("show Split.tbt");
    assert_eq!(split.out, expected);
    assert!(split.err.starts_with("warning[stray_text]"));
}

#[test]
fn a_game_defined_kind_becomes_a_call_of_a_local_subtree() {
    let file = sequence(&[r#"Game.HasAmmo 2 0,5 TRUE "1 2 3" bolts"#]);
    let run = Game::with(&[("A.tbt", &file)]).bt("show A.tbt --kind Game.HasAmmo");
    let call = r#"    game_has_ammo(2, 0.5, true, [1.0, 2.0, 3.0], "bolts"),"#;
    assert_eq!(run.out.lines().nth(1), Some(call));
}

#[test]
fn a_broken_tree_shows_only_its_errors() {
    let run = Game::with(&[("A.tbt", &sequence(&["invert"]))]).bt("show A.tbt");
    assert_eq!((run.code, run.out.as_str()), (1, ""));
    assert!(run.err.starts_with("error: `invert` needs a child"));
}
