//! Finds settings that are valid, but unlikely to be meant.

use crate::catalog::{Sense, Setting};
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{Node, NodeId, Operand, Spelled, Tree, Value};
use crate::syntax::Written;

pub fn odd_settings(tree: &Tree, id: NodeId) -> Vec<Diagnostic> {
    let node = &tree[id];
    let warn = |(setting, value): (&Setting, Value)| {
        let given = node
            .written
            .iter()
            .find(|written| written.name == setting.name)?;
        let (message, help) = match value {
            Value::Number(Operand::Known(number)) => odd_number(setting, number),
            _ => named(node, given),
        }?;
        Some(Diagnostic {
            chain: tree.chain(id),
            ..Diagnostic::warning(Lint::OddSetting, given.origin, message).help(help)
        })
    };
    let settings = node.kind.settings.iter().zip(node.operation.settings());
    settings.filter_map(warn).collect()
}

fn odd_number(Setting { name, sense, .. }: &Setting, number: f32) -> Option<(String, String)> {
    let (fault, help) = match sense {
        Sense::Amount if number < 0.0 => ("below 0", format!("did you mean `{}`?", -number)),
        Sense::Fraction if number > 1.0 && number <= 100.0 => {
            let help = format!("for {number} percent, write `{}`", number / 100.0);
            ("above 1", help)
        }
        Sense::Fraction if !(0.0..=1.0).contains(&number) => {
            ("not between 0 and 1", "0 is never, and 1 always".to_owned())
        }
        _ => return None,
    };
    Some((format!("this `{name}` of {number} is {fault}"), help))
}

/// Warns of a setting such as `object=Player` in a file, whose whole text becomes the value.
fn named(node: &Node, given: &Spelled) -> Option<(String, String)> {
    let Written::Text { text, .. } = &given.value else {
        return None;
    };
    let (name, value) = text.split_once('=')?;
    let mut settings = node.kind.settings.iter();
    let position = settings.position(|setting| setting.name.eq_ignore_ascii_case(name.trim()))?;
    let (text, value) = (excerpt(text), excerpt(value.trim()));
    Some((
        format!("all of `{text}` is taken as the `{}`", given.name),
        format!(
            "a file's settings have no names; write `{value}` alone, as setting {} of the node",
            position + 1
        ),
    ))
}
