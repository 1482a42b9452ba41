//! What a use of a file is known by, and so what its own keys are called in a save.

use std::collections::HashMap;

use super::text::{hash, mix};
use crate::model::Node;

const LONGEST_LABEL: usize = 32;

/// One use of a file in a tree.
#[derive(Debug)]
pub struct UseOfFile {
    /// The use in whose file it is written, which is an earlier one.
    pub caller: Option<usize>,
    /// Its first line is a label for people. It is empty for the tree's top file.
    pub known_by: String,
}

/// What tells the keys of one use from those of all others.
#[derive(Debug)]
pub struct Tag {
    label: String,
    hash: u64,
    /// Whether only its place among its twins tells the use, or one of its callers, from those.
    pub is_twin: bool,
}

/// What a `subtree` node's use of a file is known by: its name, or else the file and the `words`
/// among its arguments, each with its parameter. `calls` are the names of the calls of local subtrees
/// that lead to it.
#[must_use]
pub fn known_by<'a>(
    node: &Node,
    mut words: Vec<(&str, &str)>,
    calls: impl Iterator<Item = &'a str>,
) -> String {
    let mut text = node.name.clone().unwrap_or_else(|| {
        let path = crate::label::part(node).unwrap_or_default().to_lowercase();
        let file = path.rsplit('/').next().unwrap_or_default();
        let mut text = format!("{}\n{path}", file.trim_end_matches(".tbt"));
        words.sort_unstable();
        text.extend(
            words
                .iter()
                .flat_map(|(parameter, word)| ["\n", parameter, "=", word]),
        );
        text
    });
    text.extend(calls.flat_map(|call| ["\n", call]));
    text
}

/// Twins go by their order and their count, so that one that comes or goes passes nothing on.
#[must_use]
pub fn tags_of_uses(uses: &[UseOfFile]) -> Vec<Tag> {
    let mut counts = HashMap::<_, u64>::new();
    let count = |usage: &UseOfFile| {
        let count = counts
            .entry((usage.caller, hash(&usage.known_by)))
            .or_default();
        *count += 1;
        *count
    };
    let ordinals: Vec<_> = uses.iter().map(count).collect();
    let mut tags: Vec<Tag> = Vec::new();
    for (usage, ordinal) in std::iter::zip(uses, ordinals) {
        let (own, caller) = (hash(&usage.known_by), usage.caller.map(|at| &tags[at]));
        let count = counts[&(usage.caller, own)];
        let label = usage.known_by.lines().next().unwrap_or_default();
        tags.push(Tag {
            label: label.chars().take(LONGEST_LABEL).collect(),
            hash: mix(&[caller.map_or(0, |caller| caller.hash), own, ordinal, count]),
            is_twin: count > 1 || caller.is_some_and(|caller| caller.is_twin),
        });
    }
    tags
}

impl Tag {
    /// The full name of one of the use's keys, such as `chase.tries@3fa2c1d09b`.
    #[must_use]
    pub fn qualify(&self, name: &str) -> String {
        let dot = if self.label.is_empty() { "" } else { "." };
        format!("{}{dot}{name}@{:010x}", self.label, self.hash >> 24)
    }
}
