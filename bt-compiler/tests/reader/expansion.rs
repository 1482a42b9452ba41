//! Files that run other files.

use crate::support::check;

/// Files that each run the next as `sketch` says, and a last one that holds `leaf`.
fn chain(count: usize, sketch: &str, leaf: &str) -> Vec<String> {
    let calls = (1..=count).map(|next| sketch.replace("NEXT", &format!("subtree {next}.tbt")));
    calls.chain([leaf.to_owned()]).collect()
}

#[track_caller]
fn assert_refused(sketches: &[String], end: &str) {
    let (findings, text) = check(sketches);
    assert!(
        matches!(&findings[..], [only] if only.ends_with(end)),
        "{findings:?}"
    );
    assert!(text.lines().count() < 25, "{text}");
}

#[test]
fn forty_files_that_each_run_the_next_twice() {
    assert_refused(
        &chain(40, "sequence { NEXT, NEXT }", "wait"),
        "the tree has more than 10000 nodes once its subtrees are expanded",
    );
}

#[test]
fn depth_counts_across_files() {
    assert_eq!(check(&chain(128, "NEXT", "wait")).0, [""; 0]);
    assert_refused(
        &chain(129, "NEXT", "wait"),
        "this node is more than 128 levels deep",
    );
}

#[test]
fn a_long_text_cannot_be_multiplied() {
    let leaf = format!("log {}", "x".repeat(100_000));
    assert_refused(
        &chain(10, "sequence { NEXT, NEXT }", &leaf),
        "the tree holds more than 16 MiB of text once its subtrees are expanded",
    );
}

#[test]
fn a_name_has_a_limit() {
    assert_eq!(check(&[format!("bb.set {}", "é".repeat(256))]).0, [""; 0]);
    let sketch = format!("bb.set {}", "é".repeat(257));
    assert_refused(&[sketch], "a name has at most 256 characters");
}

#[test]
fn a_cycle_shows_its_files() {
    let (findings, _) = check(&chain(2, "NEXT", "subtree 1.TBT"));
    assert_eq!(
        findings,
        ["1:24 error: `1.tbt` runs itself: 1.tbt -> 2.tbt -> 1.tbt"]
    );
}

#[test]
fn an_error_shows_the_way_to_its_file_from_the_inside_out() {
    let expected = "\
error: unknown kind `wiat`
 --> 2.tbt:1:12
  |
1 | node 1     wiat 1 0 2
  |            ^^^^
  |
  = note: run from 1.tbt:2:24
  = note: run from 0.tbt:2:24
  = help: did you mean `wait`?
";
    assert_eq!(check(&chain(2, "once { NEXT }", "wiat 2")).1, expected);
}

#[test]
fn a_flood_of_errors_is_summed_up() {
    let (findings, _) = check(&[format!("sequence {{ {} }}", "wait x,".repeat(150))]);
    assert_eq!(
        findings[100..],
        ["102:23 error: only 100 of this tree's 150 errors are shown"]
    );
}
