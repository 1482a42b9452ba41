use std::fmt::Write;

use bt_compiler::limits::{MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, MAX_SETTINGS};

use crate::invariants;
use crate::support::read;

/// A root with `count` nodes beneath it. Node `n` is on line `2 * n`.
fn tree(count: usize, parent_of: fn(usize) -> usize) -> String {
    let mut text = "node 0 root 0 0\n".to_owned();
    for id in 1..=count {
        writeln!(
            text,
            "node {id} sequence {id} 0\nlink {} {id}",
            parent_of(id)
        )
        .unwrap();
    }
    text
}

#[test]
fn depth() {
    let chain = |count| tree(count, |id| id - 1);
    assert_eq!(read(chain(MAX_DEPTH + 1)).findings(), [""; 0]);
    for count in [MAX_DEPTH + 2, 20_000] {
        let error = "258:10 error: this tree is deeper than the limit of 128 levels";
        assert_eq!(read(chain(count)).findings(), [error]);
    }
    invariants::check(chain(1000).as_bytes());
}

#[test]
fn nodes() {
    let fan = |count| read(tree(count, |id| usize::from(id > 1)));
    let full = fan(MAX_NODES);
    assert_eq!(full.findings(), [""; 0]);
    assert_eq!(full.document.top.children.len(), MAX_NODES - 1);
    let error = "20002:12 error: this tree has more than the limit of 10000 nodes";
    assert_eq!(fan(MAX_NODES + 1).findings(), [error]);
    let error = "50001:1 error: this file is too long for the limit of 10000 nodes";
    assert_eq!(fan(100_000).findings(), [error]);
}

#[test]
fn bytes() {
    let mut text = tree(1, |_| 0) + "#";
    text += &"x".repeat(MAX_FILE_BYTES - text.len());
    assert_eq!(read(&text).findings(), [""; 0]);
    let error = "1:1 error: this file is larger than the limit of 4 MiB";
    assert_eq!(read(text + "x").findings(), [error]);
}

#[test]
fn settings() {
    let with = |count| {
        read(format!(
            "node 1 root 0 0\nlink 1 2\nnode 2 a 0 0{}",
            " 1".repeat(count)
        ))
    };
    assert_eq!(
        with(MAX_SETTINGS).document.top.arguments.len(),
        MAX_SETTINGS
    );
    let error = "3:142 error: this node has more than the limit of 64 settings";
    assert_eq!(with(MAX_SETTINGS + 1).findings(), [error]);
}

#[test]
fn garbage_is_summed_up_and_warnings_hide_no_error() {
    let findings =
        read(tree(1, |_| 0) + &"prose\n".repeat(1000) + &"link 1 7\n".repeat(60)).findings();
    assert_eq!(findings.len(), 102);
    assert_eq!(
        findings[100..],
        [
            "54:1 stray_text: only 50 of this file's 1000 such warnings are shown",
            "1054:8 error: only 50 of this file's 60 errors are shown",
        ]
    );
}

#[test]
fn a_long_line_does_not_flood_its_message() {
    let long = "é".repeat(100_000);
    for (line, place) in [
        (format!("link 1 {long}"), "Test.tbt:4:8"),
        (format!("node 2 log 0 0 {long} \"open"), "Test.tbt:4:100017"),
        (long.clone(), "Test.tbt:4:1"),
    ] {
        let text = read(tree(1, |_| 0) + &line).rendered();
        assert!(text.contains(place) && text.chars().count() < 600, "{text}");
    }
}
