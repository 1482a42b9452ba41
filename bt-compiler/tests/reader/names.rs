//! The comment that names a node.

use bt_compiler::tbt;

use crate::support::{Read, read};

fn with(comments: &str) -> Read {
    read(format!(
        "{comments}\nnode 1 root 0 0\nnode 7 wait 0 0\nlink 1 7"
    ))
}

#[test]
fn spacing_and_letter_case_do_not_matter() {
    for line in [
        r#"# name 7 "a \"b\" é""#,
        "\u{FEFF}\t#Name\u{A0}+7   \"a \\\"b\\\" é\" \r",
        r#"# NAME 7 "a \"b\" é" // why"#,
    ] {
        let file = with(line);
        assert_eq!(
            file.document.top.name.as_deref(),
            Some("a \"b\" é"),
            "{line}"
        );
        assert_eq!(file.findings(), [""; 0]);
        let written = read(tbt::write(&file.document).unwrap());
        assert_eq!(written.document.top.name, file.document.top.name);
    }
}

#[test]
fn prose_stays_a_comment() {
    for line in [
        "# name",
        "# name the guard \"Bob\"",
        "# name 7 guards after the king's men",
        "# names 7 \"x\"",
        "# # name 7 \"x\"",
        "// name 7 \"x\"",
    ] {
        let file = with(line);
        assert_eq!(
            (file.findings(), file.document.top.name),
            (vec![], None),
            "{line}"
        );
    }
}

#[test]
fn a_mistake_is_a_warning_at_its_place() {
    let long = format!("# name 7 \"{}\"", "é".repeat(257));
    for (line, place, cause) in [
        ("# name 7", "1:3", "names no node"),
        ("# name 7 nap", "1:3", "names no node"),
        ("# name 7 \"nap", "1:3", "names no node"),
        ("# name 7 “nap”", "1:3", "names no node"),
        ("# name 7 \"nap\" too", "1:3", "names no node"),
        ("# name 8 \"nap\"", "1:8", "there is no node 8"),
        ("# name 1 \"nap\"", "1:8", "the `root`"),
        ("# name 7 \" \"", "1:10", "cannot be empty"),
        ("# name 7 \"a\\nb\"", "1:10", "a line break"),
        (&long, "1:10", "at most 256"),
    ] {
        let file = with(line);
        let [finding] = &file.findings()[..] else {
            panic!("{line}: {:?}", file.findings());
        };
        assert!(
            finding.starts_with(&format!("{place} stray_text")),
            "{finding}"
        );
        assert!(finding.contains(cause), "{finding}");
        assert_eq!(file.document.top.name, None);
    }
}

#[test]
fn the_first_of_two_names_counts() {
    let file = with("# name 7 \"nap\"\n# name 7 \"doze\"");
    assert_eq!(
        file.findings(),
        ["2:10 stray_text: this name is left out: node 7 (`wait`) is named on line 1 already"]
    );
    assert_eq!(file.document.top.name.as_deref(), Some("nap"));
}
