//! Finds keys that are written in vain.

use super::{describe, key_name};
use crate::catalog::Family;
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::{Owner, Tree};

/// Warns of each `local` that nodes write and none reads. The game can read any other key.
pub fn unread_locals(tree: &Tree) -> Vec<Diagnostic> {
    let keys = tree.keys();
    if keys.iter().all(|key| key.owner() != Owner::Local) {
        return Vec::new();
    }
    // A key such as `foe.position` comes with the line that declares `foe`, and counts as that key.
    let mut lines: Vec<usize> = (0..keys.len()).collect();
    let (mut first_writers, mut read) = (vec![None; keys.len()], Vec::new());
    for (id, node) in tree.nodes().iter().enumerate() {
        let mut written = None;
        for used in node.key_uses() {
            // A game's kind may read what it writes.
            if !used.access.writes() || node.kind.family == Family::Subtree {
                read.push(used.key);
            } else if let Some(found) = written {
                lines[used.key] = found;
            } else {
                written = Some(used.key);
                first_writers[used.key].get_or_insert(id);
            }
        }
    }
    for key in read {
        (first_writers[key], first_writers[lines[key]]) = (None, None);
    }
    let warn = |(key, writer): (usize, Option<usize>)| {
        let (declared, writer) = (keys[key].declared.as_ref()?, writer?);
        (declared.owner == Owner::Local && lines[key] == key).then(|| {
            let (name, node) = (key_name(tree, key), describe(tree, writer));
            let message = format!("a {node} writes the local `{name}`, but no node reads it");
            let help = "read it, remove it and the nodes that write it, or declare it with `key` so that the game can read it";
            Diagnostic {
                chain: tree.chain(keys[key].first_use),
                other: Some(Box::new(tree[writer].origin)),
                ..Diagnostic::warning(Lint::UnreadKey, declared.origin, message).help(help)
            }
        })
    };
    (first_writers.into_iter().enumerate())
        .filter_map(warn)
        .collect()
}
