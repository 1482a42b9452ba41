//! Each mistake gets one error, at its place, and leaves as much of the tree as it can.

use crate::support::read;

const BASE: &str = "node 1 root 0 0
node 2 sequence 0 110
node 3 wait -100 240
link 1 2
link 2 3
";

/// Adds lines to a sound file, from line 6 on.
#[track_caller]
fn assert_added(lines: &str, finding: &str) {
    assert_eq!(read(format!("{BASE}{lines}")).findings(), [finding]);
}

/// Adds a sixth line that is meant to be node 4, and links it.
#[track_caller]
fn assert_node(line: &str, finding: &str) {
    let read = read(format!("{BASE}{line}\nlink 2 4"));
    assert_eq!(read.findings(), [finding]);
    assert_eq!(read.outline(), "sequence { ?, wait }");
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, finding: &str) {
    let read = read(bytes);
    assert_eq!(read.findings(), [finding]);
    assert_eq!(read.outline(), "?");
}

#[test]
fn quotes() {
    assert_node(
        r#"node 4 log 0 0 "Hi"#,
        "6:16 error: this quote is never closed",
    );
    assert_node(
        r#"node 4 log 0 0 "AI\""#,
        "6:16 error: this quote is never closed",
    );
    assert_node(
        r#"node 4 log 0 0 Hi""#,
        "6:18 error: this quote is inside a word",
    );
    assert_node(
        r#"node 4 wait 0 0 "1 "2""#,
        "6:17 error: there is no space after this text's closing quote",
    );
    let curly = "6:16 error: only straight double quotes can enclose text";
    assert_node("node 4 see 0 0 “Player”", curly);
    assert_node("node 4 see 0 0 'Player'", curly);
    assert_added("tree \"Guard", "6:6 error: this quote is never closed");
}

#[test]
fn misspelled_keywords() {
    assert_node(
        "ndoe 4 wait 0 0",
        "6:1 error: a line cannot begin with `ndoe`",
    );
    assert_node(
        "node4 wait 0 0",
        "6:1 error: a line cannot begin with `node4`",
    );
    assert_node("nod 4 wait 0", "6:1 error: a line cannot begin with `nod`");
    assert_node("4 wait 0 0", "6:1 error: a line cannot begin with `4`");
    for (line, word) in [
        ("lnik 2 4", "lnik"),
        ("edge 2 4", "edge"),
        ("link,2,4", "link,2,4"),
    ] {
        let finding = format!("7:1 error: a line cannot begin with `{word}`");
        assert_added(&format!("node 4 wait 0 0\n{line}"), &finding);
    }
}

#[test]
fn broken_nodes() {
    assert_node("node 4 wait", "6:1 error: this node lacks its x and y");
    assert_node("node 4 wait 0", "6:1 error: this node lacks its y");
    assert_node(
        r#"node 4 wait "1" "2""#,
        "6:1 error: this node lacks its x and y",
    );
    assert_node(
        r#"node 4 wait 0 "1" "2""#,
        "6:1 error: this node lacks its y",
    );
    assert_node("node", "6:1 error: this node lacks an id");
    assert_node(
        "node four wait 0 0",
        "6:6 error: `four` is not a node's id, which is a whole number",
    );
    assert_node(
        "node 4 wait NaN 0",
        "6:13 error: `NaN` cannot be the node's x: NaN and infinity are not allowed",
    );
    assert_node(
        "node 4 wait 0 1,000",
        "6:15 error: `1,000` cannot be the node's y: its comma is ambiguous; write `1000` or `1.000`",
    );
    assert_added("node 3 log 0 0", "6:6 error: two nodes have the id 3");
}

#[test]
fn broken_links() {
    assert_added("link 2 9", "6:8 error: there is no node 9");
    assert_added("link 9 3", "6:6 error: there is no node 9");
    assert_added(
        "link 2",
        "6:1 error: a link takes 2 ids, but this one has 1",
    );
    assert_added(
        "link 2 x",
        "6:8 error: `x` is not a node's id, which is a whole number",
    );
    assert_added("link 2 3", "6:1 error: this link is written twice");
    assert_added("link 3 3", "6:1 error: node 3 (`wait`) is linked to itself");
    assert_added("link 3 1", "6:1 error: the root cannot be a child");
    assert_added("link 1 3", "6:1 error: node 3 (`wait`) has two parents");
    assert_added(
        "link 3 2",
        "6:1 error: the links form a cycle: node 2 (`sequence`) is beneath itself",
    );
    assert_added(
        "node 4 a 0 0\nnode 5 b 0 0\nlink 4 5\nlink 5 4",
        "8:1 error: the links form a cycle: node 5 (`b`) is beneath itself",
    );
}

#[test]
fn a_broken_link_leaves_its_parent_a_child() {
    let read = read(BASE.replace("link 2 3", "link 2 33"));
    assert_eq!(read.findings(), ["5:8 error: there is no node 33"]);
    assert_eq!(read.outline(), "sequence { ? }");
}

#[test]
fn roots() {
    assert_added(
        "node 4 root 0 0",
        "6:8 error: this file has a second `root`",
    );
    assert_refused("node 1 root 0 0", "1:8 error: the `root` has no child");

    let rootless = read(BASE.replace("root", "rot"));
    assert_eq!(rootless.findings(), ["1:8 error: this file has no `root`"]);
    assert_eq!(rootless.outline(), "sequence { wait }");

    let forked = read(format!("{BASE}node 4 log 50 0\nlink 1 4"));
    assert_eq!(
        forked.findings(),
        ["1:8 error: the `root` takes one child, but has 2"]
    );
    assert_eq!(forked.outline(), "? { sequence { wait }, log }");
}

#[test]
fn files_without_a_tree() {
    assert_refused("", "1:1 error: this file is empty");
    assert_refused("\u{FEFF} \r\n", "1:1 error: this file is empty");
    assert_refused(
        "tree \"Guard\"\n# soon",
        "1:1 error: this file has no nodes",
    );
    assert_refused(
        "version https://git-lfs.github.com/spec/v1\nsize 12",
        "1:1 error: this file is a Git LFS pointer, not the tree itself",
    );
    assert_refused(
        format!("{BASE}<<<<<<< HEAD\nnode 4 a 0 0\n=======\nnode 4 b 0 0\n>>>>>>> theirs\n"),
        "6:1 error: this file has an unresolved merge conflict",
    );
}

#[test]
fn other_encodings() {
    assert_refused(
        b"node 1 root 0 0\r\nnode 2 log 0 0 \"caf\xE9\"",
        "2:20 error: this file is in another encoding than UTF-8, or is damaged",
    );
    assert_refused(
        b"\xFF\xFEa\0b",
        "1:2 error: this file is in another encoding than UTF-8, or is damaged",
    );
    assert_refused(
        BASE.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
        "1:1 error: this file seems to be encoded as UTF-16 without a byte order mark",
    );
    assert_refused(
        b"\xFF\xFE\0\0n\0\0\0",
        "1:1 error: this file is encoded as UTF-32",
    );
    assert_refused(
        b"\x89PNG\r\n\x1A\n\0\0\0\r",
        "1:1 error: this file is not text: it holds zero bytes",
    );
}

#[test]
fn independent_mistakes_are_all_reported_in_order() {
    let read = read(format!(
        "link 2 9\r{BASE}node 4 log 0 0 \"é\" \"x\r\nlnk 2 4"
    ));
    assert_eq!(
        read.findings(),
        [
            "1:8 error: there is no node 9",
            "7:20 error: this quote is never closed",
            "8:1 error: a line cannot begin with `lnk`",
        ]
    );
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let expected = "\
error: there is no node 12
 --> Test.tbt:6:8
  |
6 | link 2 12
  |        ^^
  |
  = help: add it, or delete this link
";
    assert_eq!(read(format!("{BASE}link 2 12")).rendered(), expected);
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    let text = read(format!("{BASE}link 2 \x1B[2J\u{9B}\u{202E}")).rendered();
    assert!(
        text.contains(r"`\u{1b}[2J\u{9b}\u{202e}` is not a node's id"),
        "{text}"
    );
    assert!(!text.contains(['\x1B', '\u{9B}', '\u{202E}']), "{text:?}");
}
