//! Holds the plan of each tree in `plans/`, so that a change to the planner shows in review.
//! `INSTA_UPDATE=always cargo test -p bt-macros` records new ones.

use std::collections::BTreeSet;
use std::fs;

use bt_compiler::catalog::{KINDS, ROOT};
use bt_compiler::files::Files;
use bt_compiler::model::Tree;
use bt_compiler::plan::{Mode, Plan, Purpose};
use bt_compiler::resolve::{Top, resolve};

use crate::compile::search;
use crate::input::{Input, Macro};

/// The tree of a macro's input, or else its first `fn` as a kind.
fn resolved(source: &str, is_kind: bool) -> Tree {
    let tokens = format!("bt_core [] {source}").parse().unwrap();
    let (input, mut mistakes) = Input::parse(Macro::BehaviorTree, tokens).unwrap();
    let top = if is_kind {
        Top::Kind(0, &[])
    } else {
        input.top()
    };
    let resolved = resolve(top, input.game(), &mut Files::new(search(&input)));
    mistakes.extend(
        resolved
            .diagnostics
            .into_iter()
            .filter(|diagnostic| diagnostic.lint.is_none()),
    );
    assert_eq!(mistakes, []);
    resolved.tree
}

fn source(name: &str) -> String {
    fs::read_to_string(format!("plans/{name}.tree")).unwrap()
}

fn assert_plan(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "../plans", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

#[test]
fn small_trees_cover_every_kind() {
    let mut covered = BTreeSet::from([ROOT.key]);
    for entry in fs::read_dir("plans").unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = file.strip_suffix(".tree") {
            let tree = resolved(&source(name), false);
            covered.extend(tree.nodes().iter().map(|node| node.kind.key));
            assert_plan(
                name,
                &Plan::new(&tree, Purpose::Tree, false).text(Mode::Plain),
            );
        }
    }
    for kind in KINDS {
        assert!(
            covered.contains(kind.key),
            "no tree in plans/ has `{}`",
            kind.key
        );
    }
}

#[test]
fn a_traced_tree_leaves_no_abort_out() {
    let tree = resolved(&source("reactive"), false);
    assert_plan(
        "reactive_traced",
        &Plan::new(&tree, Purpose::Tree, false).text(Mode::Traced),
    );
}

#[test]
fn a_games_kind_reads_its_settings_as_it_runs() {
    let tree = resolved(&source("locals"), true);
    assert_plan(
        "locals_as_a_kind",
        &Plan::new(&tree, Purpose::Kind, false).text(Mode::Plain),
    );
}

#[test]
fn a_large_tree_is_cut_into_parts_and_its_lane_into_chunks() {
    let leaves = "task(Step),".repeat(330);
    let source = format!(
        "struct Tree; fn tick(&mut self, cx: &mut (), dt: f32) {{ sequence {{ {leaves} }} }}"
    );
    let text = Plan::new(&resolved(&source, false), Purpose::Tree, false).text(Mode::Plain);
    let abridge = |section: &str| {
        let mut lines: Vec<_> = section.lines().map(|line| format!("{line:.120}")).collect();
        if lines.len() > 30 {
            lines.splice(5..lines.len() - 10, ["  ...".to_owned()]);
        }
        lines.join("\n")
    };
    let sections: Vec<_> = text.split("\n\n").map(abridge).collect();
    assert_plan("large", &sections.join("\n\n"));
}
