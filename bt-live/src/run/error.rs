//! Why a file cannot run.

use std::fmt;

/// Why a file cannot run. It displays as the compiler's errors do, each with its file and line.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError(pub(crate) String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// `Debug` prints what `Display` does, so that `unwrap` and `?` in `main` show the error readably.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}
