//! Tells how a tree has been edited since an old save was made.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, Visitor};

use crate::NodeInfo;
use crate::patch::NodeSet;

/// What `bt_compiler::fingerprint` makes of a tree.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// These hash its shape, its wording in order, and its wording in any order.
    pub hashes: [u64; 3],
    /// A short hash of each leaf's or condition's words, numbers aside. If the tree calls
    /// subtrees, a colon follows, and a short hash of each one's name and one of its body.
    pub marks: &'static str,
    /// These are the nodes that have the marks before the colon.
    pub marked: &'static [u16],
    /// These are their marks as they were if each task and slot had `events = true`, which is gone.
    pub marks_with_events: &'static str,
}

const MARK_LEN: usize = 3;
/// ciborium lends no longer text. Formats without a heap can only lend.
const LONGEST_LENT: usize = 4096;

/// How a tree of the same shape reads differently.
pub(super) struct Changes {
    changed: NodeSet,
    /// Nothing before this node has changed.
    first: u16,
    /// Whether a node has left its place for another's, or a call leads to another subtree.
    has_moved: bool,
}

impl Changes {
    pub(super) fn are_after(&self, end: u16) -> bool {
        self.first >= end && !self.has_moved
    }

    /// Whether a node reads as it did with its children, or has only had those rewritten.
    pub(super) fn spare_memory_of(&self, node: &NodeInfo) -> bool {
        let is_unchanged = || !(node.id..node.end).any(|id| self.changed.contains(id.into()));
        self.first >= node.end || !self.has_moved && (self.first > node.id || is_unchanged())
    }
}

/// Reads the saved marks. There is nothing to compare if the tree has another shape.
pub(super) struct Marks {
    pub tree: Fingerprint,
    pub hashes: [u64; 3],
}

impl<'de> DeserializeSeed<'de> for Marks {
    type Value = Option<Changes>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        if self.hashes[0] != self.tree.hashes[0] {
            deserializer
                .deserialize_ignored_any(IgnoredAny)
                .map(|_| None)
        } else if self.tree.marks.len() > LONGEST_LENT && !deserializer.is_human_readable() {
            deserializer.deserialize_string(self).map(Some)
        } else {
            deserializer.deserialize_str(self).map(Some)
        }
    }
}

impl Visitor<'_> for Marks {
    type Value = Changes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} characters of marks", self.tree.marks.len())
    }

    fn visit_str<E: Error>(self, saved: &str) -> Result<Changes, E> {
        let Self { tree, hashes } = self;
        let [(nodes_before, calls_before), (nodes, calls)] =
            [saved, tree.marks].map(|marks| marks.split_once(':').unwrap_or((marks, "")));
        // Older saves have no marks for calls.
        if nodes_before.len() != nodes.len() || ![0, calls.len()].contains(&calls_before.len()) {
            return Err(E::invalid_length(saved.len(), &self));
        }
        let marks = side_by_side(nodes_before, nodes, MARK_LEN).zip(tree.marked);
        let marks = marks.zip(tree.marks_with_events.as_bytes().chunks(MARK_LEN));
        let differing = marks
            .filter(|(((old, new), _), former)| old != new && old != former)
            .map(|(change, _)| change);
        let has_arrived = |mark| differing.clone().any(|((_, new), _)| new == mark);
        // A new name alone is a renaming, and a new body alone is tuning.
        let is_another = |(old, new): (&[u8], &[u8])| {
            old[..MARK_LEN] != new[..MARK_LEN] && old[MARK_LEN..] != new[MARK_LEN..]
        };
        // Nodes that differ only in their numbers have the same marks, so they could be any.
        let is_reordered = hashes[1] != tree.hashes[1] && hashes[2] == tree.hashes[2];
        let first = differing.clone().next().map(|(_, &node)| node);
        let mut changes = Changes {
            changed: NodeSet::EMPTY,
            first: first.unwrap_or(if is_reordered { 0 } else { u16::MAX }),
            has_moved: is_reordered
                || differing.clone().any(|((old, _), _)| has_arrived(old))
                || side_by_side(calls_before, calls, 2 * MARK_LEN).any(is_another),
        };
        differing.for_each(|(_, &node)| changes.changed.insert(node.into()));
        Ok(changes)
    }
}

fn side_by_side<'a>(
    old: &'a str,
    new: &'a str,
    len: usize,
) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + Clone {
    old.as_bytes().chunks(len).zip(new.as_bytes().chunks(len))
}
