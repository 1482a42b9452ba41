//! A tree as the page draws it: what its table says, and what the catalog adds.

use bt_compiler::catalog::{Arity, Kind, Rule, Setting};
use bt_core::NodeInfo;
use serde_json::{Value, json};

pub(super) fn node(node: &NodeInfo) -> Value {
    let kind = Kind::by_key(node.kind());
    let label = node.label();
    let (title, arguments) = match label.split_once('(') {
        Some((title, rest)) if node.kind() != "expression" => (title, arguments(rest)),
        _ => (label, Vec::new()),
    };
    let (family, about) = match kind {
        Some(kind) => (family(kind), kind.summary),
        None if node.kind() == "local" => (
            "subtree",
            "A local subtree, or a kind that the game defines.",
        ),
        None => ("code", "A Rust expression, evaluated on each tick of it."),
    };
    let known = kind.map_or(&[][..], |kind| kind.settings);
    let settings = settings(known, &arguments, label.ends_with('…')).into_iter();
    let settings = settings.map(|(name, value, is_default)| {
        json!({ "name": name, "value": value, "isDefault": is_default })
    });
    json!({
        "parent": node.parent(),
        "family": family,
        "title": title,
        "detail": arguments.join(", "),
        "label": label,
        "about": about,
        "settings": settings.collect::<Vec<_>>(),
        "source": format!("{}:{}", node.file(), node.line()),
    })
}

fn family(kind: &Kind) -> &'static str {
    match (kind.rule, kind.arity()) {
        (Rule::Sequence | Rule::ReactiveSequence, _) => "sequence",
        (Rule::Parallel | Rule::Race, _) => "parallel",
        (_, Arity::Composite) => "selector",
        (_, Arity::Decorator) => "decorator",
        (Rule::Subtree, _) => "subtree",
        (Rule::Builtin(..) | Rule::Wait, _) => "leaf",
        _ => "code",
    }
}

/// Splits what follows a label's `(` at the commas outside brackets and quotes.
fn arguments(text: &str) -> Vec<&str> {
    let text = text.strip_suffix(')').unwrap_or(text);
    let (mut depth, mut quoted, mut escaped, mut in_bars) = (0_u32, false, false, false);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, character) in text.char_indices() {
        let before = text[start..at].trim_end();
        match character {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if quoted => {}
            // A closure's parameters.
            '|' if in_bars || before.is_empty() || before.ends_with('=') => in_bars = !in_bars,
            '(' | '[' | '{' => depth += 1,
            '<' if before.ends_with("::") => depth += 1,
            '>' if before.contains("::<") && !before.ends_with(['-', '=']) => {
                depth = depth.saturating_sub(1);
            }
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 && !in_bars => {
                parts.push(before.trim_start());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    parts
}

/// Each setting's name, its value, and whether that is the default. A label that was cut short
/// does not tell which were left out.
fn settings<'a>(
    known: &[Setting],
    arguments: &[&'a str],
    is_cut: bool,
) -> Vec<(&'a str, &'a str, bool)> {
    let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let given = arguments.iter().enumerate().map(|(place, &argument)| {
        let named = argument.split_once(" = ").filter(|(name, _)| is_name(name));
        let (name, value) = named.unwrap_or((known.get(place).map_or("", |it| it.name), argument));
        (name, value, false)
    });
    let mut settings: Vec<_> = given.collect();
    for setting in known.iter().filter(|_| !is_cut) {
        if !settings.iter().any(|(name, ..)| *name == setting.name) {
            settings.extend(setting.default.map(|value| (setting.name, value, true)));
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_an_argument_do_not_split_it() {
        for parts in [
            &["[1.0, 0.0, 2.0]", "speed = max(a, b)"][..],
            &[r#""a, \"b, (c""#, "2"],
            &["|a, b| a || b", "on_abort = |a, b| a | b", "x"],
            &["Pair::<A, B>::new()", "a < b", "c > d"],
            &[],
        ] {
            assert_eq!(arguments(&format!("{})", parts.join(", "))), parts);
        }
    }

    #[test]
    fn settings_get_their_names_and_defaults() {
        let wait = Kind::by_key("wait").unwrap().settings;
        assert_eq!(
            settings(wait, &["2.0"], false),
            [("seconds", "2.0", false), ("up_to", "0", true)]
        );
        assert_eq!(
            settings(wait, &["up_to = 3"], false),
            [("up_to", "3", false), ("seconds", "1", true)]
        );
        assert_eq!(
            settings(wait, &["a.b…"], true),
            [("seconds", "a.b…", false)]
        );
        assert_eq!(
            settings(&[], &[r#""a = b""#], false),
            [("", r#""a = b""#, false)]
        );
    }
}
