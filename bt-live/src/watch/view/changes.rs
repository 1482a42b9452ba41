//! Changes that a page makes to the traced agent.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use bt_compiler::syntax::KeyType;
use bt_core::{ObjectId, Tree, Value, Word};

use super::describe;
use super::tracer::NameOf;

pub(super) enum Change {
    Key(String, String),
    Event(String),
    Restart,
}

/// What helps to read a value that was typed.
#[derive(Clone, Default)]
pub(super) struct Glossary {
    pub names: Option<NameOf>,
    /// A tool lists its world's objects. A game's are known only while a key holds them.
    pub objects: Vec<ObjectId>,
    /// A tool gives the declared types of keys, which its interpreter does not enforce.
    pub types: HashMap<String, KeyType>,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key, _) => write!(f, "set {key}"),
            Self::Event(name) => write!(f, "send {name}"),
            Self::Restart => f.write_str("restart"),
        }
    }
}

impl Change {
    /// Applies the change, and returns what to tell the user. A restart is left to the caller that
    /// has the context.
    pub fn apply(&self, tree: &mut dyn Tree, glossary: &Glossary) -> String {
        match self {
            Self::Key(key, text) => match glossary.set(tree, key, text.trim()) {
                Ok(value) => format!("Set {key} to {}", glossary.show(value)),
                Err(error) => format!("Cannot set {key}: {error}"),
            },
            Self::Event(name) if tree.send_event(name) => format!("Sent {name}"),
            Self::Event(name) => format!("No node listens for {name}"),
            Self::Restart => "Restarted".to_owned(),
        }
    }
}

impl Glossary {
    fn show(&self, value: Value) -> String {
        describe::value(value, &|object| self.names.as_ref()?(object))
    }

    fn set(&self, tree: &mut dyn Tree, key: &str, text: &str) -> Result<Value, String> {
        let declared = self.types.get(key).copied();
        let holds_a_word = matches!(tree.get_key(key), Some(Value::Word(_)));
        let takes_a_word = declared.map_or(holds_a_word, |ty| ty == KeyType::Word);
        let mut values = literals(text, takes_a_word);
        if values.is_empty() {
            values.extend(self.object(tree, text)?.map(Value::Object));
        }
        values.retain(|&value| declared.is_none_or(|ty| suits(ty, value)));
        let mut refusal = match declared {
            Some(ty) => format!("it has the type `{}`, and `{text}` is none", ty.word()),
            None => format!("`{text}` is no number, flag, position, object or \"word\""),
        };
        for value in values {
            match tree.set_key(key, value) {
                Ok(()) => return Ok(value),
                Err(error) => refusal = error.to_string(),
            }
        }
        Err(refusal)
    }

    /// Finds an object by its name, or by its id as the blackboard shows that.
    fn object(&self, tree: &dyn Tree, text: &str) -> Result<Option<ObjectId>, String> {
        let id = text.trim_end_matches(')').rsplit_once("object ");
        if let Some(id) = id.and_then(|(_, id)| id.parse().ok()) {
            return Ok(Some(ObjectId(id)));
        }
        let held = tree
            .keys()
            .iter()
            .filter_map(|key| match tree.get_key(key) {
                Some(Value::Object(object)) => Some(object),
                _ => None,
            });
        let name_of = |object| self.names.as_ref()?(object);
        let known = held.chain(self.objects.iter().copied());
        let found: BTreeSet<_> = known
            .filter(|&object| name_of(object).is_some_and(|name| name == text))
            .collect();
        match (found.first(), found.len()) {
            (Some(ObjectId(id)), count @ 2..) => Err(format!(
                "{count} objects are named {text}; give an id, such as `object {id}`"
            )),
            (first, _) => Ok(first.copied()),
        }
    }
}

fn suits(ty: KeyType, value: Value) -> bool {
    matches!(
        (ty, value),
        (KeyType::Key | KeyType::Text, _)
            | (_, Value::Empty)
            | (KeyType::Number, Value::Number(_))
            | (KeyType::Flag, Value::Flag(_))
            | (KeyType::Position, Value::Position(_))
            | (KeyType::Object, Value::Object(_))
            | (KeyType::Word, Value::Word(_))
    )
}

/// The values that a text may mean, the likeliest first. A word needs quotes unless its key takes
/// one, since it may be a mistyped flag or name.
fn literals(text: &str, takes_a_word: bool) -> Vec<Value> {
    let quoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let word = quoted.or(takes_a_word.then_some(text));
    let word = word.filter(|word| word.starts_with(char::is_alphabetic));
    match (text.to_lowercase().as_str(), word, &numbers(text)[..]) {
        ("" | "empty", ..) => vec![Value::Empty],
        (_, Some(word), _) => vec![Value::Word(Word::new(word))],
        (flag @ ("true" | "false"), ..) => vec![Value::Flag(flag == "true")],
        (.., &[bit @ (0.0 | 1.0)]) => vec![Value::Number(bit), Value::Flag(bit != 0.0)],
        (.., &[number]) => vec![Value::Number(number)],
        (.., &[x, y, z]) => vec![Value::Position([x, y, z])],
        _ => Vec::new(),
    }
}

/// A comma within a number is a decimal mark, unless commas are all that separates three numbers.
fn numbers(text: &str) -> Vec<f32> {
    let parts: Vec<_> = match text.split(',').collect::<Vec<_>>() {
        three if three.len() == 3 && three.iter().all(|it| !it.trim().contains(' ')) => three,
        _ => text.split_whitespace().collect(),
    };
    let number = |part: &str| {
        let part = part.trim().trim_end_matches(',').replace(',', ".");
        part.parse().ok().filter(|number: &f32| number.is_finite())
    };
    let numbers: Option<_> = parts.into_iter().map(number).collect();
    numbers.unwrap_or_default()
}
