//! A node's settings as Rust literals, which read well in a picture too.

use bt_compiler::catalog::Rule;
use bt_compiler::model::{Node, Tree, Value};
use bt_compiler::syntax::Written;
use bt_compiler::tbt::setting;

/// A setting. Only the game knows the names of its own kinds' settings.
pub struct Setting {
    pub name: Option<&'static str>,
    pub literal: String,
}

/// Every setting of a node in a file, defaults included.
pub fn settings(tree: &Tree, node: &Node) -> Vec<Setting> {
    if node.rule() == Rule::Local {
        let arguments = node.written.arguments.iter();
        let unnamed = arguments.filter_map(|argument| match &argument.value {
            Written::Text { text, .. } => Some(Setting {
                name: None,
                literal: guess(text),
            }),
            Written::Rust(..) => None,
        });
        return unnamed.collect();
    }
    // In `"AI\Wander.tbt"` the backslash is no escape.
    if let (Rule::Subtree, [path, ..]) = (node.rule(), &node.written.arguments[..])
        && let Written::Text { verbatim, .. } = &path.value
    {
        let path = verbatim.replace(r"\\", "/").replace('\\', "/");
        return vec![Setting {
            name: Some(node.kind.settings[0].name),
            literal: format!("{path:?}"),
        }];
    }
    let pairs = node.kind.settings.iter().zip(&node.settings);
    let named = pairs.filter_map(|(setting, value)| {
        Some(Setting {
            name: Some(setting.name),
            literal: literal(tree, value)?,
        })
    });
    named.collect()
}

fn literal(tree: &Tree, value: &Value) -> Option<String> {
    let text = match value {
        Value::Number(value) => return Some(number(*value)),
        Value::Count(count) => return Some(count.to_string()),
        Value::Flag(flag) => return Some(flag.to_string()),
        Value::Position(value) => return Some(position(*value)),
        Value::Text(text) => text,
        Value::Choice(word) => *word,
        Value::Event(event) => &tree.events[*event],
        Value::Key(key) | Value::Finding(Some((key, _))) => &tree.keys[*key].name,
        Value::Finding(None) => "",
        // Only Rust source gives these.
        Value::Code(_) | Value::Literal(_) | Value::Passed { .. } | Value::Absent => return None,
    };
    Some(format!("{text:?}"))
}

/// The literal that a game-defined kind's setting most likely stands for.
fn guess(text: &str) -> String {
    let integer = setting::integer(text).map(|integer| integer.to_string());
    integer
        .or_else(|_| setting::double(text).map(|float| format!("{float:?}")))
        .or_else(|_| setting::flag(text).map(|flag| flag.to_string()))
        .or_else(|_| setting::position(text).map(position))
        .unwrap_or_else(|_| format!("{text:?}"))
}

fn number(value: f32) -> String {
    // Adding 0 turns -0 into 0.
    format!("{:?}", value + 0.0)
}

fn position(value: [f32; 3]) -> String {
    format!("[{}]", value.map(number).join(", "))
}
