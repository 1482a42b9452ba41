//! Every command shows the names of nodes.

use roxmltree::Document;

use crate::support::{Game, sequence};

fn game() -> Game {
    let top = sequence(&["subtree Nap.tbt", "bb.flag alert"]);
    let top = top + "# name 3 \"rest\"\n# name 4 \"<b>&\\\"\"\n";
    let nap = "node 1 root 0 0\n# name 2 \"nap\"\nnode 2 wait 0 0 0.5\nlink 1 2\n";
    Game::with(&[("A.tbt", &top), ("Nap.tbt", nap)])
}

#[test]
fn show_writes_attributes_and_keeps_a_node_for_a_named_subtree() {
    let expected = r#"sequence {
    #[name("rest")]
    sequence {
        #[name("nap")]
        wait(seconds = 0.5, up_to = 0.0),
    },
    #[name("<b>&\"")]
    bb_flag(key = "alert"),
}
"#;
    assert_eq!(game().bt("show A.tbt").out, expected);
}

#[test]
fn pictures_have_them_as_text() {
    let game = game();
    let svg = game.bt("graph A.tbt").out;
    let document = Document::parse(&svg).unwrap();
    let title = Some(r#""<b>&"" bb.flag"#);
    assert!(document.descendants().any(|it| it.text() == title));
    for (format, title) in [
        ("dot", r#"\"<b>&amp;\"\" bb.flag"#),
        ("mermaid", "#34;#60;b#62;#38;#34;#34; bb.flag"),
    ] {
        let out = game.bt(&format!("graph A.tbt --format {format}")).out;
        assert!(out.contains(title), "{out}");
    }
}

#[test]
fn a_run_tells_and_draws_them() {
    let game = game();
    let story = game.bt("run A.tbt --seconds 1 --svg run.svg").out;
    for words in [r#"starts "nap" wait(0.5)"#, r#"fails at "<b>&"" bb.flag"#] {
        assert!(story.contains(words), "{story}");
    }
    let svg = std::fs::read_to_string(game.0.path().join("run.svg")).unwrap();
    let document = Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|it| it.text() == Some("nap")));
}
