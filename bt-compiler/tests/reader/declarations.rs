//! `param`, `key` and `local` lines, and the arguments of `subtree` nodes.

use std::io;

use bt_compiler::files::Files;
use bt_compiler::model::{Owner, Tree};
use bt_compiler::resolve::{Game, Top, resolve};
use bt_compiler::source::Origin;
use bt_compiler::tbt;

use crate::support::{draw, read};

/// Each file is its declarations and a sketch, and they are named `0`, `1` and so on. A finding is
/// the file, the text under its caret, and its message.
fn check(files: &[(&str, &str)]) -> (Tree, Vec<String>) {
    let mut reader = |path: &str| {
        let index: usize = path.parse().map_err(|_| io::ErrorKind::NotFound)?;
        let (lines, sketch) = files[index];
        Ok(format!("{lines}\n{}", draw(sketch)).into_bytes())
    };
    let mut files = Files::through(&mut reader);
    let resolved = resolve(Top::File("0", Origin::OUTSIDE), Game::default(), &mut files);
    let findings = resolved.diagnostics.iter().map(|diagnostic| {
        let Origin::File(span) = diagnostic.origin else {
            panic!("{diagnostic:?} is not in a file");
        };
        let file = &files.sources()[span.file];
        let level = diagnostic.lint.map_or("error", |lint| lint.name());
        let (marked, message) = (&file.text[span.start..span.end], &diagnostic.message);
        format!("{} [{marked}] {level}: {message}", file.name)
    });
    (resolved.tree, findings.collect())
}

fn findings(files: &[(&str, &str)]) -> Vec<String> {
    check(files).1
}

fn fields(files: &[(&str, &str)], owner: Owner) -> Vec<String> {
    let (tree, _) = check(files);
    let keys = tree.keys().iter().filter(|key| key.owner() == owner);
    keys.map(|key| key.field.clone()).collect()
}

const CHASE: (&str, &str) = (
    "param prey key\nparam speed number 3",
    "nav.target $prey $speed",
);

#[test]
fn literal_arguments_need_no_key() {
    let (tree, findings) = check(&[
        ("", "sequence { subtree 1 enemy 5, subtree 1 $ally }"),
        CHASE,
    ]);
    assert_eq!(findings, [""; 0]);
    let names: Vec<_> = tree.keys().iter().map(|key| key.name.as_str()).collect();
    assert_eq!(names, ["enemy", "ally"]);
}

#[test]
fn a_mistake_in_an_argument_is_shown_where_it_is_written() {
    for (call, expected) in [
        (
            "subtree 1",
            "0 [1] error: the parameter `prey` needs an argument",
        ),
        (
            "subtree 1 enemy 5 6",
            "0 [6] error: too many settings for `subtree`",
        ),
        (
            "subtree 1 enemy fast",
            "0 [fast] error: bad argument for the `number` parameter `speed`: it is not a number",
        ),
        ("subtree 1 ?", "0 [?] error: \"?\" cannot name a key"),
    ] {
        assert_eq!(findings(&[("", call), CHASE]), [expected]);
    }
    let expected = "0 [prey] error: the parameter `prey` needs an argument";
    assert_eq!(findings(&[CHASE]), [expected]);
}

#[test]
fn a_name_must_be_used_as_its_type_allows() {
    for (lines, node, expected) in [
        (
            "key alert flag",
            "bb.number alert",
            "[alert] error: `alert` has the type `flag`",
        ),
        (
            "local home position",
            "wait $home",
            "[$home] error: `home` has the type `position`",
        ),
        (
            "param n number 1",
            "bb.number n",
            "[n] error: `bb.number` cannot change the parameter",
        ),
        (
            "param n number 1",
            "log $n",
            "[$n] error: bad `text` for `log`: the parameter `n` has",
        ),
        (
            "param n number 1",
            "nav.position $n",
            "[$n] error: bad `position`",
        ),
        (
            "param who text Bob",
            "bb.has who",
            "[who] error: `who` is a `text` parameter",
        ),
        (
            "key rounds number",
            "repeat $round { wait }",
            "[$round] error: the key `round` is not",
        ),
        (
            "key alert flag",
            "see",
            "[see] error: the key `target` is not declared",
        ),
        (
            "key a flag\nlocal a flag",
            "wait",
            "[a] error: `a` is declared twice",
        ),
    ] {
        let found = findings(&[(lines, node)]);
        assert!(
            found.len() == 1 && found[0][2..].starts_with(expected),
            "{found:?}"
        );
    }
    let sound = (
        "key target object",
        "sequence { see, nav.target target.position }",
    );
    assert_eq!(findings(&[sound]), [""; 0]);
}

#[test]
fn files_must_agree_on_a_key_of_the_agent() {
    let with = |line| findings(&[("key ammo number 3", "subtree 1"), (line, "wait")]);
    assert_eq!(with("key ammo number"), [""; 0]);
    assert_eq!(with("local ammo flag"), [""; 0]);
    let start = "1 [ammo] error: the key `ammo` is declared elsewhere with the";
    assert_eq!(with("key ammo flag"), [format!("{start} type `number`")]);
    assert_eq!(with("key ammo number 4"), [format!("{start} start `3`")]);
}

#[test]
fn a_dollar_name_that_nothing_declares_or_writes_gets_a_warning() {
    let expected = "0 [$round] unknown_key: nothing declares or writes `$round`";
    assert_eq!(
        findings(&[("", "repeat $round { wait $round }")]),
        [expected]
    );
    let written = ("", "sequence { bb.number round, subtree 1 }");
    assert_eq!(findings(&[written, ("", "wait $round")]), [""; 0]);
    let typo = findings(&[("", "sequence { bb.number rounds, wait $round }")]);
    assert!(
        typo.len() == 1 && typo[0].contains("similar_key"),
        "{typo:?}"
    );
}

#[test]
fn prose_stays_prose() {
    for prose in [
        "Key to position",
        "key points of this tree",
        "local variables",
        "Local flag is set",
        "key target object is set by the game",
        "param tuning needed",
        "key ring position matters",
        "Local hero's “flag”",
    ] {
        let read = read(format!("{prose}\n{}", draw("bb.has target")));
        assert_eq!(read.document.declarations, [], "{prose}");
        let findings = read.findings();
        assert!(
            findings.len() == 1 && findings[0].contains("stray_text"),
            "{findings:?}"
        );
    }
}

#[test]
fn a_near_miss_is_an_error_if_a_node_reads_its_name() {
    for (line, cause) in [
        (
            "param speed numbr 3",
            "`numbr` is not a type; did you mean `number`?",
        ),
        (
            "param speed number fast",
            "its value is bad: it is not a number",
        ),
        ("param speed", "its type is missing"),
        ("param speed position 1 2 3", "its value must be one token"),
    ] {
        let found = findings(&[(line, "wait $speed")]);
        assert!(
            found[0].contains(&format!("error: bad `param` line: {cause}")),
            "{found:?}"
        );
    }
}

#[test]
fn the_lines_are_read_as_people_type_them() {
    let written = |lines: &str| {
        let read = read(format!("{lines}\n{}", draw("nav.target $prey")));
        assert_eq!(read.findings(), [""; 0]);
        tbt::write(&read.document).unwrap()
    };
    let clean = written("param prey key\nlocal tries number 0");
    assert!(clean.starts_with("param prey key\nlocal tries number \"0\"\n"));
    let sloppy = "\u{FEFF}  Param\t\"prey\" KEY // whom\r\nLOCAL $tries Number \"0\" # count";
    assert_eq!(written(sloppy), clean);
}

#[test]
fn a_file_without_these_lines_keeps_its_meaning() {
    let files = [("", "subtree 1 enemy"), ("", "nav.target $prey")];
    let (tree, findings) = check(&files);
    assert_eq!(
        findings[0],
        "0 [enemy] extra_settings: too many settings for `subtree`"
    );
    assert_eq!(tree.keys()[0].name, "$prey");
}

#[test]
fn a_guard_may_stand_at_the_top_of_a_subtree_file() {
    let guard = ("", "when lower_priority { bb.flag alert, wait }");
    let (tree, found) = check(&[
        ("", "selector { subtree 1, idle }"),
        ("", "subtree 2"),
        guard,
    ]);
    assert_eq!((found.len(), tree.guard(1)), (0, Some(3)));
    let found = findings(&[("", "sequence { subtree 1, idle }"), guard]);
    assert!(found[0].ends_with("only directly under a `selector`"));
}

/// Saves hold these names, so they may never change.
#[test]
fn a_local_goes_by_its_file_and_the_words_among_its_arguments() {
    let counter = (
        "param prey key\nparam speed number 3\nlocal tries number",
        "wait",
    );
    let locals = |sketch| fields(&[("", sketch), counter], Owner::Local);
    let alone = locals("subtree 1 enemy 5");
    assert_eq!(alone, ["_1_tries_c22e591ee2"]);
    let moved = locals("selector { subtree 1 ally, timeout { subtree 1 enemy 9 } }");
    assert!(moved[0] != alone[0] && moved[1] == alone[0]);
    let twins = "selector { subtree 1 enemy 5, subtree 1 enemy 9 }";
    assert!(locals(twins).iter().all(|twin| *twin != alone[0]));
    assert!(findings(&[("", twins), counter])[0].starts_with("1 [tries] twin_nodes"));

    let named = |sketch| fields(&[("# name 2 \"hunt\"", sketch), counter], Owner::Local);
    assert_eq!(named(twins)[0], named("invert { subtree 1 ally }")[0]);
}

#[test]
fn declarations_cannot_multiply_without_limit() {
    let lines: Vec<_> = (0..200).map(|n| format!("local k{n} flag")).collect();
    let calls = format!("sequence {{ {} }}", ["subtree 1"; 60].join(", "));
    let found = findings(&[("", &calls), (&lines.join("\n"), "wait")]);
    assert!(found[0].contains("error: the tree has more than 10000 `param`"));
}
