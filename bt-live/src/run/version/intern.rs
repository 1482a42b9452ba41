//! `Tree` hands out `'static` names and tables. Each is leaked once, however many versions have it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::sync::lock;

/// About what it takes to find one of them again.
const OVERHEAD: usize = 64;

static KEPT: AtomicUsize = AtomicUsize::new(0);

/// How much has been leaked so far.
pub(crate) fn kept_bytes() -> usize {
    KEPT.load(Ordering::Relaxed)
}

fn keep<T: ?Sized>(value: Box<T>) -> &'static T {
    KEPT.fetch_add(size_of_val(&*value) + OVERHEAD, Ordering::Relaxed);
    Box::leak(value)
}

pub(crate) fn intern(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = lock(&KNOWN);
    known.get(text).copied().unwrap_or_else(|| {
        let text = keep::<str>(text.into());
        known.insert(text);
        text
    })
}

/// Lists, by a hash of how they print.
pub(super) struct Lists<T: 'static>(Mutex<BTreeMap<u64, Vec<&'static [T]>>>);

impl<T: PartialEq + Debug> Lists<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn intern(&self, list: Vec<T>) -> &'static [T] {
        let mut hasher = DefaultHasher::new();
        format!("{list:?}").hash(&mut hasher);
        let mut known = lock(&self.0);
        let alike = known.entry(hasher.finish()).or_default();
        let equal = alike.iter().copied().find(|known| **known == list);
        equal.unwrap_or_else(|| {
            let list = keep(list.into_boxed_slice());
            alike.push(list);
            list
        })
    }
}
