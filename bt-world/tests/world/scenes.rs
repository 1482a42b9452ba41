use bt_world::{Action, Cue, ObjectSpec, Obstacle, Scene, World};

pub const FIXTURE: &str = include_str!("../fixtures/scene-v1.toml");

/// The error for the fixture with one change, as `LINE:COLUMN: cause`.
fn error_with(old: &str, new: &str) -> String {
    assert!(FIXTURE.contains(old), "{old}");
    let error = FIXTURE.replacen(old, new, 1).parse::<Scene>().unwrap_err();
    let text = error.to_string();
    let place = text.split_once("--> scene:").unwrap().1.lines().next();
    format!("{}: {}", place.unwrap(), error.message())
}

#[test]
fn version_1_is_read() {
    let player = ObjectSpec::new("Player", [-5.0, 0.0, 2.5]).facing(90.0);
    let route = [[6.0, 0.0, 0.0], [-6.0, 0.0, 0.0]];
    let mut expected = Scene::new(30.0, 20.5)
        .with_seed(7)
        .with_obstacle(Obstacle::new([0.0, 0.0, 1.0], [1.0, 3.0, 8.0]).facing(30.0))
        .with_object(player.with_tag("Hero").with_tag("Target"))
        .with_object(ObjectSpec::route(
            "Beat",
            [[5.0, 0.0, 5.0], [5.0, 0.0, -5.0]],
        ))
        .with_cue(Cue::new(0.0, "Player", Action::patrol(route, 2.0)))
        .with_cue(Cue::new(1.0, "#Hero", Action::noise(12.0)).every(2.5))
        .with_cue(Cue::new(2.0, "Play*", Action::Event("Hit".into())))
        .with_cue(Cue::new(9.0, "Player", Action::Teleport([-8.0, 0.0, -8.0])))
        .with_cue(Cue::new(2.5, "Beat", Action::Remove));
    (expected.agent_radius, expected.noise_lifetime) = (0.5, 4.0);
    assert_eq!(FIXTURE.parse().as_ref(), Ok(&expected));

    let from_windows = format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"));
    assert_eq!(from_windows.parse(), Ok(expected));
}

#[test]
fn only_the_version_and_the_ground_are_required() {
    assert_eq!(
        "version = 1\nwidth = 8\ndepth = 6".parse(),
        Ok(Scene::new(8.0, 6.0))
    );
}

/// What to replace in the fixture, with what, and a part of the error.
const MISTAKES: &[(&str, &str, &str)] = &[
    (
        "version = 1\n",
        "",
        "1:1: a scene must begin with `version = 1`",
    ),
    (
        "version = 1",
        "version = 2\nsky = 1",
        "2:11: this scene is of version 2, but only 1",
    ),
    ("width = 30\n", "", "missing field `width`"),
    (
        "width = 30",
        "width = nan",
        "3:9: width must be from 1 to 2000, not NaN",
    ),
    (
        "width = 30",
        "width = \"30\"",
        "3:9: invalid type: string \"30\", expected f32",
    ),
    ("20.5", "20,5", "4:11: "),
    (
        "[[obstacle]]",
        "[[wall]]",
        "9:3: unknown field `wall`, expected one of",
    ),
    (
        "[1, 3, 8]",
        "[1, 3]",
        "11:8: invalid length 2, expected three numbers",
    ),
    (
        "[1, 3, 8]",
        "[1, 3, 8,5]",
        "11:8: invalid length 4, expected three numbers",
    ),
    (
        "[1, 3, 8]",
        "[1, -3, 8]",
        "11:12: size must be from 0.01 to 2000, not -3",
    ),
    (
        "\"Target\"",
        "\"#Target\"",
        "16:17: write the tag as \"Target\"",
    ),
    (
        "position = [-5, 0, 2.5]\n",
        "",
        "14:1: missing field `position`",
    ),
    (
        "[5, 0, -5]",
        "[5, 0, -50]",
        "23:52: [5, 0, -50] is off the ground",
    ),
    (
        "[-6, 0, 0]",
        "[-60, 0, 0]",
        "27:33: [-60, 0, 0] is off the ground",
    ),
    ("[-6, 0, 0]", "[-6, 0, 0, 1]", "27:33: invalid length 4"),
    (
        "[[6, 0, 0], [-6, 0, 0]]",
        "[]",
        "27:21: a route needs at least one point",
    ),
    (
        "repeat =",
        "loop =",
        "27:57: unexpected keys in table: loop",
    ),
    (
        "every = 2.5",
        "every = 0",
        "31:9: every must be from 0.01 to",
    ),
    (
        "#Hero",
        "#hero",
        "32:10: no object in the scene matches \"#hero\"",
    ),
    (
        "do.event",
        "do.shout",
        "38:4: unknown variant `shout`, expected one of",
    ),
    (
        "\"Hit\"",
        "\"Hit\"\ndo.noise = { radius = 1 }",
        "38:1: wanted exactly 1 element",
    ),
    ("\"Player\"", "“Player”", "15:8: this is a curly quote"),
    (" 20.5", "\u{a0}20.5", "4:8: this is a no-break space"),
    (
        "[[obstacle]]",
        "[obstacle]",
        "9:1: invalid type: map, expected a sequence",
    ),
    (
        "{ radius = 12 }",
        "12",
        "33:12: invalid type: integer `12`, expected a table, as in `do.noise = {",
    ),
    (
        "{ position = [5, 0, 5] }",
        "5",
        "23:13: invalid type: integer `5`, expected a table, such as `{ position",
    ),
];

#[test]
fn each_mistake_is_named_with_its_line() {
    for (old, new, expected) in MISTAKES {
        let error = error_with(old, new);
        assert!(error.contains(expected), "{new}: {error}");
    }
}

#[test]
fn an_error_shows_the_file_and_the_line() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("slow.toml");
    std::fs::write(&path, FIXTURE.replace("at = 9", "at = -9")).unwrap();
    let error = Scene::load(&path).unwrap_err();
    let cause = "at must be from 0 to 1000000000, not -9";
    assert_eq!((error.line(), error.message()), (Some(41), cause));
    let expected = format!(
        "{cause}\n  --> {}:41:6\n   |\n41 | at = -9\n   |      ^",
        path.display()
    );
    assert_eq!(error.to_string(), expected);

    let missing = Scene::load("nowhere.toml").unwrap_err().to_string();
    assert!(missing.starts_with("nowhere.toml: cannot read the scene: "));
}

#[test]
fn a_scene_from_code_is_checked_too() {
    let flat = Obstacle::new([0.0; 3], [1.0, 0.0, 1.0]);
    let error = World::new(&Scene::sample().with_obstacle(flat)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "obstacle[3].size[1]: size must be from 0.01 to 2000, not 0"
    );
}

#[test]
fn a_file_cut_short_anywhere_is_a_smaller_scene_or_an_error_with_a_line() {
    for end in 0..FIXTURE.len() {
        match FIXTURE[..end].parse::<Scene>() {
            Ok(scene) => assert!(World::new(&scene).is_ok()),
            Err(error) => assert!(error.line().is_some() && !error.to_string().is_empty()),
        }
    }
}

#[test]
fn an_error_shows_a_short_and_printable_part_of_any_line() {
    let long = "é".repeat(100_000);
    let text = format!("version = 1\r\nwidth = ['{long}\u{9b}' ? '\u{1b}{long}']\r\n");
    let error = text.parse::<Scene>().unwrap_err().to_string();
    assert!(error.len() < 1000 && error.contains("scene:2:"), "{error}");
    assert!(
        error.contains(" ? ") && !error.contains(['\u{9b}', '\u{1b}', '\r']),
        "{error}"
    );
}

#[test]
fn a_file_in_another_encoding_is_refused_where_that_shows() {
    let utf16 = "\u{feff}version = 1"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for (bytes, place) in [(utf16.collect(), "1:1"), (b"\n# Caf\xe9".to_vec(), "2:6")] {
        let error = Scene::from_bytes(&bytes, "yard.toml")
            .unwrap_err()
            .to_string();
        let cause = "the scene is not UTF-8 text: save it with the encoding UTF-8";
        assert!(
            error.starts_with(&format!("{cause}\n --> yard.toml:{place}\n")),
            "{error}"
        );
    }
}
