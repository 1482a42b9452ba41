//! Files as people save them give the same tree as a clean one.

use bt_compiler::syntax::Written;

use crate::support::read;

const CLEAN: &str = r##"tree "Вахта"
node 1 root 0 0
node 2 sequence 0 110
node 3 wait 120 240 "0.5" "2"
node 4 see -120.5 240 "#Enemy" "20"
node 5 log 300 240 "見つけた 🦀"
link 1 2
link 2 3
link 2 4
link 2 5
"##;
const TREE: &str = r##"sequence { see "#Enemy" "20", wait "0.5" "2", log "見つけた 🦀" }"##;

#[track_caller]
fn assert_same(bytes: impl AsRef<[u8]>) {
    let read = read(bytes);
    assert_eq!(read.findings(), [""; 0]);
    assert_eq!(read.outline(), TREE);
    assert_eq!(read.document.name.as_deref(), Some("Вахта"));
}

#[test]
fn line_ends() {
    assert_same(CLEAN);
    assert_same(CLEAN.replace('\n', "\r\n"));
    assert_same(CLEAN.replace('\n', "\r"));
    assert_same(CLEAN.replacen('\n', "\r", 3).replacen('\n', "\r\n", 3));
    assert_same(CLEAN.trim_end());
}

#[test]
fn byte_order_marks() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    assert_same(&marked);
    assert_same(utf16(u16::to_le_bytes));
    assert_same(utf16(u16::to_be_bytes));
    assert_same(CLEAN.replace("link 1", "\u{FEFF}link 1"));
}

#[test]
fn spacing() {
    assert_same(CLEAN.replace(" 240 ", "\t240 \t "));
    assert_same(CLEAN.replace('\n', "  \t\n\n \n\t"));
    assert_same(CLEAN.replace("link ", "link\u{A0}"));
}

#[test]
fn comments() {
    assert_same(format!("#node 9 \"open\n  // link 2 9\n{CLEAN}#"));
    assert_same(CLEAN.replace('\n', " // it's \"fine\n"));
    assert_same(CLEAN.replace('\n', " # 1 2\n"));
}

#[test]
fn letter_case_of_keywords() {
    let text = CLEAN.replace("node", "NODE").replace("link", "Link");
    assert_same(text.replace("tree", "Tree").replace("root", "ROOT"));
}

#[test]
fn quotes_are_optional() {
    assert_same(CLEAN.replace("3 wait 120 240", r#""3" "wait" "120" "240""#));
    assert_same(CLEAN.replace(r##""#Enemy" "20""##, "#Enemy 20"));
    assert_same(CLEAN.replace("\"Вахта\"", "Вахта"));
}

#[test]
fn coordinates_in_any_spelling() {
    assert_same(CLEAN.replace("-120.5", "-120,5").replace("300", "3E+2"));
    assert_same(CLEAN.replace("-120.5", "−1.2e2"));
}

#[test]
fn lines_in_any_order() {
    assert_same(CLEAN.lines().rev().collect::<Vec<_>>().join("\n"));
}

#[test]
fn prose_is_left_out_with_a_warning() {
    for prose in [
        "Guard, second draft",
        "Note 2 guards share this",
        "Link to the design notes",
        "Node order matters in here",
        "Tree for the 'night' shift",
        "The 12\" version",
        "\"Quoted, and never closed",
        "Saved 12 March 2024 10:30",
        "=======",
    ] {
        let read = read(format!("{prose}\n{CLEAN}"));
        let warning =
            "1:1 stray_text: this line is not a `tree`, `node` or `link`, and is left out";
        assert_eq!(read.findings(), [warning], "{prose}");
        assert_eq!(read.outline(), TREE);
    }
}

#[test]
fn a_sentence_about_the_tree_does_not_rename_it() {
    let read = read(format!("Tree of the night watch\n{CLEAN}"));
    assert_eq!(read.document.name.as_deref(), Some("Вахта"));
    assert_eq!(
        read.findings(),
        ["2:1 stray_text: the tree has been named already"]
    );
}

#[test]
fn escapes_are_replaced_only_in_quotes_and_the_spelling_is_kept() {
    let settings = r#""AI\night.tbt" "a\"b\\" AI\night.tbt """#;
    let read = read(format!(
        "node 1 root 0 0\nlink 1 2\nnode 2 x 0 0 {settings}"
    ));
    let arguments = read.document.top.arguments.into_iter();
    let expected = [
        ("AI\night.tbt", r"AI\night.tbt"),
        (r#"a"b\"#, r#"a\"b\\"#),
        (r"AI\night.tbt", r"AI\night.tbt"),
        ("", ""),
    ];
    let expected = expected.map(|(text, verbatim)| Written::Text {
        text: text.into(),
        verbatim: verbatim.into(),
    });
    assert_eq!(
        arguments.map(|argument| argument.value).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn siblings_at_one_x_keep_the_order_of_their_links() {
    let read = read(
        "node 1 root 0 0\nnode 2 selector 0 0\nnode 3 a -0 0\nnode 4 b 0 0\n\
         link 1 2\nlink 2 4\nlink 2 3",
    );
    assert_eq!(read.outline(), "selector { b, a }");
    let warning = "3:10 same_x: node 3 (`a`) is at the same x as its sibling, node 4 (`b`)";
    assert_eq!(read.findings(), [warning]);
}

#[test]
fn a_loose_branch_is_left_out_with_one_warning() {
    let read = read(format!(
        "{CLEAN}node 8 invert 0 0\nnode 9 wait 0 0\nlink 8 9"
    ));
    assert_eq!(read.outline(), TREE);
    assert_eq!(
        read.findings(),
        [
            "11:8 detached_node: node 8 (`invert`) is not under the root, \
          and is left out with all that is beneath it"
        ]
    );
}

#[test]
fn settings_of_the_root_are_left_out_with_a_warning() {
    let read = read(CLEAN.replace("root 0 0", "root 0 0 \"x\""));
    assert_eq!(read.outline(), TREE);
    assert_eq!(
        read.findings(),
        ["2:17 extra_settings: `root` takes no settings"]
    );
}
