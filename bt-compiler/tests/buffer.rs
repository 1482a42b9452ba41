//! Random edits of files, as an editor makes them. Seeded, so that a failure is the same everywhere.

use bt_compiler::palette::Palette;
use bt_compiler::tbt::buffer::{Edit, EditBuffer, Id, Item, Part, Pin, example};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// This file has every oddity of spelling that an editor could lose.
const ODD: &str = "# A comment\r\nTREE  \"Odd\" // named\r\n\r\n\
    node 1 root 0 0\r\n\tnode 2 Sequence 0,5 110.50 # why\r\n\
    node 7 wait -100 220 1 \"0\" \"surplus\"\r\nnode 3 game.unknown 100 220 \"a \\\"b\\\"\"\r\n\
    node 5 bb.set 400 400\r\nlink 1 2\r\nlink 2 3 # second\r\nlink 2 7";

fn files() -> impl Strategy<Value = Vec<u8>> {
    let utf16 = "\u{FEFF}".encode_utf16().chain(ODD.encode_utf16());
    select(vec![
        example("Example").into_bytes(),
        ODD.into(),
        format!("\u{FEFF}{}", ODD.replace("\r\n", "\n")).into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        Vec::new(),
    ])
}

fn edits() -> impl Strategy<Value = Edit> {
    let id = || 1..12 as Id;
    let item =
        move || prop_oneof![4 => id().prop_map(Item::Node), 1 => (0..2_usize).prop_map(Item::Note)];
    let pin = move || prop_oneof![id().prop_map(Pin::Top), id().prop_map(Pin::Bottom)];
    let place = || proptest::array::uniform2((-3..3_i8).prop_map(|cell| f32::from(cell) * 130.0));
    let kind = || {
        select(&[
            "root", "sequence", "invert", "wait", "see", "subtree", "odd kind",
        ])
        .prop_map(String::from)
    };
    let text = || r#"[a-c\\"/#$ \n\r\t見]{0,5}"#;
    prop_oneof![
        (kind(), place(), proptest::option::of(pin()))
            .prop_map(|(key, at, pin)| Edit::Add(key, at, pin)),
        (id(), id()).prop_map(|(parent, child)| Edit::Link(parent, child)),
        pin().prop_map(Edit::Cut),
        (vec(item(), 1..3), place()).prop_map(|(items, by)| Edit::Move(items, by)),
        vec(item(), 1..3).prop_map(Edit::Delete),
        vec(id(), 1..3).prop_map(Edit::Duplicate),
        (select(&[ODD, "nonsense", ""]), place())
            .prop_map(|(text, at)| Edit::Paste(text.into(), at)),
        (id(), 0..7_usize, text()).prop_map(|(id, index, value)| Edit::Set(id, index, value)),
        (id(), kind()).prop_map(|(id, key)| Edit::ChangeKind(id, key)),
        (id(), kind()).prop_map(|(id, key)| Edit::Wrap(id, key)),
        (id(), text()).prop_map(|(id, path)| Edit::Extract(id, path)),
        id().prop_map(Edit::Switch),
        (id(), text()).prop_map(|(id, name)| Edit::SetName(id, name)),
        (place(), text()).prop_map(|(at, text)| Edit::AddNote(at, text)),
        (0..2_usize, text()).prop_map(|(index, text)| Edit::SetNote(index, text)),
        vec(id(), 0..3).prop_map(Edit::Tidy),
        vec(item(), 1..3).prop_map(Edit::Take),
        (id(), 0..3_usize).prop_map(|(id, index)| Edit::Unset(id, index)),
        (select(&["param", "key", "local"]), text())
            .prop_map(|(word, name)| Edit::Declare(word.into(), name)),
        text().prop_map(Edit::Name),
    ]
}

fn orders(buffer: &EditBuffer) -> Vec<Vec<Id>> {
    let drawing = buffer.drawing();
    drawing
        .cards
        .iter()
        .map(|card| drawing.children(card.id).to_vec())
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undo_and_redo_give_the_same_bytes(file in files(), edits in vec(edits(), 0..20)) {
        let (mut buffer, palette) = (EditBuffer::open(&file).unwrap(), Palette::new(&[]));
        let mut versions = vec![file];
        for edit in &edits {
            let is_refused = buffer.apply(edit, &palette).is_err();
            prop_assert!(!is_refused || buffer.bytes() == *versions.last().unwrap());
            versions.push(buffer.bytes());
        }
        versions.dedup();
        for version in versions.iter().rev() {
            prop_assert_eq!(&buffer.bytes(), version);
            buffer.undo();
        }
        for version in &versions {
            prop_assert_eq!(&buffer.bytes(), version);
            buffer.redo();
        }
    }

    #[test]
    fn what_is_saved_is_a_forest_that_opens_as_it_was_drawn(file in files(), edits in vec(edits(), 0..20)) {
        let (mut buffer, palette) = (EditBuffer::open(&file).unwrap(), Palette::new(&[]));
        for edit in &edits {
            _ = buffer.apply(edit, &palette);
            let again = EditBuffer::open(&buffer.bytes()).unwrap();
            let (drawn, read) = (buffer.drawing(), again.drawing());
            prop_assert_eq!((&drawn.cards, &drawn.links, &drawn.notes), (&read.cards, &read.links, &read.notes));
            for link in &drawn.links {
                prop_assert_eq!(drawn.link_above(link.child), Some(link), "one parent, after {:?}", edit);
                prop_assert!(drawn.branches(&[link.child]).iter().all(|card| card.id != link.parent));
                // The engine loses a link that stands above one of its nodes.
                prop_assert!([link.parent, link.child].iter().all(|&id| drawn.card(id).unwrap().line < link.line));
            }
            for children in orders(&buffer) {
                let x = |id| drawn.card(id).unwrap().x;
                prop_assert!(children.windows(2).all(|pair| x(pair[0]) < x(pair[1])), "a tie after {edit:?}");
            }
        }
    }

    #[test]
    fn tidying_keeps_the_order(file in files(), edits in vec(edits(), 0..10), tops in vec(1..12 as Id, 0..5)) {
        let (mut buffer, palette) = (EditBuffer::open(&file).unwrap(), Palette::new(&[]));
        for edit in &edits {
            _ = buffer.apply(edit, &palette);
        }
        let before = orders(&buffer);
        buffer.apply(&Edit::Tidy(tops), &palette).unwrap();
        prop_assert_eq!(orders(&buffer), before);
    }
}

const NAMED: &str = "node 1 root 0 0\r\nnode 2 sequence 0 110\r\n\
    #Name  3 \"nap\" # why\r\nnode 3 wait 0 220\r\nlink 1 2\r\nlink 2 3\r\n# name 4 \"lost\"\r\n";

fn named(edits: &[Edit]) -> EditBuffer {
    let mut buffer = EditBuffer::open(NAMED.as_bytes()).unwrap();
    for edit in edits {
        buffer.apply(edit, &Palette::new(&[])).unwrap();
    }
    buffer
}

fn names(buffer: &EditBuffer) -> Vec<(Id, &str)> {
    let cards = buffer.drawing().cards.iter();
    cards
        .filter_map(|it| Some((it.id, it.name.as_deref()?)))
        .collect()
}

#[test]
fn a_name_is_set_changed_and_cleared_on_a_line_of_its_own() {
    for (id, text, old, new) in [
        (2, " day ", "node 2", "# name 2 \"day\"\r\nnode 2"),
        (3, "doze", "#Name  3 \"nap\"", "# name 3 \"doze\""),
        (3, " ", "#Name  3 \"nap\" # why\r\n", ""),
    ] {
        let bytes = named(&[Edit::SetName(id, text.into())]).bytes();
        assert_eq!(String::from_utf8(bytes).unwrap(), NAMED.replace(old, new));
    }
    for (id, text, why) in [(1, "top", "The root"), (3, "a\tb", "a tab")] {
        let refusal = named(&[]).apply(&Edit::SetName(id, text.into()), &Palette::new(&[]));
        assert!(refusal.unwrap_err().contains(why));
    }
}

#[test]
fn a_name_follows_its_node() {
    let node = vec![Item::Node(3)];
    let paste = Edit::Paste(named(&[]).copy(&node), [0.0; 2]);
    let kept = [
        Edit::Switch(3),
        Edit::Wrap(3, "invert".into()),
        Edit::ChangeKind(3, "log".into()),
    ];
    assert_eq!(names(&named(&kept)), [(3, "nap")]);
    assert_eq!(
        names(&named(&[Edit::Delete(node.clone()), paste.clone()])),
        [(5, "nap")]
    );
    assert_eq!(
        names(&named(&[paste, Edit::Duplicate(vec![3])])),
        [(3, "nap"), (5, "nap 2"), (6, "nap 3")]
    );
    let mut deleted = named(&[Edit::Delete(node)]);
    assert!(!String::from_utf8(deleted.bytes()).unwrap().contains("nap"));
    deleted.undo();
    assert_eq!(names(&deleted), [(3, "nap")]);
    let extracted = EditBuffer::open(deleted.branch_as_file(2, "Day").as_bytes());
    assert_eq!(names(&extracted.unwrap()), [(3, "nap")]);
}

#[test]
fn formatting_renumbers_names_and_makes_none() {
    let text = "node 1 root 0 0\n #NAME -5 \"nap\" # why\nnode -5 wait 0 110\n# name 2 \"lost\"\n\
        node 9 log 0 0 # name 9 \"trailing\"\nname 9 \"prose\"\nlink 1 -5\n";
    let format = |text: &str| {
        let buffer = EditBuffer::open(text.as_bytes()).unwrap();
        buffer
            .format(&Palette::new(&[]), &mut |_| None)
            .unwrap()
            .text
    };
    let once = format(text);
    assert_eq!(
        names(&EditBuffer::open(once.as_bytes()).unwrap()),
        [(3, "nap")]
    );
    for words in [
        "# name 3 \"nap\" # why\nnode 3",
        "lost",
        "trailing",
        "prose",
    ] {
        assert!(once.contains(words), "{once}");
    }
    assert_eq!(format(&once), once);
}

fn edited(edit: &Edit) -> String {
    let mut buffer = EditBuffer::open(ODD.as_bytes()).unwrap();
    buffer.apply(edit, &Palette::new(&[])).unwrap();
    String::from_utf8(buffer.bytes()).unwrap()
}

#[test]
fn an_edit_changes_only_its_own_words() {
    for (edit, old, new) in [
        (
            Edit::Move(vec![Item::Node(2)], [0.0, 10.0]),
            "0,5 110.50 #",
            "0,5 120.5 #",
        ),
        (
            Edit::Set(7, 0, "2".into()),
            "220 1 \"0\"",
            "220 \"2\" \"0\"",
        ),
        (Edit::ChangeKind(7, "wait".into()), "surplus", "surplus"),
        (Edit::Name("Even".into()), "TREE  \"Odd\"", "tree \"Even\""),
        (Edit::Cut(Pin::Top(3)), "link 2 3 # second\r\n", ""),
    ] {
        assert_eq!(edited(&edit), ODD.replace(old, new));
    }
}

#[test]
fn the_engine_skips_notes_and_links_that_are_switched_off() {
    let off = edited(&Edit::Switch(3));
    assert!(!off.contains("\nlink 2 3") && off.contains("2 3 # second"));
    let noted = edited(&Edit::AddNote([0.0; 2], "one\nlink 5 7".into()));
    assert_eq!(noted, format!("{ODD}\r\n# note 0 0 \"one\\nlink 5 7\"\r\n"));
}

#[test]
fn a_comment_stays_with_what_it_is_about() {
    let text = "node 1 root 0 0\nnode 2 sequence 0 9\nnode 3 wait 0 99 # node\nnode 4 wait 9 99\n\
        link 1 2\nlink 2 3 # link\n# off link 2 4 // off\n# note 0 0 \"a\" # aside\n";
    let (all, note) = ([2, 3, 4].map(Item::Node), Item::Note(0));
    let buffer = EditBuffer::open(text.as_bytes()).unwrap();
    let copied = buffer.copy(&[&all[..], &[note]].concat());
    for (edit, counts) in [
        (Edit::Move(vec![note], [5.0; 2]), [1; 4]),
        (Edit::SetNote(0, "b # c".into()), [1; 4]),
        (Edit::Switch(3), [1; 4]),
        (Edit::Switch(4), [1; 4]),
        (Edit::Wrap(3, "invert".into()), [1; 4]),
        (Edit::Wrap(4, "invert".into()), [1; 4]),
        (Edit::Link(2, 4), [1; 4]),
        (
            Edit::Add("invert".into(), [5.0; 2], Some(Pin::Top(3))),
            [1; 4],
        ),
        (Edit::Extract(3, "B.tbt".into()), [0, 1, 1, 1]),
        (Edit::Duplicate(vec![2]), [2, 2, 2, 1]),
        (Edit::Paste(copied, [500.0; 2]), [2; 4]),
    ] {
        let mut buffer = buffer.clone();
        buffer.apply(&edit, &Palette::new(&[])).unwrap();
        let text = String::from_utf8(buffer.bytes()).unwrap();
        let comments = [" # node\n", " # link\n", " // off\n", " # aside\n"];
        let found = comments.map(|comment| text.matches(comment).count());
        assert_eq!(found, counts, "{edit:?}\n{text}");
    }
    assert!(buffer.branch_as_file(3, "B").contains(" # node\n"));
}

const COMPOSED: &str = "param prey key\nlocal target object\nkey alert flag\n\
    node 1 root 0 0\nnode 2 sequence 0 100\nnode 3 see -100 200\n\
    node 4 subtree 100 200 \"Chase.tbt\" \"$prey\" \"5\"\nlink 1 2\nlink 2 3\nlink 2 4\n";

fn composed_after(edit: &Edit) -> String {
    let mut buffer = EditBuffer::open(COMPOSED.as_bytes()).unwrap();
    buffer.apply(edit, &Palette::new(&[])).unwrap();
    String::from_utf8(buffer.bytes()).unwrap()
}

#[test]
fn edits_keep_declarations_and_arguments() {
    let typed = composed_after(&Edit::Redeclare(
        "alert".into(),
        Part::Type,
        "number".into(),
    ));
    assert_eq!(typed, COMPOSED.replace("flag", "number"));
    let moved = composed_after(&Edit::Set(4, 0, "Hunt.tbt".into()));
    assert_eq!(moved, COMPOSED.replace("Chase", "Hunt"));
    let copied = composed_after(&Edit::Duplicate(vec![4]));
    assert_eq!(copied.matches(r#""Chase.tbt" "$prey" "5""#).count(), 2);
}

#[test]
fn an_extracted_branch_is_given_the_parameters_and_locals_that_it_uses() {
    let buffer = EditBuffer::open(COMPOSED.as_bytes()).unwrap();
    let file = buffer.branch_as_file(2, "Part");
    assert!(file.starts_with("tree \"Part\"\nparam prey key\nparam target key\nnode"));
    let rest = composed_after(&Edit::Extract(2, "Part.tbt".into()));
    assert!(rest.contains(r#""Part.tbt" "$prey" "$target""#));
}

#[test]
fn a_new_node_in_the_place_of_one_that_shares_its_x_keeps_the_order() {
    let text = "node 1 sequence 0 0\nnode 2 wait 0 9\nnode 3 wait 0 9\nnode 4 wait 0 9\n\
        link 1 2\nlink 1 3\nlink 1 4\n";
    for edit in [
        Edit::Wrap(3, "invert".into()),
        Edit::Extract(3, "B.tbt".into()),
    ] {
        let mut buffer = EditBuffer::open(text.as_bytes()).unwrap();
        buffer.apply(&edit, &Palette::new(&[])).unwrap();
        assert_eq!(buffer.drawing().children(1), [2, 5, 4], "{edit:?}");
    }
}

#[test]
fn a_replacement_keeps_the_encoding_and_what_could_be_redone() {
    let mut buffer = named(&[Edit::Switch(3)]);
    let edited = buffer.bytes();
    buffer.undo();
    buffer.replace(EditBuffer::open("\u{FEFF}node 1 root 0 0".as_bytes()).unwrap());
    for version in [NAMED.as_bytes(), &edited, NAMED.as_bytes()] {
        buffer.undo();
        assert_eq!(buffer.bytes(), version);
    }
}

#[test]
fn a_new_node_unlinks_none() {
    for (key, pin, is_allowed) in [
        ("invert", Pin::Bottom(1), true),
        ("invert", Pin::Top(2), true),
        ("wait", Pin::Bottom(1), false),
    ] {
        let mut buffer = named(&[]);
        let added = buffer.apply(
            &Edit::Add(key.into(), [0.0; 2], Some(pin)),
            &Palette::new(&[]),
        );
        assert_eq!(added.is_ok(), is_allowed);
        let drawing = buffer.drawing();
        assert_eq!(drawing.branches(&[1]).len(), drawing.cards.len());
    }
}

#[test]
fn new_nodes_cover_no_others() {
    let buffer = named(&[
        Edit::Add("wait".into(), [30.0, 210.0], Some(Pin::Bottom(2))),
        Edit::Duplicate(vec![2]),
        Edit::Paste(NAMED.into(), [10.0; 2]),
    ]);
    let cards = &buffer.drawing().cards;
    assert_eq!(cards.len(), 9);
    for (index, a) in cards.iter().enumerate() {
        for b in &cards[..index] {
            assert!(
                (a.x - b.x).abs() >= 200.0 || (a.y - b.y).abs() >= 56.0,
                "{a:?} {b:?}"
            );
        }
    }
}
