//! Finds each `$name` in a file that nothing declares or writes, and that therefore reads as 0.

use std::collections::HashSet;

use super::game::Game;
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{KeyUse, Node, Tree};
use crate::suggest::nearest;
use crate::syntax::Written;
use crate::tbt::setting;

/// The most names that are searched for the one that was meant. Only a generated file has more.
const MAX_COMPARED: usize = 128;

/// Warns at the first use of each such key, unless `earlier` has a warning of a typo for it.
pub fn unknown_keys(tree: &Tree, game: &Game<'_>, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let fields = game.fields.iter().map(|field| field.name.as_str());
    let fields: Vec<_> = (fields.chain(game.keys.iter().map(|key| key.field.as_str()))).collect();
    let keys = tree.keys().iter();
    let mut is_known: Vec<_> = keys
        .map(|key| key.declared.is_some() || fields.contains(&key.field.as_str()))
        .collect();
    let uses = || tree.nodes().iter().flat_map(Node::key_uses);
    for used in uses() {
        is_known[used.key] |= used.access.writes();
    }
    let known = std::iter::zip(tree.keys(), &is_known).filter(|(_, is_known)| **is_known);
    let known = known.map(|(key, _)| key.name.as_str()).chain(fields);
    let known: Vec<_> = known.take(MAX_COMPARED).collect();

    let typos = (earlier.iter()).filter(|warning| warning.lint == Some(Lint::SimilarKey));
    let typos: HashSet<_> = typos.map(|warning| warning.origin).collect();
    let with_typo = uses().filter(|used| typos.contains(&used.origin));
    let mut reported: HashSet<_> = with_typo.map(|used| used.key).collect();
    let mut warnings = Vec::new();
    for (id, node) in tree.nodes().iter().enumerate() {
        for KeyUse { key, origin, .. } in node.key_uses() {
            let name = tree.keys()[key].name.as_str();
            let has_dollar = node.written.iter().any(|given| {
                matches!(&given.value, Written::Text { text, .. }
                    if given.origin == origin && setting::key(text) == Some(name))
            });
            if has_dollar && !is_known[key] && reported.insert(key) {
                let name = excerpt(name);
                let help = nearest(&name, &known).map_or_else(
                    || format!("it is empty until the game sets it; declare it with a line `key {name} TYPE`, or as a field of the struct"),
                    |meant| format!("did you mean `${meant}`?"),
                );
                let message = format!("nothing declares or writes `${name}`");
                warnings.push(Diagnostic {
                    chain: tree.chain(id),
                    ..Diagnostic::warning(Lint::UnknownKey, origin, message).help(help)
                });
            }
        }
    }
    warnings
}
