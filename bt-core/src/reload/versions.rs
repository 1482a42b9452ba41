//! Tells crowds that some file has a new version, so that they need not poll their sleepers.

use core::sync::atomic::{AtomicUsize, Ordering};

static ANNOUNCED: AtomicUsize = AtomicUsize::new(0);

/// Call it once the agents of the file can see its new version.
pub fn announce_version() {
    ANNOUNCED.fetch_add(1, Ordering::Release);
}

/// Counts the new versions so far.
#[inline]
#[must_use]
pub fn versions_announced() -> usize {
    ANNOUNCED.load(Ordering::Acquire)
}
