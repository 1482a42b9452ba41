//! The error for a name that no part of a tree has.

use core::fmt;

/// No local subtree, kind, file or nested tree has the name that [`Tree::is_doing`](crate::Tree::is_doing)
/// was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName;

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the tree has no local subtree, file or nested tree of that name")
    }
}

impl core::error::Error for UnknownName {}
