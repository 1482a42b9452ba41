//! A tree as the page draws it: what its table says, and what the catalog adds.

use bt_compiler::catalog::{CONTROLS, EXPRESSION, KINDS, LOCAL};
use bt_core::__private::{DynTree, Named, Names, Spelling};
use bt_core::Value;

use super::frame::{Node, Setting, Tree};
use crate::watch::profile::outline::Row;

/// The description has no version and no world yet.
pub(super) fn tree(tree: &dyn DynTree, rows: &[Row]) -> Tree {
    let keys = tree.key_names().iter();
    Tree {
        version: 0,
        epoch: 0,
        name: tree.name().to_owned(),
        keys: keys.map(|&name| name.to_owned()).collect(),
        nodes: rows.iter().map(node).collect(),
        ground: None,
    }
}

pub(super) fn value(value: Value, names: Names<'_, String>) -> String {
    match value {
        Value::Position([x, y, z]) => format!("{x:.2}, {y:.2}, {z:.2}"),
        _ => Named(value, names).to_string(),
    }
}

/// Tells the kind of a node in a recording that has none, by how the node was written.
#[cfg(feature = "reload")]
pub(super) fn kind_of(node: &Node) -> &'static str {
    let is_named = node.title.starts_with('"');
    let label = if is_named { &node.detail } else { &node.title };
    let head = label.split('(').next().unwrap_or_default();
    let head = head.trim_start_matches('@').replace('.', "_");
    let mut kinds = KINDS.iter().chain(&CONTROLS);
    let found = kinds
        .find(|kind| kind.family.icon() == node.family && kind.name().eq_ignore_ascii_case(&head));
    let other = if node.family == "subtree" {
        &LOCAL
    } else {
        &EXPRESSION
    };
    found.unwrap_or(other).key
}

fn node(&Row { node, parent }: &Row) -> Node {
    let mut kinds = KINDS.iter().chain(&CONTROLS).chain([&LOCAL]);
    let kind = kinds
        .find(|kind| kind.key == node.kind())
        .unwrap_or(&EXPRESSION);
    let Spelling { head, settings } = node.__spelling();
    let detail = settings.iter().map(|&(name, is_named, value)| {
        if is_named {
            format!("{name} = {value}")
        } else {
            value.to_owned()
        }
    });
    let given = settings
        .iter()
        .map(|&(name, _, value)| (name, value, false));
    let left_out = kind
        .settings
        .iter()
        .filter(|setting| settings.iter().all(|(name, ..)| *name != setting.name));
    let defaults = left_out.filter_map(|setting| Some((setting.name, setting.default?, true)));
    let settings = given
        .chain(defaults)
        .map(|(name, value, is_default)| Setting {
            name: name.to_owned(),
            value: value.to_owned(),
            is_default,
        });
    let (title, detail) = match node.name() {
        Some(name) => (format!("\"{name}\""), node.label().to_owned()),
        None => (head.to_owned(), detail.collect::<Vec<_>>().join(", ")),
    };
    Node {
        parent,
        order: node.id(),
        kind: kind.key.to_owned(),
        family: kind.family.icon().to_owned(),
        title,
        detail,
        label: node.to_string(),
        about: kind.summary.to_owned(),
        settings: settings.collect(),
        source: format!("{}:{}", node.file(), node.line()),
    }
}
