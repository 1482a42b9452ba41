//! The names of the types that saves have held and this build lacks.
//!
//! There is no heap to keep them in, and room in each agent would slow every crowd. So the process
//! has one small table, and an agent has a bit for each of its rows.

use core::fmt;
use core::sync::atomic::{AtomicU8, AtomicU32, Ordering};

pub(crate) const LONGEST: usize = 64;

struct Row {
    /// This is the hash of the name, or 0 while the row is free.
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "only a load adds names")
    )]
    hash: AtomicU32,
    /// Zeros fill the rest.
    bytes: [AtomicU8; LONGEST],
}

static ROWS: [Row; u16::BITS as usize] = [const {
    Row {
        hash: AtomicU32::new(0),
        bytes: [const { AtomicU8::new(0) }; LONGEST],
    }
}; u16::BITS as usize];

/// Some rows of the table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Set(u16);

impl Set {
    /// The row of a name. It is empty if the table is full, or the target cannot claim a row.
    #[cfg(feature = "serde")]
    pub(crate) fn of(name: &str) -> Self {
        #[cfg(target_has_atomic = "32")]
        for (index, row) in ROWS.iter().enumerate() {
            let hash = crate::save::hash(name) | 1;
            let claim = row
                .hash
                .compare_exchange(0, hash, Ordering::Relaxed, Ordering::Relaxed);
            if claim.err().is_none_or(|other| other == hash) {
                // Each thread writes the same bytes, so none has to wait for another.
                for (stored, byte) in row.bytes.iter().zip(name.bytes()) {
                    stored.store(byte, Ordering::Relaxed);
                }
                return Self(1 << index);
            }
        }
        Self(0)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Name> {
        let rows = ROWS.iter().enumerate();
        rows.filter(move |(index, _)| self.0 >> index & 1 == 1)
            .map(|(_, row)| {
                Name(
                    row.bytes
                        .each_ref()
                        .map(|byte| byte.load(Ordering::Relaxed)),
                )
            })
    }
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The start of a type's name, filled with zeros.
pub(crate) struct Name(pub(crate) [u8; LONGEST]);

impl Name {
    pub(crate) fn as_str(&self) -> &str {
        let text = self
            .0
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        text.trim_end_matches('\0')
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
