//! A node's settings as Rust literals, which read well in a picture too.

use bt_compiler::catalog::SettingType;
use bt_compiler::manifest::GameKind;
use bt_compiler::model::{Argument, KeyUse, Node, Operand, Operation, Passed, Tree, Value};
use bt_compiler::syntax::{Literal, Written};
use bt_compiler::tbt::setting;

/// This is one setting of a node. A setting of a game's kind has no name unless a manifest gives
/// it.
pub struct Setting {
    pub name: Option<String>,
    pub literal: String,
}

/// Every setting of a node in a file, with the defaults of a built-in kind.
pub fn settings(tree: &Tree, node: &Node, kinds: &[GameKind]) -> Vec<Setting> {
    let named = |name: &str, literal: Option<String>| {
        let (name, literal) = (Some(name.to_owned()), literal?);
        Some(Setting { name, literal })
    };
    let Operation::Compiled {
        local, settings, ..
    } = &node.operation
    else {
        let pairs = node.kind.settings.iter().zip(node.operation.settings());
        let passed = node.passed.iter().filter_map(|argument| {
            let value = match &argument.value {
                Passed::Text(text) => Some(guess(text)),
                Passed::Stored(_, value) => literal(tree, value),
            };
            named(&argument.parameter, value)
        });
        let is_written = |name| node.written.iter().any(|written| written.name == name);
        return pairs
            .filter(|(setting, _)| !setting.is_named_in_files || is_written(setting.name))
            .filter_map(|(setting, value)| named(setting.name, literal(tree, &value)))
            .chain(passed)
            .collect();
    };
    if let Some(kind) = kinds.get(*local) {
        let pairs = kind.settings.iter().zip(settings);
        return pairs
            .filter_map(|(setting, given)| named(&setting.name, argument(tree, given)))
            .collect();
    }
    let unnamed = node
        .written
        .iter()
        .filter_map(|argument| match &argument.value {
            Written::Text { text, .. } => Some(Setting {
                name: None,
                literal: guess(text),
            }),
            Written::Rust(..) => None,
        });
    unnamed.collect()
}

fn argument(tree: &Tree, argument: &Argument) -> Option<String> {
    Some(match argument {
        Argument::Key(used) => read_key(tree, used),
        Argument::Literal(Literal::Integer(integer), _) => integer.to_string(),
        Argument::Literal(Literal::Float(float), _) => format!("{float:?}"),
        Argument::Literal(Literal::Flag(flag), _) => flag.to_string(),
        Argument::Literal(Literal::Text(text), _) => format!("{text:?}"),
        Argument::Literal(Literal::Position(value), _) => position(*value),
        _ => return None,
    })
}

fn read_key(tree: &Tree, used: &KeyUse) -> String {
    format!("{:?}", format!("${}", tree.keys()[used.key].name))
}

/// A setting as Rust, unless only Rust source can give it.
pub fn literal(tree: &Tree, value: &Value) -> Option<String> {
    let text: &str = match value {
        Value::Number(Operand::Key(used))
        | Value::Count(Operand::Key(used))
        | Value::Flag(Operand::Key(used))
        | Value::Position(Operand::Key(used)) => return Some(read_key(tree, used)),
        Value::Number(value) => return Some(number(*value.known()?)),
        Value::Count(count) => return Some(count.known()?.to_string()),
        Value::Flag(flag) => return Some(flag.known()?.to_string()),
        Value::Position(value) => return Some(position(*value.known()?)),
        Value::Text(text) => text.known()?,
        Value::StateName(name) => name,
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
        Value::Aborts(aborts) => SettingType::Aborts.words()?[*aborts as usize],
        // Only Rust source gives these.
        Value::Expression(_) | Value::Optional(_) | Value::Constructor(_) | Value::Watch(_) => {
            return None;
        }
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
