//! What people see of a node. Compiled and reloaded trees must agree on it; saves do not depend on it.

use heck::ToSnakeCase;

use crate::model::{Node, Operation};
use crate::syntax::Written;

const LONGEST: usize = 100;
const LONGEST_NAME: usize = 24;

/// A node as it was written, without its children.
#[must_use]
pub fn of(node: &Node) -> String {
    let spell = |(name, is_named, value)| {
        if is_named {
            format!("{name} = {value}")
        } else {
            value
        }
    };
    let settings: Vec<_> = settings(node).map(spell).collect();
    shortened(match &node.operation {
        Operation::Expression(expression) => expression.rust.text.clone(),
        _ if settings.is_empty() => node.head.clone(),
        _ => format!("{}({})", node.head, settings.join(", ")),
    })
}

/// How a node that has a name displays: that name in quotes, a space and its label.
#[must_use]
pub fn with_name(node: &Node) -> Option<String> {
    Some(format!("\"{}\" {}", node.name.as_ref()?, of(node)))
}

/// For each setting that was given: its name, whether that was written, and its value.
pub fn settings(node: &Node) -> impl Iterator<Item = (&str, bool, String)> {
    node.written.iter().map(|setting| {
        let value = match &setting.value {
            Written::Rust(rust) => rust.text.clone(),
            Written::Text { text, .. }
                if text.parse::<f32>().is_ok() || text.parse::<bool>().is_ok() =>
            {
                text.clone()
            }
            Written::Text { verbatim, .. } => format!("\"{verbatim}\""),
        };
        (setting.name.as_str(), setting.is_named, shortened(value))
    })
}

/// A short name in snake case, for labels and variants in generated code: what a leaf calls or
/// reads, a task's type, a subtree's name, or else the kind.
#[must_use]
pub fn name(node: &Node) -> String {
    let text = match &node.operation {
        Operation::Expression(leaf) | Operation::Slot { field: leaf, .. } => &leaf.rust.text,
        Operation::Task { value, .. } | Operation::Decorate { value, .. } => &value.ty.text,
        Operation::Call { method } => &method.name,
        Operation::Local { .. } => &node.head,
        _ => return node.kind.name(),
    };
    let in_path = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let path = text.split(|c| !in_path(c)).find(|path| !path.is_empty());
    let last = path.and_then(|path| path.rsplit(['.', ':']).next());
    let name = last.unwrap_or_default().to_snake_case();
    if name.starts_with(char::is_alphabetic) && name.len() <= LONGEST_NAME {
        name
    } else {
        node.kind.name()
    }
}

/// The name by which a game asks whether a node runs: that of the function it calls or of its state, or
/// the file's path.
#[must_use]
pub fn part(node: &Node) -> Option<String> {
    match &node.operation {
        Operation::Local { name, .. }
        | Operation::Compiled { name, .. }
        | Operation::State { name, .. } => Some(name.clone()),
        Operation::Subtree { tree, .. } => Some(
            tree.spellings
                .last()?
                .replace(r"\\", "/")
                .replace('\\', "/"),
        ),
        _ => None,
    }
}

fn shortened(label: String) -> String {
    if label.chars().count() <= LONGEST {
        return label;
    }
    label.chars().take(LONGEST - 1).chain(['…']).collect()
}
