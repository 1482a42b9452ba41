//! Lists the objects that match a pattern without looking at the others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Included, Unbounded};

use bt_core::ObjectId;
use bt_core::host::Pattern;

type Lists = BTreeMap<String, BTreeSet<ObjectId>>;

#[derive(Clone, Default)]
pub(crate) struct NameIndex {
    names: Lists,
    tags: Lists,
    /// Only the prefixes that have been searched for have a list.
    prefixes: Lists,
}

impl NameIndex {
    pub(crate) fn add(&mut self, id: ObjectId, name: &str, tags: &[String]) {
        self.edit(name, tags, |list| list.insert(id));
    }

    pub(crate) fn remove(&mut self, id: ObjectId, name: &str, tags: &[String]) {
        self.edit(name, tags, |list| list.remove(&id));
    }

    /// Returns the objects that match a pattern, in order of id.
    pub(crate) fn matches(&mut self, pattern: Pattern<'_>) -> impl Iterator<Item = ObjectId> {
        let list = match pattern {
            Pattern::Name(name) => self.names.get(name),
            Pattern::Tag(tag) => self.tags.get(tag),
            Pattern::Prefix(prefix) => Some(self.with_prefix(prefix)),
            other => unreachable!("the pinned version of bt-core has no pattern {other:?}"),
        };
        list.into_iter().flatten().copied()
    }

    fn with_prefix(&mut self, prefix: &str) -> &BTreeSet<ObjectId> {
        if !self.prefixes.contains_key(prefix) {
            let from_prefix = self.names.range::<str, _>((Included(prefix), Unbounded));
            let lists = from_prefix.take_while(|(name, _)| name.starts_with(prefix));
            let list = lists.flat_map(|(_, list)| list).copied().collect();
            self.prefixes.insert(prefix.to_owned(), list);
        }
        &self.prefixes[prefix]
    }

    /// Changes every list that an object with this name and these tags belongs on.
    fn edit(
        &mut self,
        name: &str,
        tags: &[String],
        edit: impl Fn(&mut BTreeSet<ObjectId>) -> bool,
    ) {
        edit(self.names.entry(name.to_owned()).or_default());
        for tag in tags {
            edit(self.tags.entry(tag.clone()).or_default());
        }
        for (prefix, list) in &mut self.prefixes {
            if name.starts_with(prefix) {
                edit(list);
            }
        }
    }
}
