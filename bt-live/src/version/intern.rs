//! `Tree` hands out `'static` names.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Each text is leaked once, however many versions have it.
pub(super) fn intern(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(text).copied().unwrap_or_else(|| {
        let text = &*Box::leak(text.into());
        known.insert(text);
        text
    })
}
