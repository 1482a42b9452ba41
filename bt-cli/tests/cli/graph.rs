use std::fmt::Write;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::support::{Game, run, sequence};

/// A tree whose name and text would end a label in each format.
fn tricky() -> Game {
    let name = "tree \"</text>&\\\"];\\\\N\x01`%%\"\n";
    Game::with(&[("A.tbt", &(name.to_owned() + &sequence(&[r#"log "<b>\n""#])))])
}

#[test]
fn text_stays_text_in_svg() {
    let svg = tricky().bt("graph A.tbt").out;
    let document = Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|element| element.has_tag_name("text"));
    assert_eq!(
        texts
            .filter_map(|element| element.text())
            .collect::<Vec<_>>(),
        [
            r#"</text>&"];\N `%%"#,
            "sequence",
            "log",
            "text",
            r#""<b>\n""#
        ]
    );
}

#[test]
fn text_stays_text_in_dot() {
    let dot = tricky().bt("graph A.tbt --format dot").out;
    assert!(
        dot.contains(r#"n0 [label="</text>&amp;\"];\\N `%%", "#),
        "{dot}"
    );
    assert!(
        dot.contains(r#"n2 [label="log\ntext = \"<b>\\n\"", "#),
        "{dot}"
    );
    assert!(dot.ends_with("    n0 -> n1;\n    n1 -> n2;\n}\n"), "{dot}");
}

#[test]
fn text_stays_text_in_mermaid() {
    let chart = tricky().bt("graph A.tbt --format mermaid").out;
    let expected = r##"flowchart TD
    n0("#60;/text#62;#38;#34;#93;#59;#92;N #96;#37;#37;"):::top
    n1("sequence"):::composite
    n2("log<br>text = #34;#60;b#62;#92;n#34;"):::instant
    n0 --- n1
    n1 --- n2
"##;
    assert!(chart.starts_with(expected), "{chart}");
}

/// The left, top, right and bottom of the card that a group draws.
fn bounds(group: Node) -> Option<[i32; 4]> {
    let rect = group
        .first_element_child()
        .filter(|element| element.has_tag_name("rect"))?;
    let place = group.attribute("transform")?.strip_prefix("translate(")?;
    let (x, y) = place.strip_suffix(')')?.split_once(' ')?;
    let numbers = [x, y, rect.attribute("width")?, rect.attribute("height")?];
    let [x, y, width, height] = numbers.map(|number| number.parse::<i32>().unwrap());
    Some([x, y, x + width, y + height])
}

#[test]
fn cards_keep_their_order_and_stay_apart_inside_the_picture() {
    const COUNT: usize = 60;
    let parent_of = |id: usize| {
        if id == 1 {
            0
        } else {
            1 + id * 7919 % 101 % (id - 1)
        }
    };
    let mut file = "node 0 root 0 0\n".to_owned();
    for id in 1..=COUNT {
        let is_parent = (id + 1..=COUNT).any(|other| parent_of(other) == id);
        let key = if is_parent {
            "parallel"
        } else {
            ["see", "log", "nav.stop"][id % 3]
        };
        writeln!(file, "node {id} {key} {id} 0\nlink {} {id}", parent_of(id)).unwrap();
    }
    let svg = Game::with(&[("A.tbt", &file)]).bt("graph A.tbt").out;
    let document = Document::parse(&svg).unwrap();
    let size = |name| {
        document
            .root_element()
            .attribute(name)
            .unwrap()
            .parse()
            .unwrap()
    };
    let cards: Vec<_> = document.descendants().filter_map(bounds).collect();
    assert_eq!(cards.len(), COUNT + 1);
    for (index, &[left, top, right, bottom]) in cards.iter().enumerate() {
        assert!(left >= 0 && top >= 0 && right < size("width") && bottom < size("height"));
        for later in &cards[index + 1..] {
            let is_in_another_row = later[1] > bottom || later[3] < top;
            assert!(is_in_another_row || later[0] > right);
        }
    }
}

#[test]
fn the_picture_in_the_docs_is_in_step_with_the_example() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut command = Game::with(&[]).command("graph examples/AI/Guard.tbt");
    let drawn = run(command.current_dir(&workspace)).out;
    let saved = std::fs::read_to_string(workspace.join("docs/guard.svg")).unwrap();
    assert!(
        drawn.lines().eq(saved.lines()),
        "run `cargo run -p bt-cli -- graph examples/AI/Guard.tbt > docs/guard.svg`"
    );
}
