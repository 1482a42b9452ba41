//! A tree as the page draws it: what its table says, and what the catalog adds.

use bt_compiler::catalog::{CONTROLS, EXPRESSION, Family, KINDS, LOCAL};
use bt_core::__private::Spelling;
use bt_core::NodeInfo;
use serde_json::{Value, json};

pub(super) fn node(node: &NodeInfo) -> Value {
    let mut kinds = KINDS.iter().chain(&CONTROLS).chain([&LOCAL]);
    let kind = kinds
        .find(|it| it.key == node.kind())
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
        .filter(|it| settings.iter().all(|(name, ..)| *name != it.name));
    let defaults = left_out.filter_map(|it| Some((it.name, it.default?, true)));
    let settings = given.chain(defaults).map(|(name, value, is_default)| {
        json!({ "name": name, "value": value, "isDefault": is_default })
    });
    json!({
        "parent": node.parent(),
        "family": family(kind.family),
        "title": head,
        "detail": detail.collect::<Vec<_>>().join(", "),
        "label": node.label(),
        "about": kind.summary,
        "settings": settings.collect::<Vec<_>>(),
        "source": format!("{}:{}", node.file(), node.line()),
    })
}

fn family(family: Family) -> &'static str {
    match family {
        Family::Sequence => "sequence",
        Family::Selector | Family::Scored(_) => "selector",
        Family::Parallel => "parallel",
        Family::Decorator => "decorator",
        Family::Subtree => "subtree",
        Family::Instant | Family::Lasting => "leaf",
        Family::Code => "code",
    }
}
