//! Tells whether a tree has been edited since it was saved.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, Visitor};

/// What `bt_compiler::fingerprint` makes of a tree.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Of its shape, of its wording in order, and of its wording in any order.
    pub hashes: [u64; 3],
    /// A short hash of each leaf's or condition's words, numbers aside. If the tree calls
    /// subtrees, a colon follows, and a short hash of each one's name and one of its body.
    pub marks: &'static str,
}

const MARK_LEN: usize = 3;

/// ciborium lends no longer text. Formats without a heap can only lend.
const LONGEST_LENT: usize = 4096;

impl Fingerprint {
    /// Swapping two leaves leaves the shape alone. It shows as the same words in another order.
    pub(super) fn matches(self, [shape, in_order, in_any_order]: [u64; 3]) -> bool {
        let reordered = in_order != self.hashes[1] && in_any_order == self.hashes[2];
        shape == self.hashes[0] && !reordered
    }
}

/// Reads the saved marks of a tree of this shape, and tells whether a node has left its place for
/// another's, or a call leads to another subtree. Without such a tree, something has.
pub(super) struct HasMoved(pub(super) Option<Fingerprint>);

impl<'de> DeserializeSeed<'de> for HasMoved {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        let Some(tree) = self.0 else {
            return deserializer
                .deserialize_ignored_any(IgnoredAny)
                .map(|_| true);
        };
        if tree.marks.len() > LONGEST_LENT && !deserializer.is_human_readable() {
            deserializer.deserialize_string(tree)
        } else {
            deserializer.deserialize_str(tree)
        }
    }
}

impl Visitor<'_> for Fingerprint {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} characters of marks", self.marks.len())
    }

    fn visit_str<E: Error>(self, saved: &str) -> Result<bool, E> {
        let [(nodes_before, calls_before), (nodes, calls)] =
            [saved, self.marks].map(|marks| marks.split_once(':').unwrap_or((marks, "")));
        // Older saves have no marks for calls.
        if nodes_before.len() != nodes.len() || ![0, calls.len()].contains(&calls_before.len()) {
            return Err(E::invalid_length(saved.len(), &self));
        }
        let changes = side_by_side(nodes_before, nodes, MARK_LEN).filter(|(old, new)| old != new);
        let arrived = |mark| changes.clone().any(|(_, new)| new == mark);
        // A new name alone is a renaming, and a new body alone is tuning.
        let is_another = |(old, new): (&[u8], &[u8])| {
            old[..MARK_LEN] != new[..MARK_LEN] && old[MARK_LEN..] != new[MARK_LEN..]
        };
        Ok(changes.clone().any(|(old, _)| arrived(old))
            || side_by_side(calls_before, calls, 2 * MARK_LEN).any(is_another))
    }
}

fn side_by_side<'a>(
    old: &'a str,
    new: &'a str,
    len: usize,
) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + Clone {
    old.as_bytes().chunks(len).zip(new.as_bytes().chunks(len))
}
