//! Finds keys that are probably misspelled.

use std::collections::HashMap;

use crate::catalog::Access;
use crate::diagnostic::{Diagnostic, Lint, excerpt};
use crate::model::{KeyUse, NodeId, Tree};
use crate::source::Origin;

/// Only names of these lengths are compared. Shorter ones, such as `x` and `y`, are all one letter
/// apart, and nobody types longer ones.
const COMPARED_LENGTHS: std::ops::RangeInclusive<usize> = 3..=64;

/// The most names that one is compared with. Only a generated file has more that are so alike.
const MAX_COMPARED: usize = 128;

#[derive(Clone, Copy, Default)]
struct Usage {
    first_read: Option<(NodeId, Origin)>,
    stored: bool,
    cleared: bool,
}

/// Warns of each key that no node stores, at its first read, if another has almost its name.
pub fn similar_keys(tree: &Tree) -> Vec<Diagnostic> {
    let usages = usages(tree);
    let name = |key: usize| tree.keys()[key].name.as_str();
    // Names one letter apart share a stem, which spares comparing every pair.
    let mut written: HashMap<String, Vec<usize>> = HashMap::new();
    for key in (0..usages.len()).filter(|&key| usages[key].stored || usages[key].cleared) {
        for stem in stems(name(key)) {
            written.entry(stem).or_default().push(key);
        }
    }
    let warn = |(key, usage): (usize, &Usage)| {
        let (reader, origin) = usage.first_read.filter(|_| !usage.stored)?;
        let mut candidates = stems(name(key))
            .filter_map(|stem| written.get(&stem))
            .flatten()
            .take(MAX_COMPARED);
        let &meant = candidates.find(|&&other| is_typo(name(key), name(other)))?;
        let (read, meant) = (excerpt(name(key)), excerpt(name(meant)));
        let message = format!("no node stores the key `{read}`, but one writes `{meant}`");
        let warning = Diagnostic {
            chain: tree.chain(reader),
            ..Diagnostic::warning(Lint::SimilarKey, origin, message)
        };
        Some(warning.help(format!("did you mean `{meant}`?")))
    };
    usages.iter().enumerate().filter_map(warn).collect()
}

fn usages(tree: &Tree) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); tree.keys().len()];
    for (id, node) in tree.nodes().iter().enumerate() {
        for KeyUse {
            key,
            access,
            origin,
        } in node.key_uses()
        {
            let usage = &mut usages[key];
            match access {
                Access::Clear => usage.cleared = true,
                _ if access.writes() => usage.stored = true,
                _ => usage.first_read = usage.first_read.or(Some((id, origin))),
            }
        }
    }
    usages
}

/// The name, and the name without each of its letters in turn.
fn stems(name: &str) -> impl Iterator<Item = String> {
    let is_compared = COMPARED_LENGTHS.contains(&name.chars().count());
    let stems = is_compared.then(|| {
        let without = |(at, c): (usize, char)| [&name[..at], &name[at + c.len_utf8()..]].concat();
        std::iter::once(name.to_owned()).chain(name.char_indices().map(without))
    });
    stems.into_iter().flatten()
}

/// Returns whether one name looks like a typo of the other. Numbered keys, such as `post1` and
/// `post2`, are meant to differ.
fn is_typo(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let (own, other) = (difference(a, b), difference(b, a));
    own.chars().count().max(other.chars().count()) <= 2
        && strsim::osa_distance(own, other) == 1
        && letters(a) != letters(b)
}

/// A name without the start and the end that it has in common with another.
fn difference<'a>(name: &'a str, other: &str) -> &'a str {
    fn common(pairs: impl Iterator<Item = (char, char)>) -> usize {
        let equal = pairs.take_while(|(a, b)| a == b);
        equal.map(|(a, _)| a.len_utf8()).sum()
    }
    let start = common(name.chars().zip(other.chars()));
    let (name, other) = (&name[start..], &other[start..]);
    &name[..name.len() - common(name.chars().rev().zip(other.chars().rev()))]
}
