//! Checks a file against the methods and the declared keys of a manifest, as rustc would.

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::manifest::Manifest;
use bt_compiler::model::{KeyUse, Operation, Tree};
use bt_compiler::suggest::nearest;

pub fn check(tree: &Tree, manifest: &Manifest) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (id, node) in tree.nodes().iter().enumerate() {
        let unsuited = node
            .key_uses()
            .into_iter()
            .filter_map(|used| unsuited(tree, used, manifest));
        let unlisted = match &node.operation {
            Operation::Call { method } if !manifest.methods.contains(&method.name) => {
                let message = format!("the game lists no method `{}`", method.name);
                let help = nearest(&method.name, &manifest.methods).map_or(
                    "it takes a new build of the game, and a mod cannot call it".to_owned(),
                    |similar| format!("did you mean `{similar}`?"),
                );
                Some(Diagnostic::warning(Lint::UnlistedMethod, method.origin, message).help(help))
            }
            _ => None,
        };
        found.extend(unsuited.chain(unlisted).map(|diagnostic| Diagnostic {
            chain: tree.chain(id),
            ..diagnostic
        }));
    }
    found
}

/// Returns the words that some tree lists for a field, or none if a tree has it without any.
pub fn words_of(manifest: Option<&Manifest>, field: &str) -> Vec<String> {
    let keys = manifest.iter().flat_map(|manifest| &manifest.keys);
    let declared = keys.filter(|key| key.field == field);
    if declared.clone().any(|key| key.words.is_empty()) {
        return Vec::new();
    }
    let mut words: Vec<_> = declared.flat_map(|key| key.words.clone()).collect();
    words.sort();
    words.dedup();
    words
}

/// Reports a use that does not suit its key's type. A key that several trees declare is wrong only
/// if none of their types suits it.
fn unsuited(tree: &Tree, used: KeyUse, manifest: &Manifest) -> Option<Diagnostic> {
    let key = &tree.keys()[used.key];
    let mut declared = manifest
        .keys
        .iter()
        .filter(|candidate| candidate.field == key.field);
    let ty = &declared.clone().next()?.ty;
    declared
        .all(|candidate| candidate.suits(used.access) == Some(false))
        .then(|| {
            let message = format!(
                "the game declares the key {:?} as `{ty}`, which does not suit this use",
                key.name
            );
            let help = format!(
                "use another key, or have it declared as {}",
                used.access.suitable_types()
            );
            Diagnostic::error(used.origin, message).help(help)
        })
}
