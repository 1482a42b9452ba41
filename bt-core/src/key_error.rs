//! Why a key could not be set.

use core::fmt;

/// Why [`Tree::set_key`](crate::Tree::set_key) changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The tree has no key of that name.
    Unknown,
    /// The key's field is of a type that cannot hold the value.
    #[non_exhaustive]
    WrongType {
        /// What it can hold, such as "a number".
        expected: &'static str,
    },
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("the tree has no such key"),
            Self::WrongType { expected } => write!(f, "the key holds {expected}"),
        }
    }
}

impl core::error::Error for KeyError {}
