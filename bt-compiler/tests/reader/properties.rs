//! Property tests of the reader. They are seeded, so that a failure in CI is the same failure
//! everywhere.

use bt_compiler::source::{Origin, Token};
use bt_compiler::syntax::{Argument, Head, Node, Written};
use bt_compiler::tbt::{self, Document, Unwritable, setting};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::invariants;
use crate::support::{outline, read};

const NOWHERE: Origin = Origin::Token(Token(0));

const PIECES: &[&str] = &[
    "node ",
    "link ",
    "tree ",
    "root ",
    "1 ",
    "2 ",
    "3 ",
    "-0,5 ",
    "\"",
    "\\",
    "\n",
    "\r",
    "\t",
    "#",
    "//",
    "é",
    "見",
    "\u{301}",
    "\u{FEFF}",
    "\x1B",
    "<<<<<<<",
    "\n# name 2 ",
];

fn node(key: String, settings: Vec<String>, children: Vec<Node>) -> Node {
    let argument = |text: String| Argument {
        name: None,
        value: Written::Text {
            verbatim: text.clone(),
            text,
        },
        origin: NOWHERE,
    };
    Node {
        arguments: settings.into_iter().map(argument).collect(),
        children,
        ..Node::bare(Head::Key(key), NOWHERE)
    }
}

fn texts() -> impl Strategy<Value = String> {
    prop_oneof!["[^\r\0]{0,8}", r#"[\\"n#/' \n\t]{0,6}"#]
}

fn documents() -> impl Strategy<Value = Document> {
    let parts = || (prop_oneof!["[a-q.]{1,8}", texts()], vec(texts(), 0..4));
    let leaf = parts().prop_map(|(key, settings)| node(key, settings, Vec::new()));
    let top = leaf.prop_recursive(5, 40, 5, move |child| {
        (parts(), vec(child, 1..5)).prop_map(|((key, settings), all)| node(key, settings, all))
    });
    (proptest::option::of(texts()), top).prop_map(|(name, top)| Document {
        name,
        declarations: Vec::new(),
        top,
    })
}

fn files() -> impl Strategy<Value = String> {
    documents().prop_map(|document| tbt::write(&document).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_written_tree_reads_back_in_any_order_of_lines(
        (document, lines) in documents().prop_flat_map(|document| {
            let lines: Vec<_> = tbt::write(&document).unwrap().lines().map(String::from).collect();
            (Just(document), Just(lines).prop_shuffle())
        })
    ) {
        let read = read(lines.join("\n"));
        prop_assert_eq!(read.findings(), [""; 0]);
        prop_assert_eq!(read.outline(), outline(&document.top));
        prop_assert_eq!(read.document.name, document.name);
    }

    #[test]
    fn no_bytes_break_the_reader(bytes in vec(any::<u8>(), 0..200)) {
        invariants::check(&bytes);
    }

    #[test]
    fn no_edit_breaks_the_reader(
        mut text in files(),
        edits in vec((any::<Index>(), 0..8_usize, select(PIECES)), 1..6),
    ) {
        for (at, length, piece) in edits {
            let starts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
            let first = at.index(starts.len());
            let end = starts.get(first + length).copied().unwrap_or(text.len());
            text.replace_range(starts[first]..end, piece);
        }
        invariants::check(text.as_bytes());
    }

    #[test]
    fn no_links_break_the_reader(links in vec((0..7, 0..7), 0..10)) {
        let nodes = (1..6).map(|id| format!("node {id} sequence {} 0\n", id / 2));
        let links = links.iter().map(|(parent, child)| format!("link {parent} {child}\n"));
        let lines: String = nodes.chain(links).collect();
        invariants::check(format!("node 0 root 0 0\n{lines}").as_bytes());
    }

    #[test]
    fn a_number_reads_back_exactly(value in any::<f32>()) {
        prop_assert_eq!(setting::number(&value.to_string()), Ok(value));
        prop_assert_eq!(setting::number(&format!("{value:E}")), Ok(value));
    }
}

#[test]
fn the_writer_centers_parents_and_keeps_a_path_as_it_was() {
    let text = r#"tree "Nap"
node 1 root 110 0
node 2 sequence 110 130
node 3 wait 0 260 "0.5"
node 4 subtree 220 260 "AI\night.tbt"
link 1 2
link 2 3
link 2 4
"#;
    assert_eq!(tbt::write(&read(text).document).unwrap(), text);
}

#[test]
fn the_writer_refuses_what_would_not_read_back() {
    let top = node("log".into(), vec!["a\rb".into()], Vec::new());
    assert_eq!(
        tbt::write(&Document {
            name: None,
            declarations: Vec::new(),
            top
        }),
        Err(Unwritable(NOWHERE))
    );
    assert!(tbt::write(&read("").document).is_err());
}
