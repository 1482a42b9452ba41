//! The panel of settings in `bt edit`.

use crate::editing::Editor;

const TREE: &str = r#"node 1 root 0 0
node 2 sequence 0 110
node 3 wait -330 220 "1"
node 4 wait -110 220 "2" "5"
node 5 log 110 220 "one\ntwo"
node 6 bb.set 330 220 "alert" "true"
link 1 2
link 2 3
link 2 4
link 2 5
link 2 6
"#;

#[test]
fn fields_follow_undo_keep_line_breaks_and_reach_every_selected_node() {
    let Some(mut editor) = Editor::of(TREE) else {
        return;
    };
    editor.select(&[3]);
    for is_by_button in [true, false] {
        editor.set("seconds", "42");
        editor.page.until("!store.isBusy");
        if is_by_button {
            editor.page.click("#do-undo");
        } else {
            editor.page.keys("Ctrl+z");
        }
        editor.field_shows("seconds", "1");
    }

    editor.select(&[3, 4]);
    editor
        .page
        .until("document.getElementById('setting-seconds').placeholder == 'mixed'");
    editor.set("seconds", "99");
    let both = TREE
        .replace("220 \"1\"", "220 \"99\"")
        .replace("220 \"2\"", "220 \"99\"");
    assert_eq!(editor.saved("Tree.tbt"), both);
    editor.page.keys("Ctrl+z");
    assert_eq!(editor.saved("Tree.tbt"), TREE);

    editor.select(&[5]);
    editor.page.click("#setting-text");
    editor
        .page
        .evaluate("document.activeElement.setSelectionRange(7, 7)");
    editor.page.keys("Shift+Enter 3 Enter");
    assert_eq!(editor.saved("Tree.tbt"), TREE.replace("two", r"two\n3"));

    editor.select(&[6]);
    editor.page.click(".field:has([type=checkbox]) button");
    editor.page.write("$seen");
    assert!(editor.saved("Tree.tbt").contains(r#""alert" "$seen""#));
}

#[test]
fn parameters_are_declared_given_and_removed() {
    let caller = "node 1 root 0 0\nnode 2 subtree 0 110 \"Tree.tbt\"\nlink 1 2\n";
    let Some(mut editor) = Editor::open(&[("Tree.tbt", TREE), ("Caller.tbt", caller)], "Tree.tbt")
    else {
        return;
    };
    for name in ["pause", "loud"] {
        editor.page.click("#declare-param");
        editor.answer(name);
        editor.page.expect("settings", name);
    }
    editor.page.enter("setting-type-param-loud", "'flag'");
    editor.set("value-param-loud", "true");
    assert!(
        editor
            .saved("Tree.tbt")
            .starts_with("param pause number \"0\"\nparam loud flag \"true\"\n")
    );

    editor.page.keys("Escape w");
    editor.confirm("Caller.tbt");
    editor.page.click("#setting-loud");
    assert_eq!(
        editor.saved("Caller.tbt"),
        caller.replace(".tbt\"", r#".tbt" "0" "false""#)
    );

    editor.page.keys("Escape ,");
    editor.page.click("[aria-label='Remove pause']");
    editor.confirm("Change and save 2 files");
    editor.page.expect("message", "Changed");
    assert!(editor.game.read("Tree.tbt").starts_with("param loud"));
    assert_eq!(
        editor.game.read("Caller.tbt"),
        caller.replace(".tbt\"", r#".tbt" "false""#)
    );
}

#[test]
fn a_goto_offers_the_states_and_follows_their_names() {
    let text = "node 1 root 0 0\nnode 2 states 0 110\nnode 3 state -110 220 \"calm\"\nnode 4 state 110 220 \"angry\"\n\
        node 5 goto -110 330 \"angry\"\nnode 6 wait 110 330\nlink 1 2\nlink 2 3\nlink 2 4\nlink 3 5\nlink 4 6\n";
    let Some(mut editor) = Editor::of(text) else {
        return;
    };
    editor.select(&[4]);
    editor.set("name", "calmer");
    assert_eq!(editor.saved("Tree.tbt"), text.replace("angry", "calmer"));
    editor.select(&[5]);
    editor.page.expect("setting-state", "calm\ncalmer");
}

#[test]
fn a_state_is_renamed_in_its_subtrees_and_in_their_other_callers() {
    let states = |child: &str| {
        format!(
            "node 1 root 0 0\nnode 2 states 0 110\nnode 3 state -110 220 \"calm\"\nnode 4 state 110 220 \"angry\"\n\
            node 5 {child}\nnode 6 idle 110 330\nlink 1 2\nlink 2 3\nlink 2 4\nlink 3 5\nlink 4 6\n"
        )
    };
    let caller = states("subtree -110 330 \"Middle.tbt\"");
    let middle = "node 1 root 0 0\nnode 2 selector 0 110\nnode 3 subtree 0 220 \"Own.tbt\"\n\
        node 4 subtree 220 220 \"Leaf.tbt\"\nlink 1 2\nlink 2 3\nlink 2 4\n";
    let leaf = "node 1 root 0 0\nnode 2 goto 0 110 \"angry\"\nlink 1 2\n";
    let own = states("goto -110 330 \"angry\"");
    let files = [
        ("Boss.tbt", &*caller),
        ("Twin.tbt", &caller),
        ("Leaf.tbt", leaf),
        ("Middle.tbt", middle),
        ("Own.tbt", &own),
    ];
    let Some(mut editor) = Editor::open(&files, "Boss.tbt") else {
        return;
    };
    editor.shows("root(states(state(subtree) state(idle)))");
    editor.select(&[4]);
    editor.page.click("#rename-state");
    editor.answer("calm");
    editor.page.expect("message", "has a state calm already");
    editor.page.click("#rename-state");
    editor.answer("furious");
    editor.confirm("Change and save 3 files");
    editor.page.expect("message", "Changed");
    editor.page.expect("settings", "furious");
    for (name, text) in &files[..3] {
        assert_eq!(editor.game.read(name), text.replace("angry", "furious"));
    }
    assert_eq!(editor.game.read("Own.tbt"), own);
}

#[test]
fn an_enum_is_chosen_from_a_list() {
    let manifest = "manifest 1\nkey mood \"Mood\"\n  word \"calm\"\n  word \"angry\"\n";
    let text = "node 1 root 0 0\nnode 2 bb.is 0 110 \"mood\" \"calm\"\nlink 1 2\n";
    let files = [
        ("bt.toml", "version = 1"),
        ("bt-manifests/game.Tree.txt", manifest),
        ("Tree.tbt", text),
    ];
    let Some(mut editor) = Editor::open(&files, "Tree.tbt") else {
        return;
    };
    editor.shows("root(bb.is)");
    editor.select(&[2]);
    editor
        .page
        .evaluate("settings.querySelector('select').focus()");
    editor.page.keys("a");
    assert_eq!(editor.saved("Tree.tbt"), text.replace("calm", "angry"));
}
