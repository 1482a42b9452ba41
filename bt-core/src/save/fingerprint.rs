//! Tells whether a tree has been edited since it was saved.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Visitor};

/// What `bt_compiler::fingerprint` makes of a tree.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Of its shape, of its wording in order, and of its wording in any order.
    pub hashes: [u64; 3],
    /// A short hash of each leaf's or condition's words, numbers aside.
    pub marks: &'static str,
}

const MARK_LEN: usize = 3;

impl Fingerprint {
    /// Swapping two leaves leaves the shape alone. It shows as the same words in another order.
    pub(super) fn matches(self, [shape, in_order, in_any_order]: [u64; 3]) -> bool {
        let reordered = in_order != self.hashes[1] && in_any_order == self.hashes[2];
        shape == self.hashes[0] && !reordered
    }
}

/// Reads the saved marks of a tree of this shape, and tells whether a node has left its place for
/// another's.
pub(super) struct HasMoved(pub(super) Fingerprint);

impl<'de> DeserializeSeed<'de> for HasMoved {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for HasMoved {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} characters of marks", self.0.marks.len())
    }

    fn visit_str<E: Error>(self, saved: &str) -> Result<bool, E> {
        if saved.len() != self.0.marks.len() {
            return Err(E::invalid_length(saved.len(), &self));
        }
        let [before, now] = [saved, self.0.marks].map(|marks| marks.as_bytes().chunks(MARK_LEN));
        let changes = before.zip(now).filter(|(before, now)| before != now);
        let arrived = |mark| changes.clone().any(|(_, now)| now == mark);
        Ok(changes.clone().any(|(before, _)| arrived(before)))
    }
}
