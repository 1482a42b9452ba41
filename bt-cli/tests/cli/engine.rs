//! `bt check --engine` and `bt fmt`.

use std::fs;

use crate::support::{Game, sequence};

const ROOT: &str = "node 1 root 0 0\n";

fn under_root(line: &str) -> String {
    format!("{ROOT}{line}\nlink 1 2\n")
}

fn game(bytes: &[u8]) -> Game {
    let night = under_root("node 2 wait 0 0");
    let game = Game::with(&[
        ("bt.toml", "version = 1\nassets = '.'"),
        ("AI/night.tbt", &night),
    ]);
    fs::write(game.0.path().join("AI/A.tbt"), bytes).unwrap();
    game
}

#[test]
fn each_misreading_is_told_and_fmt_mends_it_with_the_same_meaning() {
    let wait = under_root("node 2 wait 0 0");
    let utf16: Vec<_> = format!("\u{FEFF}{wait}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        (sequence(&["wait 0,5"]), "reads \"0,5\" as 0"),
        (sequence(&["wait \"2 \""]), "reads \"2 \" as 0"),
        (sequence(&["nav.position \"4, 1, -2\""]), "as 0 0 -2"),
        (sequence(&["nav.position \"(4 1 -2)\""]), "as 0 1 0"),
        (sequence(&["bb.compare a \"> \""]), "as `==`"),
        (sequence(&["bb.set a True"]), "reads \"True\" as false"),
        (
            sequence(&["see Player // the hero"]),
            "as settings from `range` on",
        ),
        (sequence(&["Wait"]), "knows only `wait`"),
        (
            sequence(&["subtree \"AI\\night.tbt\""]),
            "a backslash is an escape",
        ),
        (sequence(&["subtree ai/Night.tbt"]), "letter case"),
        (
            sequence(&["subtree night.tbt"]),
            "in the asset folder alone",
        ),
        (under_root("node 2 wait 120,5 0"), "reads \"120,5\" as 0"),
        (
            under_root("Node 2 wait 0 0"),
            "skips a line that begins with `Node`",
        ),
        (
            under_root("node 2 wait\u{A0}0 0"),
            "only at spaces and tabs",
        ),
        (
            format!("link 1 2\n{ROOT}node 2 wait 0 0"),
            "node 2 comes after it",
        ),
        (wait.replace('2', "0"), "another id"),
        (wait.replace('2', "4000000000"), "another id"),
        (wait.replace('\n', "\r"), "carriage return"),
        (format!("\u{FEFF}{wait}"), "byte order mark"),
    ];
    let files = texts.map(|(text, words)| (text.into_bytes(), words));
    for (bytes, words) in files.into_iter().chain([(utf16, "UTF-16")]) {
        let game = game(&bytes);
        let is_refused = i32::from(words == "letter case");
        assert_eq!(
            game.bt("check AI --deny-warnings").code,
            is_refused,
            "{words}"
        );
        let (meaning, told) = (game.bt("show AI/A.tbt").out, game.bt("check AI --engine"));
        assert!(
            told.code == is_refused && told.err.contains(words),
            "{words}: {told:?}"
        );

        assert_eq!(game.bt("fmt AI/A.tbt --engine --check").code, 1);
        assert_eq!(fs::read(game.0.path().join("AI/A.tbt")).unwrap(), bytes);
        assert_eq!(game.bt("fmt AI --engine").code, 0);
        assert_eq!(
            game.bt("check AI --engine --deny-warnings").code,
            0,
            "{words}"
        );
        assert_eq!(
            (game.bt("show AI/A.tbt").out, game.bt("fmt AI --check").code),
            (meaning, 0)
        );
    }
}

#[test]
fn what_the_engine_lacks_is_told_and_what_it_reads_alike_is_not() {
    for (text, words) in [
        (sequence(&["idle"]), "has no kind `idle`"),
        (sequence(&["wait $rest"]), "has no `$key`"),
        (
            sequence(&["wait", "wait"]).replace("wait 4", "wait 3"),
            "may run this before node 3",
        ),
        (
            sequence(&["wait .5 1e1 // all given", "bb.set a False"]),
            "no errors, no warnings",
        ),
    ] {
        let game = game(text.as_bytes());
        fs::write(game.0.path().join("bt.toml"), "version = 1\nengine = true").unwrap();
        let told = game.bt("check AI/A.tbt").err;
        assert!(told.contains(words) && !told.contains("bt fmt"), "{told}");
    }
}

#[test]
fn the_engine_runs_sixteen_files_within_each_other() {
    let game = game(b"");
    for index in 1..=17 {
        let node = if index < 17 {
            format!("subtree {}.tbt", index + 1)
        } else {
            "wait".into()
        };
        fs::write(
            game.0.path().join(format!("{index}.tbt")),
            sequence(&[&node]),
        )
        .unwrap();
    }
    assert!(game.bt("check 1.tbt --engine").err.contains("16.tbt:4:"));
    assert_eq!(game.bt("check 2.tbt --engine --deny-warnings").code, 0);
}

#[test]
fn fmt_turns_no_comment_into_a_link() {
    let game =
        game(b"node 1 root 0 0\nnode 2 idle 0 1 # off link 1 2\n  # off link 2 1\nlink 1 2\n");
    assert_eq!(game.bt("fmt AI/A.tbt").code, 0);
    let text = fs::read_to_string(game.0.path().join("AI/A.tbt")).unwrap();
    let lines: Vec<_> = text
        .lines()
        .filter(|line| line.contains("off link"))
        .collect();
    assert_eq!(lines, ["# # off link 1 2", "# # off link 2 1"]);
}

#[test]
fn fmt_keeps_comments_loose_nodes_and_what_it_does_not_know() {
    let game = game(
        b"# Guards\r\nTREE night watch\r\nnode 1 root 0 0\r\n// why\r\nlink 1 0 # top\r\n\r\n\
          node 0  mine 10,5 7 a \"b c\"\r\nSee the notes\r\nnode 9 wait 1 2 soon 2 3\r\n# off link 0 9 # too slow\r\n# end",
    );
    assert_eq!(game.bt("fmt AI/A.tbt").out.trim(), "AI/A.tbt");
    let expected = r#"# Guards
tree "night watch"
node 1 root 0 0

node 2 mine 10.5 7 "a" "b c"
# See the notes
node 9 wait 1 2 "soon" "2" "3"
// why
# top
link 1 2
# too slow
# off link 2 9
# end
"#;
    assert_eq!(
        fs::read_to_string(game.0.path().join("AI/A.tbt")).unwrap(),
        expected
    );
}

#[test]
fn fmt_leaves_a_file_that_it_cannot_read_in_full() {
    let broken = under_root("node 2 wait 0 0 \"1");
    let game = game(broken.as_bytes());
    let run = game.bt("fmt AI/A.tbt");
    assert!(run.code == 1 && run.err.contains("never closed"), "{run:?}");
    assert_eq!(
        fs::read_to_string(game.0.path().join("AI/A.tbt")).unwrap(),
        broken
    );
}
