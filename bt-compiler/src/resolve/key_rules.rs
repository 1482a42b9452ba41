//! What a key's declaration asks of the nodes that use it, and of the game's struct.

use super::game::Game;
use super::names::Names;
use super::report::Report;
use crate::catalog::Access;
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::identity::tags_of_uses;
use crate::model::{Key, KeyUse, Node, Operation, Owner, Passed, Value, chain};
use crate::syntax::{KeyType, Literal, Sort};

/// Checks the declared keys, and gives those that belong to a use of a file their full names.
pub fn finish(nodes: &mut [Node], names: &mut Names, game: &Game<'_>, report: &mut Report) {
    for id in 0..nodes.len() {
        let errors = nodes[id].key_uses().into_iter();
        let errors = errors.filter_map(|used| unsuited(&nodes[id], used, &names.keys[used.key]));
        for error in errors.chain(not_objects(&nodes[id], &names.keys)) {
            let chain = chain(nodes, id);
            report.add(Diagnostic { chain, ..error });
        }
    }
    let tags = tags_of_uses(&names.uses);
    for (key, usage) in std::iter::zip(&names.keys, &names.owners) {
        let diagnostic = match usage {
            None => unsuited_field(key, game),
            Some(usage) if tags[*usage].is_twin && key.owner() == Owner::Local => twin(key),
            Some(_) => None,
        };
        if let Some(diagnostic) = diagnostic {
            let chain = chain(nodes, key.first_use);
            report.add(Diagnostic {
                chain,
                ..diagnostic
            });
        }
    }
    names.qualify();
    crate::backing::assign(&mut names.keys, nodes, game, names.settings);
    for node in nodes {
        if let Operation::When { watch, .. } = &mut node.operation {
            for watched in watch {
                if let Some(key) = watched.key.filter(|&key| names.owners[key].is_some()) {
                    let Key { name, field, .. } = names.keys[key].clone();
                    (watched.text, watched.field, watched.ty) = (name, field, None);
                }
            }
        }
    }
}

fn unsuited(node: &Node, used: KeyUse, key: &Key) -> Option<Diagnostic> {
    let (declared, name, kind) = (key.declared.as_ref()?, excerpt(&key.name), &node.head);
    let (message, help) = match declared.owner {
        Owner::Argument | Owner::Constant if used.access.writes() => (
            format!("`{kind}` cannot change the parameter `{name}`"),
            "copy it to a `local`, or give it the type `key` to change a key of the caller's",
        ),
        _ if suits(declared.ty, used.access) => return None,
        _ => (
            format!(
                "`{name}` has the type `{}`, which does not suit what `{kind}` does with it",
                declared.ty.word()
            ),
            "use another key, or change the type where it is declared",
        ),
    };
    Some(Diagnostic::error(used.origin, message).help(help))
}

/// A position has a place too, but is no argument for an `object`.
fn not_objects<'a>(node: &'a Node, keys: &'a [Key]) -> impl Iterator<Item = Diagnostic> + 'a {
    node.passed.iter().filter_map(|argument| {
        let Passed::Stored(_, Value::KeyUse(used)) = &argument.value else {
            return None;
        };
        let key = &keys[used.key];
        (key.declared.as_ref()?.ty == KeyType::Position).then(|| {
            let message = format!(
                "`{}` has the type `position`, not `object`",
                excerpt(&key.name)
            );
            Diagnostic::error(used.origin, message).help("give the parameter the type `key`")
        })
    })
}

fn suits(ty: KeyType, access: Access) -> bool {
    use KeyType::{Flag, Number, Object, Position};
    let types: &[KeyType] = match access {
        Access::WriteFlag => &[Flag],
        Access::WriteNumber => &[Number],
        Access::WritePosition | Access::ReadPosition => &[Position],
        Access::WriteObject | Access::ReadObject => &[Object],
        Access::WriteWord | Access::ReadWord => &[KeyType::Word],
        Access::ReadNumber => &[Number, Flag],
        Access::ReadPlace => &[Position, Object],
        _ => return true,
    };
    ty == KeyType::Key || types.contains(&ty)
}

/// Checks a declaration against a field whose type can be told from how it is written.
fn unsuited_field(key: &Key, game: &Game<'_>) -> Option<Diagnostic> {
    let (declared, field) = (key.declared.as_ref()?, game.field(&key.field)?);
    let text = &field.ty.text;
    let squeezed = text.replace(' ', "");
    let inner = squeezed.strip_prefix("Option<");
    let inner = inner.and_then(|rest| rest.strip_suffix('>'));
    #[expect(clippy::cast_possible_truncation, reason = "it is whole")]
    let is_suited = match (Sort::of(inner.unwrap_or(&squeezed)), declared.ty) {
        (_, ty) if !field.words.is_empty() => match &declared.start {
            Some(Literal::Text(start)) => crate::words::choice(&field.words, start).is_ok(),
            _ => ty == KeyType::Word,
        },
        (Sort::Other, ty) => KeyType::of_engine(text).is_none_or(|held| held == ty),
        (Sort::Integer { min, max }, KeyType::Number) => match declared.start {
            Some(Literal::Float(start)) => {
                start.fract() == 0.0 && (min..=max).contains(&(start as i128))
            }
            _ => true,
        },
        (Sort::F32, KeyType::Number)
        | (Sort::Flag, KeyType::Flag)
        | (Sort::Position, KeyType::Position) => true,
        _ => false,
    };
    let message = format!(
        "the game's field `{}: {text}` cannot hold this key",
        key.field
    );
    let help = "make the type and the start on this line agree with that field";
    (!is_suited).then(|| Diagnostic::error(declared.origin, message).help(help))
}

fn twin(key: &Key) -> Option<Diagnostic> {
    let message = format!(
        "several uses of this file read the same, so after a patch a save may not tell whose `{}` is whose",
        excerpt(&key.name)
    );
    let help = "give each `subtree` node that leads here a name of its own, with `# name 7 \"first\"` or `#[name(\"first\")]`";
    Some(Diagnostic::warning(Lint::TwinNodes, key.declared.as_ref()?.origin, message).help(help))
}
