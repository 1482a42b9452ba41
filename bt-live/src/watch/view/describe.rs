//! A tree as the page draws it: what its table says, and what the catalog adds.

use bt_compiler::catalog::{CONTROLS, EXPRESSION, KINDS, LOCAL};
use bt_core::__private::Spelling;

use super::frame::{Node, Setting};
use crate::watch::profile::outline::Row;

pub(super) fn node(&Row { node, parent }: &Row) -> Node {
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
        family: kind.family.icon().to_owned(),
        title,
        detail,
        label: node.to_string(),
        about: kind.summary.to_owned(),
        settings: settings.collect(),
        source: format!("{}:{}", node.file(), node.line()),
    }
}
