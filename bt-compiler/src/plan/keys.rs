//! How a node reaches its keys. One that is no plain field is read into a copy, which is stored after
//! the node's function has changed it.

use super::steps::{Blame, Step, Term, core, infix, var};
use crate::model::{Backing, KeyUse, Tree};

/// The names of the methods that read and write a field with `#[words(..)]`.
#[must_use]
pub fn word_methods(field: &str) -> [String; 2] {
    ["word_in", "store_word_in"].map(|verb| format!("__{verb}_{field}"))
}

/// The argument by which a node uses a key.
#[must_use]
pub fn key(tree: &Tree, used: KeyUse) -> Term {
    let field = || Term::Field(tree.keys()[used.key].field.clone());
    let place = read_indirect(tree, used.key).unwrap_or_else(field);
    let argument = if used.access.writes() {
        place.lent()
    } else {
        place
    };
    argument.blamed(Blame::Key(used.key))
}

/// Reads a key, unless it is a plain field.
pub(super) fn read_indirect(tree: &Tree, key: usize) -> Option<Term> {
    let (on, name, arguments) = match tree.keys()[key].backing {
        Backing::Field => return None,
        Backing::Words => {
            let [read, _] = word_methods(&tree.keys()[key].field);
            (Term::This, read, Vec::new())
        }
        Backing::Open(slot) => (
            var("kind"),
            "key".into(),
            vec![Term::This, Term::index(slot)],
        ),
    };
    let read = Term::Method(on.into(), name, Blame::Key(key), arguments);
    Some(Term::After(Vec::new(), read.into()))
}

/// Replaces each argument that lends such a key by a copy, and returns those keys.
pub(super) fn copy_indirect(
    tree: &Tree,
    arguments: &mut [Term],
    steps: &mut Vec<Step>,
) -> Vec<usize> {
    let mut copies = Vec::new();
    for argument in arguments {
        if let Term::Blamed(Blame::Key(key), lent) = argument
            && matches!(**lent, Term::Prefix(..))
            && let Some(read) = read_indirect(tree, *key)
        {
            steps.push(Step::Let(copy(*key).prefixed("mut"), read));
            **lent = copy(*key).lent();
            copies.push(*key);
        }
    }
    copies
}

/// Stores the copies, and gives whether the node has succeeded and each key has taken its value.
pub(super) fn store_copies(tree: &Tree, has_succeeded: Term, copies: &[usize]) -> Term {
    let store = |&key: &usize| {
        let (value, blame) = (core("Key::value", [copy(key)]), Blame::Key(key));
        if let Backing::Open(slot) = tree.keys()[key].backing {
            let arguments = vec![Term::This, Term::index(slot), value];
            return Term::Method(var("kind").into(), "set_key".into(), blame, arguments);
        }
        let [_, write] = word_methods(&tree.keys()[key].field);
        let result = Term::Method(Term::This.into(), write, blame, vec![value]);
        Term::Method(result.into(), "is_ok".into(), blame, Vec::new())
    };
    infix("&&", copies.iter().map(store).chain([has_succeeded]))
}

fn copy(key: usize) -> Term {
    Term::Variable("key", Some(key))
}
