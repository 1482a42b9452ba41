//! Carries a run over to a new version, by the rules of a save but with no need of serde.

use std::sync::Arc;

use bt_core::__private::{
    BodyState, Identity, Matcher, MemoryMatcher, MovableRun, NodeKey, carry_common, each_entry,
    each_memory,
};

use super::instance::Instance;
use super::rows::keeper_of_values;
use crate::run::version::Version;

impl<B: BodyState> Instance<B> {
    /// Takes all that goes on out of `old`. Aborting that then ends only what is lost.
    pub fn take_over(&mut self, old: &mut dyn MovableRun, known_by: Identity<'_>) {
        let (version, mut losses) = (Arc::clone(&self.version), self.losses);
        let identity = version.identity();
        carry_common(old, self, &mut losses);

        let mut memories = MemoryMatcher::new(identity, known_by.hashes);
        known_by
            .known
            .iter()
            .for_each(|&key| memories.know(NodeKey(key)));
        each_memory(old, known_by, &mut |memory| {
            _ = memories.place(self, memory, &mut losses);
        });

        let (mut entries, mut matcher) = (
            Vec::new(),
            Matcher::new(self, identity, known_by.hashes).forgiving(),
        );
        each_entry(old, known_by, &mut |&entry| entries.push(entry));
        for entry in &entries {
            let (mut values, value_type) = (Vec::new(), known_by.traits[entry.node].value_type);
            old.values(entry.node, &mut |value| values.push(value));
            let has_same_type = |row: usize| identity.traits[row].value_type == value_type;
            let can_take =
                |row| has_same_type(row) || takes_only_arguments(&version, row, values.len());
            let Ok(Some(row)) = matcher.place(self, entry, &can_take) else {
                continue;
            };
            if entry.standing.has_value() {
                if let Some(id) = keeper_of_values(&version, row) {
                    self.state.set_key_values(&version, id, values);
                }
                if has_same_type(row) && value_type != 0 {
                    old.give(entry.node, &mut |value| self.take(row, value));
                }
            }
        }
        losses.run |= matcher.finish(self).unwrap_or(true);
        self.losses = losses;
    }
}

/// Whether a row is a game's kind that holds so many arguments and nothing else. Compiled code has
/// those in another type.
fn takes_only_arguments(version: &Version, row: usize, count: usize) -> bool {
    let kind = keeper_of_values(version, row).and_then(|id| version.kind_use(id));
    kind.is_some_and(|(_, kind)| {
        kind.keyed.len() == count && kind.build.identity.traits[0].value_type == 0
    })
}
