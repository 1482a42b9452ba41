//! A node's settings as Rust literals, which read well in a picture too.

use bt_compiler::catalog::SettingType;
use bt_compiler::model::{Behavior, Node, Tree, Value};
use bt_compiler::syntax::Written;
use bt_compiler::tbt::setting;

/// A setting. Only the game knows the names of its own kinds' settings.
pub struct Setting {
    pub name: Option<&'static str>,
    pub literal: String,
}

/// Every setting of a node in a file, defaults included.
pub fn settings(tree: &Tree, node: &Node) -> Vec<Setting> {
    if let Behavior::Compiled { .. } = node.behavior {
        let arguments = node.written.iter();
        let unnamed = arguments.filter_map(|argument| match &argument.value {
            Written::Text { text, .. } => Some(Setting {
                name: None,
                literal: guess(text),
            }),
            Written::Rust(..) => None,
        });
        return unnamed.collect();
    }
    let pairs = node.kind.settings.iter().zip(node.behavior.settings());
    let named = pairs.filter_map(|(setting, value)| {
        Some(Setting {
            name: Some(setting.name),
            literal: literal(tree, &value)?,
        })
    });
    named.collect()
}

fn literal(tree: &Tree, value: &Value) -> Option<String> {
    let text: &str = match value {
        Value::Number(value) => return Some(number(*value.known()?)),
        Value::Count(count) => return Some(count.known()?.to_string()),
        Value::Flag(flag) => return Some(flag.known()?.to_string()),
        Value::Position(value) => return Some(position(*value.known()?)),
        Value::Text(text) => text.known()?,
        Value::Method(method) => &method.name,
        // In `"AI\Wander.tbt"` the backslash is no escape.
        Value::Path(path) => &path
            .spellings
            .last()?
            .replace(r"\\", "/")
            .replace('\\', "/"),
        Value::Comparison(sign) => SettingType::Comparison.words()?[*sign as usize],
        Value::Event(event) => &tree.events()[*event],
        Value::KeyUse(used) | Value::Finding(Some([used, _])) => &tree.keys()[used.key].name,
        Value::Trigger(trigger) => SettingType::Trigger.words()?[*trigger as usize],
        Value::Group(Some(group)) => &tree.groups()[*group],
        Value::Finding(None) | Value::Group(None) => "",
        // Only Rust source gives these.
        Value::Aborts(_)
        | Value::Expression(_)
        | Value::Optional(_)
        | Value::Constructor(_)
        | Value::Watch(_) => return None,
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
