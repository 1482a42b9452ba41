//! Matches what was written in a node's parentheses and braces with what it takes.

use super::report::Report;
use crate::catalog::{Arity, Kind};
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::Spelled;
use crate::suggest::nearest;
use crate::syntax::{Argument, Head, Node, Written};

/// A node's key or name.
pub fn head(node: &Node) -> &str {
    match &node.head {
        Head::Key(head) | Head::Name(head) => head,
        Head::Control(control) => &control.text,
        Head::Expression(_) | Head::Invalid => "",
    }
}

/// The argument given for each of `names`, by position and then by name.
pub fn arguments<'n>(
    node: &'n Node,
    names: &[&str],
    report: &mut Report,
) -> Vec<Option<&'n Argument>> {
    // A newer editor may know more settings than we do.
    arguments_of(node, names, matches!(node.head, Head::Key(_)), report)
}

/// Like [`arguments`]. Surplus ones are an error, or with `is_lenient` a warning.
pub fn arguments_of<'n>(
    node: &'n Node,
    names: &[&str],
    is_lenient: bool,
    report: &mut Report,
) -> Vec<Option<&'n Argument>> {
    let head = head(node);
    let offer = || match names {
        [] => format!("`{head}` takes no settings"),
        _ => format!("`{head}` takes `{}`", names.join("`, `")),
    };
    let mut given = vec![None; names.len()];
    let mut after_named = false;
    for (position, argument) in node.arguments.iter().enumerate() {
        let (index, origin) = match &argument.name {
            Some((name, origin)) => {
                after_named = true;
                let Some(index) = names.iter().position(|known| known == name) else {
                    let help = nearest(name, names)
                        .map_or_else(offer, |meant| format!("did you mean `{meant}`?"));
                    report.error(*origin, format!("`{head}` has no setting `{name}`"), help);
                    continue;
                };
                (index, *origin)
            }
            None if after_named => {
                let message = "a setting without a name cannot follow a named one";
                report.error(argument.origin, message, offer());
                continue;
            }
            None if position < names.len() => (position, argument.origin),
            None => {
                let error =
                    Diagnostic::error(argument.origin, format!("too many settings for `{head}`"));
                let lint = is_lenient.then_some(Lint::ExtraSettings);
                report.add(Diagnostic { lint, ..error }.help(offer()));
                break;
            }
        };
        if given[index].replace(argument).is_some() {
            report.error(
                origin,
                format!("`{}` is given twice", names[index]),
                offer(),
            );
        }
    }
    given
}

/// Returns a file's node with each `name=value` among its surplus settings read as a named one, if its
/// kind has any that a file gives so.
pub fn with_named_settings(kind: &Kind, node: &Node) -> Option<Node> {
    let by_name = || {
        kind.settings
            .iter()
            .filter(|setting| setting.is_named_in_files)
    };
    by_name()
        .next()
        .filter(|_| matches!(node.head, Head::Key(_)))?;
    let named = |argument: &Argument| {
        let Written::Text { text, .. } = &argument.value else {
            return None;
        };
        let (name, value) = text.split_once('=')?;
        let setting = by_name().find(|setting| setting.name.eq_ignore_ascii_case(name.trim()))?;
        Some(Argument {
            name: Some((setting.name.to_owned(), argument.origin)),
            value: Written::Text {
                text: value.trim().to_owned(),
                verbatim: value.trim().to_owned(),
            },
            origin: argument.origin,
        })
    };
    let mut arguments = node.arguments.clone();
    for argument in arguments.iter_mut().skip(kind.settings_in_files().count()) {
        *argument = named(argument).unwrap_or_else(|| argument.clone());
    }
    Some(Node {
        arguments,
        ..Node::bare(node.head.clone(), node.origin)
    })
}

/// Whether a `when`, a `pause.while` or a `service` has a child in place of its Rust.
pub fn has_a_branch(kind: &Kind, node: &Node) -> bool {
    let is_setting = |argument: &Argument| {
        let name = argument.name.as_ref().map(|(name, _)| name);
        name.is_some_and(|name| kind.settings_in_files().any(|setting| setting.name == name))
    };
    let in_rust = || node.children.len() == 2 && node.arguments.iter().all(is_setting);
    kind.takes_a_branch() && (matches!(node.head, Head::Key(_)) || in_rust())
}

pub fn two_children(node: &Node) -> Result<(), Diagnostic> {
    let (name, count) = (head(node), node.children.len());
    let first = if name.eq_ignore_ascii_case("service") {
        "the work"
    } else {
        "the condition"
    };
    let error = || {
        Diagnostic::error(
            node.origin,
            format!("`{name}` takes two children, but has {count}"),
        )
        .help(format!(
            "the left one is {first}, and the right one is what it runs"
        ))
    };
    (count == 2).then_some(()).ok_or_else(error)
}

pub fn children(node: &Node, arity: Arity) -> Result<(), Diagnostic> {
    let name = head(node);
    let add = match node.head {
        Head::Key(_) => "link a node under it, or remove it",
        _ => "put a node in braces after it",
    };
    let (message, help) = match (arity, node.children.len()) {
        (Arity::Leaf, 0) | (Arity::Decorator, 1) | (Arity::Composite, 1..) => return Ok(()),
        (Arity::Leaf, _) => (
            format!("`{name}` takes no children"),
            "to run one node after another, put both under a `sequence`",
        ),
        (Arity::Decorator, 0) => (format!("`{name}` needs a child"), add),
        (Arity::Decorator, count) => (
            format!("`{name}` takes one child, but has {count}"),
            "put them under a `sequence` or a `selector`",
        ),
        (Arity::Composite, 0) => (format!("`{name}` needs at least one child"), add),
    };
    Err(Diagnostic::error(node.origin, message).help(help))
}

/// The arguments as they were written, each with the name of its setting.
pub fn spelled<'a>(node: &Node, mut names: impl Iterator<Item = &'a str>) -> Vec<Spelled> {
    let spell = |argument: &Argument| {
        let by_position = names.next().unwrap_or_default();
        let by_name = argument.name.as_ref().map(|(name, _)| name.as_str());
        Spelled {
            name: by_name.unwrap_or(by_position).to_owned(),
            is_named: by_name.is_some(),
            value: argument.value.clone(),
            origin: argument.origin,
        }
    };
    node.arguments.iter().map(spell).collect()
}
